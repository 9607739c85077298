"""What `tuner check` and `tuner upgrade` share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from tuner.tuning.settings import Settings
from tuner.values.naming import printable

if TYPE_CHECKING:
    from tuner.toolchain.workshop import Workshop


def opened_workshop(target: str, iree_flags: tuple[str, ...], jobs: int | None) -> "Workshop":
    from tuner.toolchain.compiler import Compiler
    from tuner.toolchain.devices import choose_target, usable_cores
    from tuner.toolchain.workshop import Workshop

    checked = Settings(jobs=jobs)
    return Workshop(Compiler(choose_target(target, iree_flags), iree_flags), checked.jobs or usable_cores())


def say(lines: Iterable[str], *, err: bool) -> None:
    for line in lines:
        typer.echo(printable(line), err=err)
