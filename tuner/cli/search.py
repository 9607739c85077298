"""`tuner search`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tuner.cli import options
from tuner.tuning.settings import Settings, parse_lengths

_SEARCH, _MODEL = "Search", "Model"


def run(
    ctx: typer.Context,
    op: options.Kind,
    file: options.File = None,
    shape: options.Shape = "",
    dtype: options.Dtype = "f16",
    result_dtype: options.ResultDtype = "",
    batch: options.Batch = None,
    kv_len: options.KvLen = None,
    kv_heads: options.KvHeads = None,
    mask: options.Mask = "none",
    layout: options.Layout = "",
    transpose_a: options.TransposeA = False,
    transpose_b: options.TransposeB = False,
    broadcast_rhs: options.BroadcastRhs = False,
    equation: options.Equation = "",
    stride: options.Stride = "1",
    dilation: options.Dilation = "1",
    padding: options.Padding = "0",
    image: options.Image = None,
    groups: options.Groups = 1,
    direction: options.Direction = "forward",
    target: options.TargetName = "auto",
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="URI", help="Repeatable. `none` estimates.", show_default="all of the target's"),
    ] = None,
    spec: Annotated[
        Path | None,
        typer.Option(help="The spec to create or update.", show_default="spec.mlir in the run's folder"),
    ] = None,
    accept_estimate: Annotated[
        bool, typer.Option("--accept-estimate", help="Let an estimated winner into an existing --spec.")
    ] = False,
    out: options.Out = Settings.out,
    jobs: options.Jobs = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    cache_size: Annotated[
        int, typer.Option(metavar="MIB", help="The limit of the cache of compiled kernels. 0 turns it off.")
    ] = Settings.cache_size,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
    schedule: options.Schedule = Settings.schedule,
    trials: Annotated[
        int | None,
        typer.Option(help="Per dispatch, earlier runs included.", show_default="64", rich_help_panel=_SEARCH),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For the whole run.", rich_help_panel=_SEARCH)
    ] = None,
    sampler: Annotated[
        str, typer.Option(help="guided, tpe, random or exhaustive.", rich_help_panel=_SEARCH)
    ] = Settings.sampler,
    seed: Annotated[int, typer.Option(help="Of the sampler and the inputs.", rich_help_panel=_SEARCH)] = 0,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Forget earlier trials.", rich_help_panel=_SEARCH)
    ] = False,
    candidate: Annotated[
        list[Path] | None,
        typer.Option(metavar="SPEC", help="Repeatable. A hand-written spec to try.", rich_help_panel=_SEARCH),
    ] = None,
    cache: Annotated[
        str,
        typer.Option(
            help="warm, or cold to keep operands out of the device's cache.", rich_help_panel=_SEARCH
        ),
    ] = Settings.cache,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN", help="Repeatable. Tune only dispatches so named.", rich_help_panel=_SEARCH
        ),
    ] = None,
    tune_flags: Annotated[
        bool,
        typer.Option(
            "--tune-flags",
            help="Also try compiler flags and split reductions. What wins comes back as flags.",
            rich_help_panel=_SEARCH,
        ),
    ] = False,
    at: options.At = "",
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="VALUE",
            help="One for each argument, as in 1x512xi64 or @ids.npy. --at sweeps a ? in it.",
            rich_help_panel=_MODEL,
        ),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option(metavar="SCOPE=FILE", help="Repeatable. The model's weights.", rich_help_panel=_MODEL),
    ] = None,
    list_only: Annotated[
        bool, typer.Option("--list", help="Show the dispatches, and tune nothing.", rich_help_panel=_SEARCH)
    ] = False,
) -> None:
    """Tune a workload, and write the winners into a spec. Flags after -- go to iree-compile."""
    settings = Settings(
        target=target,
        devices=tuple(device or ()),
        schedule=schedule,
        trials=trials,
        time_limit=time_limit,
        seed=seed,
        jobs=jobs,
        sampler=sampler,
        fresh=fresh,
        candidates=tuple(candidate or ()),
        only=tuple(only or ()),
        cache=cache,
        cache_size=cache_size,
        iree_flags=options.iree_flags(ctx),
        out=out,
        spec=spec,
        accept_estimate=accept_estimate,
        cluster=cluster,
        tune_flags=tune_flags,
        at=parse_lengths(at),
        inputs=tuple(inputs or ()),
        parameters=tuple(parameters or ()),
    )
    from tuner.cli import summary
    from tuner.cli.progress import shown_progress
    from tuner.cli.spec_commands import say
    from tuner.report.records import to_json
    from tuner.toolchain.importers.models import import_warning
    from tuner.tuning.search.run import list_dispatches, run_search

    # The summary would tell of it too late.
    if file and Path(file).is_file() and (warning := import_warning(Path(file))):
        say([f"warning: {warning}"], err=True)
    if list_only:
        with shown_progress(verbose=options.is_verbose(ctx)) as progress:
            rows = list_dispatches(options.request_of(ctx), file, settings, progress)
        print(
            json.dumps({"dispatches": [vars(row) for row in rows]}, indent=2)
            if as_json
            else summary.listing(rows)
        )
        return
    with shown_progress(verbose=options.is_verbose(ctx)) as progress:
        result = run_search(options.request_of(ctx), file, settings, progress)
    if as_json:
        print(json.dumps(to_json(result), indent=2))
    typer.echo(summary.summary(result), err=as_json)
    if result.failed:
        raise typer.Exit(1)
