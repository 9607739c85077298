"""The options that several commands share."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from tuner import log
from tuner.workloads.registry import WORKLOADS
from tuner.workloads.request import DIRECTIONS, Request

_WORKLOAD = "Workload"
_VERBOSE = "tuner.verbose"


def _show_log(ctx: typer.Context, verbose: bool) -> bool:
    if verbose and not is_verbose(ctx):
        ctx.meta[_VERBOSE] = True
        ctx.find_root().with_resource(log.shown())
    return verbose


Verbose = Annotated[
    bool, typer.Option("--verbose", "-v", callback=_show_log, help="Show the log on standard error.")
]
TargetName = Annotated[
    str,
    typer.Option(
        "--target", help="auto, a card (mi300x, h100, cpu), an architecture (gfx942) or a YAML file."
    ),
]
Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, and nothing else, on standard output.")
]
Jobs = Annotated[int | None, typer.Option("--jobs", help="Compiles at once.", show_default="all cores")]
Out = Annotated[Path, typer.Option("--out", help="Each run gets one folder under this one.")]
Schedule = Annotated[
    str,
    typer.Option(
        "--schedule", help="config, script (full transform scripts), kernel (whole kernels) or any."
    ),
]

Kind = Annotated[
    str,
    typer.Argument(metavar="WORKLOAD", help=f"{', '.join(WORKLOADS)}, suite or model."),
]
File = Annotated[
    str | None,
    typer.Argument(
        help="A model's file, a suite's file of YAML or MIOpen driver lines, sdxl-int8 or sdxl-fp16."
    ),
]
Shape = Annotated[
    str,
    typer.Option(
        "--shape",
        help="".join(f"{name}: {workload.shape}. " for name, workload in WORKLOADS.items())
        + "A leading B or ? is a dynamic batch, and any other ? is a dynamic length.",
        rich_help_panel=_WORKLOAD,
    ),
]
Dtype = Annotated[str, typer.Option("--dtype", help="f16, bf16, f32, f8 or i8.", rich_help_panel=_WORKLOAD)]
ResultDtype = Annotated[
    str,
    typer.Option(
        "--result-dtype",
        help="Of a product or a convolution: f16, bf16 or f32.",
        show_default="f32, and i32 for i8",
        rich_help_panel=_WORKLOAD,
    ),
]
Batch = Annotated[
    int | None,
    typer.Option(
        "--batch",
        help="The value at which a dynamic size is timed.",
        show_default="2, and 8 in a model",
        rich_help_panel=_WORKLOAD,
    ),
]
At = Annotated[
    str,
    typer.Option(
        "--at",
        metavar="N,N,...",
        help="The lengths over which an entry with a dynamic size is ranked.",
        show_default="a spread from short to long",
        rich_help_panel=_WORKLOAD,
    ),
]
KvLen = Annotated[
    str | None,
    typer.Option("--kv-len", metavar="N", help="Keys, if not S. ? is dynamic.", rich_help_panel=_WORKLOAD),
]
KvHeads = Annotated[
    int | None, typer.Option("--kv-heads", help="Key heads, if not H.", rich_help_panel=_WORKLOAD)
]
Mask = Annotated[
    str, typer.Option("--mask", help="none, causal, padding:N or window:N.", rich_help_panel=_WORKLOAD)
]
Layout = Annotated[
    str,
    typer.Option(
        "--layout",
        help="Attention: bhsd, torch, bshd or sdxl. Convolutions: nhwc, nchw or nhwc-fhwc.",
        rich_help_panel=_WORKLOAD,
    ),
]
TransposeA = Annotated[bool, typer.Option("--transpose-a", help="A is KxM.", rich_help_panel=_WORKLOAD)]
TransposeB = Annotated[bool, typer.Option("--transpose-b", help="B is NxK.", rich_help_panel=_WORKLOAD)]
BroadcastRhs = Annotated[
    bool, typer.Option("--broadcast-rhs", help="B has no batch.", rich_help_panel=_WORKLOAD)
]
Equation = Annotated[
    str,
    typer.Option(
        "--equation",
        help="A contraction, such as 'bmk,hnk->bhmn'."
        " The shape sizes the result's letters, then the summed ones.",
        rich_help_panel=_WORKLOAD,
    ),
]
Stride = Annotated[
    str, typer.Option("--stride", metavar="N|HxW", help="Of a convolution.", rich_help_panel=_WORKLOAD)
]
Dilation = Annotated[
    str, typer.Option("--dilation", metavar="N|HxW", help="Of a convolution.", rich_help_panel=_WORKLOAD)
]
Padding = Annotated[
    str,
    typer.Option(
        "--padding",
        metavar="N|HxW",
        help="Zeros on each side of a convolution's image.",
        rich_help_panel=_WORKLOAD,
    ),
]
Image = Annotated[
    str | None,
    typer.Option(
        "--image",
        metavar="N|HxW",
        help="The size of a convolution's image, which a stride leaves open.",
        rich_help_panel=_WORKLOAD,
    ),
]
Groups = Annotated[
    int,
    typer.Option("--groups", help="Of a convolution. OC and IC count them all.", rich_help_panel=_WORKLOAD),
]
Direction = Annotated[
    str,
    typer.Option(
        "--direction",
        help=f"Of a convolution: {', '.join(DIRECTIONS)}. The shape is always the forward pass's.",
        rich_help_panel=_WORKLOAD,
    ),
]


def is_verbose(ctx: typer.Context) -> bool:
    return _VERBOSE in ctx.meta


def iree_flags(ctx: typer.Context) -> tuple[str, ...]:
    """What follows `--` on the command line."""
    return tuple(ctx.obj or ())


def request_of(ctx: typer.Context) -> Request:
    """For a command whose parameters are named as Request's fields."""
    return Request(**{field.name: ctx.params[field.name] for field in dataclasses.fields(Request)})
