"""`tuner report`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.errors import InputError
from tuner.files.writing import check_writable, write_atomically
from tuner.values.naming import printable

if TYPE_CHECKING:
    from tuner.report.comparison import Comparison


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run, or a folder with runs at any depth.")],
    other: Annotated[
        Path | None,
        typer.Option("--compare", metavar="OTHER_DIR", help="Earlier runs: show what got faster or slower."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write the report. Default: beside the runs.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Write summary.csv and a self-contained index.html for a folder of runs."""
    from tuner.report.comparison import change_cells, compare, comparison_csv
    from tuner.report.folders import read_results
    from tuner.report.page import render_page
    from tuner.report.summary import summary_csv

    if other and other.resolve() == folder.resolve():
        raise InputError(
            f"--compare names {other}, the folder that is being reported; give it the earlier runs"
        )
    page, summary, changes = ((out or folder) / name for name in ("index.html", "summary.csv", "compare.csv"))
    results = read_results(folder, without=other)
    comparison = compare(read_results(other, without=folder), results) if other else None
    for path in (page, summary, changes) if comparison else (page, summary):
        check_writable(path)

    write_atomically(page, render_page(results, comparison))
    write_atomically(summary, summary_csv(results.rows))
    if comparison:
        write_atomically(changes, comparison_csv(comparison.changes))

    sides = (results, comparison.before) if comparison else (results,)
    skipped = [
        {"run": s.name, "under": str(side.folder), "reason": s.reason} for side in sides for s in side.skipped
    ]
    for item in skipped:
        _say(f"warning: skipped {item['run']} in {item['under']}: {item['reason']}", err=True)
    if as_json:
        printed = {"page": str(page), "summary": str(summary), "runs": len(results.runs), "skipped": skipped}
        print(json.dumps({**printed, "changes": comparison and list(map(change_cells, comparison.changes))}))
        return
    if comparison:
        _print_changes(comparison)
        _say(f"Changes  {changes}")
    _say(f"Summary  {summary} (runs: {len(results.runs)}, rows: {len(results.rows)})")
    _say(f"Page     {page}")


def _print_changes(comparison: "Comparison") -> None:
    from tuner.report.comparison import Trend
    from tuner.report.page import figure

    for change in comparison.changes:
        if change.trend in (Trend.SLOWER, Trend.FASTER) and change.ratio:
            sides = (row.result.best_us for row in (change.before, change.after) if row)
            times = " to ".join(figure(time_us) for time_us in sides if time_us)
            result = change.row.result
            where = f"{result.name} on {change.row.run.record.target}"
            _say(f"{change.trend} {change.ratio - 1:+7.1%}  {where}: {times} us, {result.source}")
    counts = ", ".join(f"{count} {trend}" for trend, count in comparison.counts.items())
    _say(f"Against {comparison.before.folder}: {counts or 'no dispatch on either side'}")


def _say(line: str, *, err: bool = False) -> None:
    typer.echo(printable(line), err=err)
