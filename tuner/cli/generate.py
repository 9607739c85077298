"""`tuner generate`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuner.cli import options
from tuner.cli.progress import counter
from tuner.errors import InputError
from tuner.knobs import KnobValue
from tuner.schedules.kinds import CONFIG
from tuner.tuning.settings import Settings, parse_lengths
from tuner.values.config import Config, knob_value

if TYPE_CHECKING:
    from tuner.tuning.generate import GenerateResult


def run(
    ctx: typer.Context,
    op: options.Kind,
    file: options.File = None,
    shape: options.Shape = "",
    dtype: options.Dtype = "f16",
    result_dtype: options.ResultDtype = "",
    batch: options.Batch = None,
    at: options.At = "",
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
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KNOB=VALUE",
            help="Fix one parameter of the entry, as in tile_m=128. Repeatable. The cost model"
            " chooses the others.",
        ),
    ] = None,
    spec: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            "--spec",
            metavar="FILE",
            help="The tuning spec to create, or to add the entries to.",
            show_default="spec.mlir in a folder under --out",
        ),
    ] = None,
    target: options.TargetName = "auto",
    schedule: options.Schedule = CONFIG,
    out: options.Out = Settings.out,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Write a tuning spec without searching, from the tuner's cost model and your own --set values.

    Each entry is checked to apply and to compile. Nothing is timed, so no GPU is needed.
    """
    settings = Settings(
        target=target,
        schedule=schedule,
        jobs=jobs,
        iree_flags=options.iree_flags(ctx),
        out=out,
        spec=spec,
        at=parse_lengths(at),
    )
    knobs = _knobs(assignments or [])
    from tuner.tuning.generate import generate

    result = generate(options.request_of(ctx), file, settings, knobs, counter("workloads"))
    typer.echo("\n".join(_lines(result)), err=as_json)
    if as_json:
        print(json.dumps(_summary(result), indent=2))
    if any(item.failed for item in result.skipped):
        raise typer.Exit(1)


def _lines(result: "GenerateResult") -> list[str]:
    lines = []
    for name, config in result.configs.items():
        lines += [name, f"  {config}", f"  numbers {result.checks[name]}"]
    for item in result.skipped:
        lines += [f"{'Failed' if item.failed else 'Skipped'}: {item.name}", f"  {item.reason}"]
    lines += [f"warning: {warning}" for warning in result.warnings]
    lines.append(
        "Each entry applies and compiles. None was timed." if result.configs else "No entry was written."
    )
    if result.spec.exists():
        lines += [
            f"Spec    {result.spec}",
            f"Use     iree-compile MODEL.mlir {shlex.join(result.iree_flags)}",
        ]
    return lines


def _summary(result: "GenerateResult") -> dict[str, object]:
    return {
        "spec": str(result.spec) if result.spec.exists() else None,
        "iree_flags": result.iree_flags,
        "entries": [
            {"name": name, "config": config.to_dict(), "checked_on": result.checks[name].on}
            for name, config in result.configs.items()
        ],
        "skipped": [vars(item) for item in result.skipped],
        "warnings": result.warnings,
    }


def _knobs(assignments: list[str]) -> Config:
    knobs: dict[str, KnobValue] = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not (name and equals and value):
            raise InputError(f"--set takes KNOB=VALUE, not {assignment!r}")
        if name in knobs:
            raise InputError(f"--set gives {name} twice")
        knobs[name] = knob_value(value)
    return Config(knobs)
