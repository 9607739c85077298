"""`tuner report`."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.errors import InputError, TunerError
from tuner.files.writing import write_atomically
from tuner.values.naming import printable
from tuner.values.numbers import counted, figure

if TYPE_CHECKING:
    from tuner.report.comparison import Change, Comparison


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run, or a folder with runs at any depth.")],
    other: Annotated[
        Path | None,
        typer.Option(
            "--compare", metavar="OTHER_DIR", help="Earlier runs: show what broke, got slower or got faster."
        ),
    ] = None,
    gate: Annotated[
        bool,
        typer.Option("--fail-on-regression", help="With --compare, exit 1 if anything broke or got slower."),
    ] = False,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="PERCENT", help="With --compare, the change that counts as noise. Default: 3."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write the report. Default: beside the runs.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Write summary.csv and a self-contained index.html for a folder of runs."""
    from tuner.report import outputs
    from tuner.report.comparison import NOISE, change_cells, compare, comparison_csv
    from tuner.report.folders import read_results
    from tuner.report.page import render_page
    from tuner.report.summary import summary_csv

    _check_options(folder, other, gate, tolerance)
    page, summary, changes = (
        (out or folder) / name for name in (outputs.PAGE, outputs.SUMMARY, outputs.CHANGES)
    )
    results = read_results(folder, without=other)
    noise = NOISE if tolerance is None else tolerance / 100
    comparison = compare(read_results(other, without=folder), results, noise) if other else None
    for path in (page, summary, changes) if comparison else (page, summary):
        outputs.check_replaceable(path)

    write_atomically(page, render_page(results, comparison))
    write_atomically(summary, summary_csv(results))
    if comparison:
        write_atomically(changes, comparison_csv(comparison.changes))
    else:
        outputs.remove_outdated(changes)

    sides = (results, comparison.before) if comparison else (results,)
    skipped = [
        {"run": s.name, "under": str(side.folder), "reason": s.reason} for side in sides for s in side.skipped
    ]
    missing = [{"run": own.name, "reason": reason} for own in results.runs for reason in own.missing]
    for item in skipped:
        _say(f"warning: skipped {item['run']} in {item['under']}: {item['reason']}", err=True)
    for item in missing:
        _say(f"warning: in {item['run']}, {item['reason']}", err=True)
    if as_json:
        printed = {
            "page": str(page),
            "summary": str(summary),
            "runs": len(results.runs),
            "skipped": skipped,
            "changes": comparison and list(map(change_cells, comparison.changes)),
            "regressions": comparison and len(comparison.regressions),
            "missing": missing,
        }
        print(json.dumps(printed))
    else:
        if comparison:
            _print_changes(comparison)
            _say(f"Changes  {changes}")
        _say(f"Summary  {summary} ({counted(len(results.runs), 'run')}, {counted(len(results.rows), 'row')})")
        _say(f"Page     {page}")
    if gate and comparison and comparison.regressions:
        raise TunerError(f"{counted(len(comparison.regressions), 'regression')} since the runs in {other}")


def _check_options(folder: Path, other: Path | None, gate: bool, tolerance: float | None) -> None:
    if other and other.resolve() == folder.resolve():
        raise InputError(
            f"--compare names {other}, the folder that is being reported; give it the earlier runs"
        )
    if not other and (gate or tolerance is not None):
        raise InputError(f"{'--fail-on-regression' if gate else '--tolerance'} needs --compare OTHER_DIR")
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance is a percentage of 0 or more, not {tolerance:g}")


def _print_changes(comparison: "Comparison") -> None:
    from tuner.report.comparison import Trend

    for change in comparison.changes:
        if change.trend in (Trend.FAILING, Trend.SLOWER, Trend.FIXED, Trend.FASTER):
            _say(_change_line(change))
    counts = ", ".join(f"{count} {trend}" for trend, count in comparison.counts.items())
    _say(f"Against {comparison.before.folder}: {counts or 'no dispatch on either side'}")


def _change_line(change: "Change") -> str:
    from tuner.report.comparison import ChangeScope

    where = f"{change.workload} on {change.target}" + ", end to end" * (
        change.scope is ChangeScope.END_TO_END
    )
    if not change.ratio:
        return f"{change.trend:<14}  {where}: {change.note}"
    times = " to ".join(
        figure(side.time_us) for side in (change.before, change.after) if side and side.time_us
    )
    return f"{change.trend} {change.ratio - 1:+7.1%}  {where}: {times} us, {change.sources[0]}"


def _say(line: str, *, err: bool = False) -> None:
    typer.echo(printable(line), err=err)
