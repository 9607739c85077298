"""What `tuner check` and `tuner upgrade` share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from tuner.tuning.settings import Settings
from tuner.values.naming import printable

if TYPE_CHECKING:
    from tuner.toolchain.compile_pool import CompilePool


def opened_pool(target: str, iree_flags: tuple[str, ...], jobs: int | None) -> "CompilePool":
    from tuner.toolchain.compile_pool import CompilePool
    from tuner.toolchain.compiler import Compiler
    from tuner.toolchain.devices import choose_target, usable_cores

    checked = Settings(jobs=jobs)
    return CompilePool(
        Compiler(choose_target(target, iree_flags), iree_flags), checked.jobs or usable_cores()
    )


def say(lines: Iterable[str], *, err: bool) -> None:
    for line in lines:
        typer.echo(printable(line), err=err)
