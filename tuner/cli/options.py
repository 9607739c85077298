"""The options that several commands share."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from tuner import log
from tuner.workloads.registry import WORKLOADS
from tuner.workloads.request import Request

_VERBOSE = "tuner.verbose"


def _show_log(ctx: typer.Context, verbose: bool) -> bool:
    if verbose and not is_verbose(ctx):
        ctx.meta[_VERBOSE] = True
        ctx.find_root().with_resource(log.shown())
    return verbose


def in_panel(panel: str) -> Callable[..., Any]:
    """Declares options that `--help` lists together, each from its name and its help."""
    return lambda name, text, **details: typer.Option(name, help=text, rich_help_panel=panel, **details)


_of_workload = in_panel("Workload")
_of_attention = in_panel("Attention")
_of_product = in_panel("Matmul and contraction")
_of_convolution = in_panel("Convolution")

FLAGS_EPILOG = (
    "Put the flags that you pass to iree-compile after --, as in `-- --iree-opt-level=O3`."
    " Every compile gets them."
)
SAMPLER_HELP = (
    "How the next candidate is picked: guided (by a cost model that learns from the results),"
    " tpe (Optuna's), random or exhaustive."
)

Verbose = Annotated[
    bool,
    typer.Option(
        "--verbose",
        "-v",
        callback=_show_log,
        help="Show the log, with every call of the compiler, on standard error.",
    ),
]
TargetName = Annotated[
    str,
    typer.Option(
        "--target",
        metavar="NAME",
        help="The hardware to compile for: a card (mi300x, h100, ...), cpu, an architecture (gfx942) or a"
        " YAML file that describes a card. auto is the GPU in this machine, or mi300x if it has none.",
    ),
]
Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object, and nothing else, on standard output.")
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", metavar="N", help="How many compiles run at once.", show_default="all cores"),
]
Out = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="Each run writes into a folder of its own under DIR.")
]
Schedule = Annotated[
    str,
    typer.Option(
        "--schedule",
        metavar="KIND",
        help="What the spec may tell IREE to do. config: set the tile sizes and options of one of IREE's"
        " pipelines. script: replace the pipeline with a sequence of compiler steps. kernel: replace the op"
        " with a whole kernel that the spec carries. any: all three.",
    ),
]

Kind = Annotated[
    str,
    typer.Argument(
        metavar="WORKLOAD",
        help=f"One op, with --shape: {', '.join(WORKLOADS)}. Or, with a FILE: suite (many ops) or model.",
    ),
]
File = Annotated[
    str | None,
    typer.Argument(
        metavar="FILE",
        help="For model: MLIR, .onnx, or a .pt2 from torch.export.save. For suite: a YAML list of ops, a file"
        " of MIOpenDriver commands, or a shipped suite: sdxl-int8 or sdxl-fp16.",
    ),
]
Shape = Annotated[
    str,
    _of_workload(
        "--shape",
        "".join(f"{name}: {workload.shape}. " for name, workload in WORKLOADS.items())
        + "A leading B or ? is a dynamic batch, and any other ? is a dynamic length.",
        metavar="SIZES",
    ),
]
Dtype = Annotated[
    str, _of_workload("--dtype", "The type of the inputs: f16, bf16, f32, f8 or i8.", metavar="TYPE")
]
ResultDtype = Annotated[
    str,
    _of_workload(
        "--result-dtype",
        "The type in which a matmul, contraction or convolution stores its result: f16, bf16 or f32.",
        metavar="TYPE",
        show_default="f32, and i32 for i8",
    ),
]
Batch = Annotated[
    int | None,
    _of_workload(
        "--batch",
        "The size at which a dynamic batch is timed. The spec still serves every size.",
        metavar="N",
        show_default="2 for a shape, and several sizes for a model",
    ),
]
At = Annotated[
    str,
    _of_workload(
        "--at",
        "The values of a dynamic length at which candidates are compared.",
        metavar="N,N,...",
        show_default="several, from short to long",
    ),
]
Layout = Annotated[
    str,
    _of_workload(
        "--layout",
        "The order of the tensors' dimensions. Attention: bhsd (the default), torch (bhsd with the loops in"
        " PyTorch's order on the CPU too), bshd or sdxl. Convolutions: nhwc (the default), nchw (PyTorch's)"
        " or nhwc-fhwc (MIOpen's NHWC).",
        metavar="NAME",
    ),
]
KvLen = Annotated[
    str | None,
    _of_attention(
        "--kv-len", "The sequence length of K and V. ? makes it dynamic.", metavar="N", show_default="S"
    ),
]
KvHeads = Annotated[
    int | None,
    _of_attention(
        "--kv-heads", "The heads of K and V, for grouped-query attention.", metavar="N", show_default="H"
    ),
]
Mask = Annotated[
    str,
    _of_attention(
        "--mask",
        "none, causal, padding:N (each query sees the first N keys) or window:N (it sees the keys within N"
        " positions of its own).",
        metavar="MASK",
    ),
]
TransposeA = Annotated[bool, _of_product("--transpose-a", "The left matrix is stored as KxM.")]
TransposeB = Annotated[
    bool, _of_product("--transpose-b", "The right matrix is stored as NxK, like the weight of nn.Linear.")
]
BroadcastRhs = Annotated[bool, _of_product("--broadcast-rhs", "The whole batch shares one right matrix.")]
Equation = Annotated[
    str,
    _of_product(
        "--equation",
        "A contraction as for torch.einsum, such as 'bmk,hnk->bhmn'. --shape gives the sizes of the result's"
        " letters, and then of the summed ones.",
        metavar="EINSUM",
    ),
]
Stride = Annotated[str, _of_convolution("--stride", "As in nn.Conv2d.", metavar="N|HxW")]
Dilation = Annotated[str, _of_convolution("--dilation", "As in nn.Conv2d.", metavar="N|HxW")]
Padding = Annotated[
    str, _of_convolution("--padding", "The zeros on each side of the input image.", metavar="N|HxW")
]
Image = Annotated[
    str | None,
    _of_convolution(
        "--image",
        "The size of the input image before padding. With a stride, several sizes give the same output.",
        metavar="N|HxW",
    ),
]
Groups = Annotated[
    int,
    _of_convolution("--groups", "As in nn.Conv2d. OC and IC count the channels of all groups.", metavar="N"),
]
Direction = Annotated[
    str,
    _of_convolution(
        "--direction",
        "forward, backward-data (the input's gradient) or backward-weight (the filter's). --shape is always"
        " that of the forward pass.",
        metavar="PASS",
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
