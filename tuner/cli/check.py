"""`tuner check`."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli import options
from tuner.cli.spec_commands import opened_pool, say

if TYPE_CHECKING:
    from tuner.specs.check import CheckResult


def run(
    ctx: typer.Context,
    spec: Annotated[
        Path, typer.Argument(metavar="SPEC", help="A tuning spec, written by the tuner or by hand.")
    ],
    programs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="The models that it is for (MLIR, .onnx or .pt2), or dispatches that IREE has dumped.",
        ),
    ],
    allow_unmatched: Annotated[
        bool, typer.Option("--allow-unmatched", help="Pass even if an entry matches no op of these inputs.")
    ] = False,
    target: options.TargetName = "auto",
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Show which dispatches of a model each entry of a tuning spec applies to.

    IREE silently ignores an entry that matches nothing. This command exits with status 1 if an entry is
    unmatched or does not compile, so it can gate a CI job. It needs no GPU.
    """
    from tuner.specs.check import check
    from tuner.toolchain.importers.models import as_mlir, with_originals

    with (
        opened_pool(target, options.iree_flags(ctx), jobs) as pool,
        as_mlir(programs, lambda text: say([f"warning: {text}"], err=True)) as sources,
    ):
        result = _reworded(check(pool, spec, list(sources)), partial(with_originals, sources=sources))
        name = pool.compiler.target.name
    passed = result.passed(allow_unmatched=allow_unmatched)
    counts = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in result.entries).items())
    verdict = f"{'Passed' if passed else 'Failed'} on {name}: {counts or 'the spec has no entries'}"
    say([*_lines(result), verdict], err=as_json)
    if as_json:
        print(json.dumps({**asdict(result), "target": name, "passed": passed}, indent=2))
    if not passed:
        raise typer.Exit(1)


def _reworded(result: "CheckResult", text: Callable[[str], str]) -> "CheckResult":
    entries = (
        replace(entry, dispatches=tuple(map(text, entry.dispatches)), reason=text(entry.reason))
        for entry in result.entries
    )
    untuned, warnings = (tuple(map(text, own)) for own in (result.untuned, result.warnings))
    return replace(result, entries=tuple(entries), untuned=untuned, warnings=warnings)


def _lines(result: "CheckResult") -> list[str]:
    lines = []
    for entry in result.entries:
        details = [entry.reason] if entry.reason else entry.dispatches
        lines.append(f"{entry.status:<10} {entry.name}")
        lines += [f"{'':<12} {text}" for text in (*details, *(f"warning: {text}" for text in entry.warnings))]
    lines += [f"{'untuned':<10} {name}" for name in result.untuned]
    return lines + [f"warning: {text}" for text in result.warnings]
