"""`tuner replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli.options import SAMPLER_HELP, Json, Verbose, iree_flags
from tuner.errors import InputError, TunerError
from tuner.tuning.samplers.names import SAMPLERS
from tuner.values.naming import printable
from tuner.values.numbers import counted, figure

if TYPE_CHECKING:
    from tuner.tuning.replay.loop import Replay
    from tuner.tuning.replay.tables import Table

_COMPILES_IN_FLIGHT = 8
_MOST_JOBS = 256


def run(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            metavar="TABLE.csv",
            help="The candidates of one op, each with its time. `tuner search --sampler exhaustive` writes"
            " such a table when it measures.",
        ),
    ],
    sampler: Annotated[str, typer.Option(metavar="NAME", help=SAMPLER_HELP)] = SAMPLERS[0],
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many rows to try.", show_default="64, or all with exhaustive"),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The random seed of the sampler.")] = 0,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="How many trials are under way at once, as with `tuner search --jobs`.",
            show_default=f"1, or {_COMPILES_IN_FLIGHT} with --estimate",
        ),
    ] = None,
    estimate: Annotated[
        bool,
        typer.Option(
            "--estimate",
            help="Search as if there were no GPU: compile each row that is tried, and choose by its estimated"
            " time. Flags after -- then go to iree-compile.",
        ),
    ] = False,
    target: Annotated[
        str, typer.Option(metavar="NAME", help="The card that was timed. auto reads it from the table.")
    ] = "auto",
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Test the search itself on a table of recorded times, to see how near it comes to the fastest row."""
    flags = iree_flags(context)
    if flags and not estimate:
        raise InputError("IREE flags need --estimate: without it, replay compiles nothing")
    if trials is not None and trials < 1:
        raise InputError(f"--trials must be at least 1, not {trials}")
    if jobs is not None and not 1 <= jobs <= _MOST_JOBS:
        raise InputError(f"--jobs must be from 1 to {_MOST_JOBS}, not {jobs}")

    from tuner.files.targets import load_target
    from tuner.tuning.replay.loop import replay
    from tuner.tuning.replay.tables import read_table
    from tuner.tuning.settings import DEFAULT_TRIALS

    table = read_table(path, None if target.strip().lower() == "auto" else load_target(target))
    trials = trials or (len(table.configs) if sampler == "exhaustive" else DEFAULT_TRIALS)
    if estimate:
        from tuner.toolchain.installation import installation_warnings
        from tuner.tuning.replay.estimator import estimator

        for warning in installation_warnings():
            typer.echo(f"warning: {warning}", err=True)
        with estimator(table, flags) as evaluate:
            result = replay(table, sampler, trials, seed, jobs or _COMPILES_IN_FLIGHT, evaluate)
    else:
        result = replay(table, sampler, trials, seed, jobs or 1)
    if as_json:
        print(json.dumps(_summary(table, result, estimate)))
    elif result.best_row is not None:
        _print(table, result, result.best_row, estimate)
    if result.best_row is None:
        first = next(iter(result.results.values())).error
        tried = counted(len(result.results), "row")
        raise TunerError(f"every row that was tried failed ({tried}); the first: {first}")


def _summary(table: "Table", result: "Replay", estimate: bool) -> dict[str, object]:
    row = result.best_row
    chosen = [] if row is None else [row]
    return {
        "best_us": None if row is None else table.times_us[row],
        "table_best_us": table.best_us,
        "rows": chosen if estimate else list(result.results),
        "source": table.source,
        "target": table.target.name,
        "config": None if row is None else table.configs[row].to_dict(),
        "estimated_us": result.times_us[row] if estimate and row is not None else None,
    }


def _print(table: "Table", result: "Replay", row: int, estimate: bool) -> None:
    time_us, tried = table.times_us[row] or 0.0, list(result.results)
    knobs = printable(str(table.configs[row]))
    failures = len(tried) - len(result.times_us)
    rows = counted(len(table.configs), "row")
    print(f"Tried    {len(tried):,} of {rows} for {table.target.name}; {failures:,} failed")
    print(f"{'Chose' if estimate else 'Best':8} row {row}, at trial {tried.index(row) + 1}: {knobs}")
    if estimate:
        print(f"Estimate {figure(result.times_us[row])} µs")
    print(
        f"Table    {figure(time_us)} µs, {time_us / table.best_us:,.3f} times its best of"
        f" {figure(table.best_us)} µs ({table.source})"
    )
