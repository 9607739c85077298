"""`tuner upgrade`."""

import json
import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli import options
from tuner.cli.progress import counter
from tuner.cli.spec_commands import opened_pool, say
from tuner.errors import TunerError
from tuner.files.updating import back_up, recover, replace_content
from tuner.files.writing import check_writable
from tuner.values.numbers import counted

if TYPE_CHECKING:
    from tuner.specs.spec_file import SpecFile
    from tuner.specs.upgrade import UpgradedEntry


def run(
    ctx: typer.Context,
    old: Annotated[Path, typer.Argument(metavar="OLD_SPEC", help="A tuning spec from 2024 or later.")],
    new: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="NEW_SPEC", help="The spec to write. It may be OLD_SPEC."),
    ],
    target: Annotated[
        str,
        typer.Option(
            "--target",
            metavar="NAME",
            help="The hardware to compile for, as in `tuner search`. auto is the one that the spec was"
            " written for.",
        ),
    ] = "auto",
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Rewrite a tuning spec from an older IREE for the installed one.

    Each entry is compiled, and reported as ported, adjusted or dropped. A file that is replaced is kept as a
    backup beside it.
    """
    from tuner.specs.porting.target import written_for
    from tuner.specs.spec_file import SpecFile, content_of
    from tuner.specs.splits.split_file import SplitFile
    from tuner.specs.staleness import read_spec
    from tuner.specs.upgrade import upgrade
    from tuner.toolchain.flags import target_named_by
    from tuner.toolchain.installation import installation_warnings
    from tuner.values.split import splits_beside

    flags = options.iree_flags(ctx)
    check_writable(new)
    recover(new)
    before = content_of(new)
    library, count = read_spec(old), counter("entries")
    if target.strip().lower() == "auto" and not target_named_by(flags):
        target = written_for(library) or target
    with opened_pool(target, flags, jobs) as pool:
        compiler = pool.compiler
        compiler.flags(new)  # refuses a path that IREE cannot load, before the long work
        splits = [SplitFile(splits_beside(spec), compiler).flags() for spec in (new, old)]
        result = upgrade(pool, library, lambda done: count(done, len(library.entries)))
    written = not result.entries or any(entry.new_name for entry in result.entries)
    backup = _write(SpecFile(new, compiler), before, result.text.encode()) if written else None

    iree_flags = (*compiler.flags(new.absolute()), *next(filter(None, splits), ())) if written else ()
    counts = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in result.entries).items())
    lines = [line for entry in result.entries for line in _lines(entry)]
    lines += [f"warning: {warning}" for warning in installation_warnings()]
    lines.append(f"For {compiler.target.name}: {counts or 'the spec has no entries'}")
    if written:
        kept = sum(bool(entry.new_name) for entry in result.entries)
        checked = sum(bool(entry.checked_on) for entry in result.entries)
        lines += [
            f"The emulator checked the output of {checked:,} of {counted(kept, 'entry', 'entries')}."
            " None was timed.",
            f"Spec    {new}",
            *([f"Backup  {backup}"] if backup else []),
            f"Use     iree-compile MODEL.mlir {shlex.join(iree_flags)}",
        ]
    else:
        lines.append(f"No entry could be ported, so {new} was not written.")
    say(lines, err=as_json)
    if as_json:
        printed = {
            "spec": str(new) if written else None,
            "backup": str(backup) if backup else None,
            "iree_flags": iree_flags,
            "target": compiler.target.name,
            "warnings": installation_warnings(),
        }
        print(json.dumps({**printed, "entries": list(map(asdict, result.entries))}, indent=2))
    if not written:
        raise typer.Exit(1)


def _write(spec: "SpecFile", before: bytes, after: bytes) -> Path | None:
    """Returns where the replaced text is kept, as its comments and dropped entries are not carried over."""
    path = spec.path
    with spec.locked():
        backup = back_up(path, before) if before not in (b"", after) and path.exists() else None
        if replace_content(path, before, after):
            return backup
        if backup:
            backup.unlink()
    # Porting it again would drop the edit with the file's other comments and helpers.
    raise TunerError(
        f"{path} was edited during the upgrade, and is left as it was saved; run the command again"
    )


def _lines(entry: "UpgradedEntry") -> list[str]:
    renamed = f"now {entry.new_name}" if entry.new_name not in (None, entry.name) else ""
    return [
        f"{entry.status:<9} {entry.name}",
        *(f"{'':<11} {text}" for text in (renamed, entry.reason) if text),
    ]
