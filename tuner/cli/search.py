"""`tuner search`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tuner.cli import options
from tuner.tuning.settings import DEFAULT_TRIALS, Settings, parse_lengths

_MODEL = "Model"
_of_search = options.in_panel("Search")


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
        typer.Option(
            metavar="URI",
            help="A device to measure on, as `tuner devices` lists it. Repeatable. `--device none`"
            " estimates times even if there is a GPU.",
            show_default="all of the target's",
        ),
    ] = None,
    spec: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The tuning spec to create, or to add the winners to.",
            show_default="spec.mlir in the run's folder",
        ),
    ] = None,
    accept_estimate: Annotated[
        bool,
        typer.Option(
            "--accept-estimate",
            help="Write a winner into an existing --spec even if its time is only estimated. It never"
            " replaces a measured entry.",
        ),
    ] = False,
    out: options.Out = Settings.out,
    jobs: options.Jobs = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Compile and measure on the workers of this Dask scheduler."),
    ] = None,
    cache_size: Annotated[
        int,
        typer.Option(metavar="MIB", help="The disk space for keeping compiled kernels. 0 keeps none."),
    ] = Settings.cache_size,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
    schedule: options.Schedule = Settings.schedule,
    trials: Annotated[
        int | None,
        _of_search(
            "--trials",
            "How many candidates to try for each dispatch. Those of earlier runs of this command count.",
            metavar="N",
            show_default=str(DEFAULT_TRIALS),
        ),
    ] = None,
    time_limit: Annotated[
        float | None,
        _of_search(
            "--time-limit",
            "The time for the whole run. The final checks always finish, so a short limit can be overrun.",
            metavar="SECONDS",
        ),
    ] = None,
    sampler: Annotated[str, _of_search("--sampler", options.SAMPLER_HELP, metavar="NAME")] = Settings.sampler,
    seed: Annotated[
        int, _of_search("--seed", "The random seed of the sampler and of the test inputs.", metavar="N")
    ] = 0,
    fresh: Annotated[
        bool, _of_search("--fresh", "Forget the trials of earlier runs, and start over.")
    ] = False,
    candidate: Annotated[
        list[Path] | None,
        _of_search(
            "--candidate",
            "A spec of your own to check and time beside the others. Repeatable.",
            metavar="SPEC",
        ),
    ] = None,
    cache: Annotated[
        str,
        _of_search(
            "--cache",
            "warm: time a kernel again and again on the same tensors. cold: cycle through copies of them, so"
            " that they are not in the device's cache.",
            metavar="warm|cold",
        ),
    ] = Settings.cache,
    only: Annotated[
        list[str] | None,
        _of_search(
            "--only",
            "Tune only the dispatches whose name in --list contains PATTERN, or matches it as a glob."
            " Repeatable.",
            metavar="PATTERN",
        ),
    ] = None,
    tune_flags: Annotated[
        bool,
        _of_search(
            "--tune-flags",
            "Also try splitting long reductions (split-K) and, for a model, a few iree-compile flags. The"
            " printed iree-compile command includes what wins.",
        ),
    ] = False,
    at: options.At = "",
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input",
            metavar="VALUE",
            help="One for each argument of the model, in order: its sizes and type, as in 1x512xi64, or a"
            " NumPy file, as in @ids.npy. A ? among the sizes takes the values of --at.",
            rich_help_panel=_MODEL,
        ),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCOPE=FILE",
            help="The weights of an MLIR model that keeps them outside: an .irpa, .safetensors or .gguf file,"
            " and the scope under which the model names them. Repeatable.",
            rich_help_panel=_MODEL,
        ),
    ] = None,
    list_only: Annotated[
        bool, _of_search("--list", "List the dispatches with each one's share of the time, and tune nothing.")
    ] = False,
) -> None:
    """Tune an op, a list of ops or a model, and write the winners into a tuning spec.

    For each dispatch (one kernel launch), it compiles and times candidates, and says whether the winner's
    output was checked. Without a device of the target, times are estimated and labelled so. It ends by
    printing the iree-compile command that uses the spec. The same command again continues the search.
    """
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
