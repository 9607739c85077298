"""`tuner replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli.options import Verbose, iree_flags
from tuner.errors import InputError, TunerError
from tuner.tuning.samplers.names import SAMPLERS
from tuner.values.naming import printable

if TYPE_CHECKING:
    from tuner.tuning.replay.loop import Replay
    from tuner.tuning.replay.tables import Table

_COMPILES_IN_FLIGHT = 8
_MOST_JOBS = 256


def run(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="TABLE.csv", help="One row per config, with its time.")],
    sampler: Annotated[str, typer.Option(help=f"One of {', '.join(SAMPLERS)}.")] = SAMPLERS[0],
    trials: Annotated[
        int | None, typer.Option(help="How many rows to try. Default: 64, or all with exhaustive.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The sampler's randomness.")] = 0,
    jobs: Annotated[
        int | None,
        typer.Option(help=f"Trials in flight. Default: 1, or {_COMPILES_IN_FLIGHT} with --estimate."),
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Compile rows and choose one by its estimate, reading no time.")
    ] = False,
    target: Annotated[
        str, typer.Option(help="The card that the table is from. auto asks the table.")
    ] = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    verbose: Verbose = False,
) -> None:
    """Run a sampler against a recorded table, to see how near it comes to the table's best."""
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
        raise TunerError(f"all {len(result.results)} rows that were tried failed; the first: {first}")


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
    print(f"Tried    {len(tried)} of {len(table.configs)} rows for {table.target.name}; {failures} failed")
    print(f"{'Chose' if estimate else 'Best':8} row {row}, at trial {tried.index(row) + 1}: {knobs}")
    if estimate:
        print(f"Estimate {result.times_us[row]:.4g} µs")
    print(
        f"Table    {time_us:.4g} µs, {time_us / table.best_us:.3f} times its best of {table.best_us:.4g} µs"
        f" ({table.source})"
    )
