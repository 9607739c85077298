"""`tuner.search`: the command line's search, from Python."""

import contextlib
import dataclasses
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from tuner import log
from tuner.errors import InputError
from tuner.files.strict_yaml import suggestion
from tuner.toolchain.importers.models import TorchModel
from tuner.tuning.progress import Progress
from tuner.tuning.settings import Settings, parse_lengths
from tuner.values.result import SearchResult
from tuner.workloads.request import Request

if TYPE_CHECKING:
    import torch

TorchSource: TypeAlias = "torch.nn.Module | torch.export.ExportedProgram"
PathLike = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The options of `tuner search`, with `_` for `-`. Those that repeat there are lists here."""

    shape: str | Sequence[int | None]
    dtype: str
    batch: int | None
    kv_len: int | str | None
    kv_heads: int | None
    mask: str
    layout: str
    transpose_b: bool
    broadcast_rhs: bool
    equation: str
    stride: int | str | Sequence[int]
    result_dtype: str
    transpose_a: bool
    dilation: int | str | Sequence[int]
    padding: int | str | Sequence[int]
    image: int | str | Sequence[int] | None
    groups: int
    direction: str
    target: PathLike
    devices: Sequence[str]
    schedule: str
    trials: int | None
    time_limit: float | None
    seed: int
    jobs: int | None
    sampler: str
    fresh: bool
    candidates: Sequence[PathLike]
    only: Sequence[str]
    cache: str
    cache_size: int
    iree_flags: Sequence[str]
    out: PathLike
    spec: PathLike | None
    accept_estimate: bool
    cluster: str | None
    tune_flags: bool
    at: str | Sequence[int]
    inputs: Sequence[str]
    parameters: Sequence[str]
    verbose: bool


def search(
    workload: "str | TorchSource",
    file: "PathLike | TorchSource | Sequence[Any] | None" = None,
    *,
    example_inputs: Any = None,
    dynamic_shapes: Any = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> SearchResult:
    """Tunes a workload: `search("attention", shape="2x10x4096x64")` or `search("model", "unet.onnx")`.

    A model may be an `nn.Module` or an `ExportedProgram`: `search("model", module, example_inputs=(x,))`, or
    `search(module, (x,))`. `example_inputs` and `dynamic_shapes` are as `torch.export.export` takes them.

    Bad input raises InputError before any file changes. A search that fails returns with `failed` set.
    """
    from tuner.tuning.search.run import run_search

    if not isinstance(workload, str):
        if file is not None and example_inputs is not None:
            raise InputError("the example inputs were given twice")
        workload, file, example_inputs = "model", workload, example_inputs if file is None else file
    source = _source(file, example_inputs, dynamic_shapes)
    values = {name: _converted(name, value) for name, value in options.items()}
    verbose = values.pop("verbose", False)
    of_request = {field.name for field in dataclasses.fields(Request)}
    request = Request(workload, **{name: value for name, value in values.items() if name in of_request})
    settings = Settings(**{name: value for name, value in values.items() if name not in of_request})
    with log.shown() if verbose else contextlib.nullcontext():
        return run_search(request, source, settings, progress or Progress())


def _source(file: Any, example_inputs: Any, dynamic_shapes: Any) -> str | TorchModel | None:
    # Whoever has a module has imported PyTorch.
    torch = sys.modules.get("torch")
    if torch and isinstance(file, torch.nn.Module | torch.export.ExportedProgram):
        return TorchModel(file, example_inputs, dynamic_shapes)
    if not isinstance(file, str | os.PathLike | None):
        raise InputError(f"a model is a path, an nn.Module or an ExportedProgram, not {type(file).__name__}")
    if example_inputs is not None or dynamic_shapes is not None:
        raise InputError("example_inputs and dynamic_shapes apply only to an nn.Module; a file takes inputs")
    return None if file is None else os.fspath(file)


def _converted(name: str, value: Any) -> Any:
    if name not in Options.__annotations__:
        raise InputError(f"unknown option {name!r}; {suggestion(name, list(Options.__annotations__))}")
    match name:
        case "shape" if not isinstance(value, str):
            return "x".join("?" if size is None else str(size) for size in value)
        case "target":
            return os.fspath(value)
        case "out" | "spec" if value is not None:
            return Path(value)
        case "at":
            return parse_lengths(value) if isinstance(value, str) else tuple(value)
        case "devices" | "candidates" | "only" | "iree_flags" | "inputs" | "parameters":
            listed = [value] if isinstance(value, str | os.PathLike) else value
            return tuple(map(Path if name == "candidates" else str, listed))
        case _:
            return value
