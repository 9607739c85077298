"""`tuner upgrade`."""

import json
import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli import options
from tuner.cli.spec_commands import opened_pool, say
from tuner.files.writing import check_writable, write_atomically

if TYPE_CHECKING:
    from tuner.specs.upgrade import UpgradedEntry

_PROGRESS_SECONDS = 5.0


def run(
    ctx: typer.Context,
    old: Annotated[Path, typer.Argument(metavar="OLD_SPEC", help="A tuning spec from 2024 or later.")],
    new: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="NEW_SPEC", help="The spec to write. It may be OLD_SPEC."),
    ],
    target: Annotated[
        str,
        typer.Option("--target", help="As for search, except that auto is what the spec was written for."),
    ] = "auto",
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Port a spec to this IREE, and compile each entry. Flags after -- go to iree-compile."""
    from tuner.specs.porting.target import written_for
    from tuner.specs.staleness import read_spec
    from tuner.specs.upgrade import upgrade
    from tuner.toolchain.flags import target_named_by
    from tuner.toolchain.installation import installation_warnings

    flags = options.iree_flags(ctx)
    library = read_spec(old)
    check_writable(new)
    if target.strip().lower() == "auto" and not target_named_by(flags):
        target = written_for(library) or target
    with opened_pool(target, flags, jobs) as pool:
        compiler = pool.compiler
        compiler.flags(new)  # refuses a path that IREE cannot load, before the long work
        result = upgrade(pool, library, _progress(len(library.entries)))
    written = not result.entries or any(entry.new_name for entry in result.entries)
    if written and not (new.is_file() and new.read_bytes() == result.text.encode()):
        write_atomically(new, result.text)

    iree_flags = compiler.flags(new.absolute()) if written else ()
    counts = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in result.entries).items())
    lines = [line for entry in result.entries for line in _lines(entry)]
    lines += [f"warning: {warning}" for warning in installation_warnings()]
    lines.append(f"For {compiler.target.name}: {counts or 'the spec has no entries'}")
    if written:
        lines += [
            "Entries were compiled, not run: their numbers and their speed were not checked.",
            f"Spec    {new}",
            f"Use     iree-compile MODEL.mlir {shlex.join(iree_flags)}",
        ]
    else:
        lines.append(f"No entry could be ported, so {new} was not written.")
    say(lines, err=as_json)
    if as_json:
        printed = {
            "spec": str(new) if written else None,
            "iree_flags": iree_flags,
            "target": compiler.target.name,
            "warnings": installation_warnings(),
        }
        print(json.dumps({**printed, "entries": list(map(asdict, result.entries))}, indent=2))
    if not written:
        raise typer.Exit(1)


def _lines(entry: "UpgradedEntry") -> list[str]:
    renamed = f"now {entry.new_name}" if entry.new_name not in (None, entry.name) else ""
    return [
        f"{entry.status:<9} {entry.name}",
        *(f"{'':<11} {text}" for text in (renamed, entry.reason) if text),
    ]


def _progress(total: int) -> Callable[[int], None]:
    last = time.monotonic()

    def show(done: int) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            print(f"{done}/{total} entries", file=sys.stderr, flush=True)

    return show
