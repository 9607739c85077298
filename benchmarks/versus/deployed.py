"""A tuned network as a user deploys it, beside the same network under `torch.compile`."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch

import tuner
from tuner.files.targets import load_target
from tuner.reference.arrays import packed, unpacked
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.parameters import read_weights
from tuner.toolchain.runtime import View, dtype_of, session
from versus.networks import NETWORKS, UNSEEN
from versus.profiler import Timing, kernel_times

TUNED, COMPILED = "tuned", "torch.compile"


@dataclass(frozen=True)
class Measured:
    """An error is the distance from PyTorch's outputs in f32, as a share of their norm, at worst."""

    timings: dict[str, Timing]
    errors: dict[str, float]


class Deployed:
    """Built with the flags that the search printed, and loaded with the weights that it kept."""

    def __init__(self, run: tuner.SearchResult, uri: str, inputs: Sequence[torch.Tensor]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            built = Path(folder) / "model.vmfb"
            # It restarts a compile that deadlocks on the spec. It adds the target's flags by itself.
            compiler = Compiler(load_target(run.target))
            others = [flag for flag in run.iree_flags if flag not in compiler.flags()]
            compiler.run(run.model, *others, "-o", built)
            self._device = session(uri, serving=True)
            self._module = self._device.load(built.read_bytes(), read_weights(run.parameters))
        self._inputs = [
            self._device.upload(packed(own.cpu().numpy(), "f16"), "f16", own.shape) for own in inputs
        ]

    def __call__(self) -> list[View]:
        return self._module.call("main", *self._inputs)

    def outputs(self) -> list[np.ndarray]:
        return [unpacked(self._device.download(view), view.shape, dtype_of(view)) for view in self()]


def error_of(outputs: Sequence[np.ndarray], right: Sequence[np.ndarray]) -> float:
    distances = [
        np.linalg.norm(own.astype(np.float32) - theirs) / np.linalg.norm(theirs)
        for own, theirs in zip(outputs, right, strict=True)
    ]
    return float(np.max(distances))


def arrays(outputs: torch.Tensor | Sequence[torch.Tensor]) -> list[np.ndarray]:
    return [
        own.float().cpu().numpy() for own in ([outputs] if isinstance(outputs, torch.Tensor) else outputs)
    ]


@cache
def _in_pytorch(
    name: str, more_layers: int
) -> tuple[Callable[[], object], Sequence[torch.Tensor], list[np.ndarray]]:
    """The compiled call, its inputs, and the right outputs."""
    torch.backends.cudnn.allow_tf32 = False
    module, inputs = (NETWORKS | UNSEEN)[name].in_f16(more_layers)
    inputs = [own.cuda() for own in inputs]
    right = arrays(module.cuda().float()(*(own.float() for own in inputs)))
    call = partial(torch.compile(module.half(), dynamic=False, fullgraph=True), *inputs)
    call()
    return call, inputs, right


def prepare(name: str, more_layers: int) -> None:
    _in_pytorch(name, more_layers)


def measure(name: str, more_layers: int, run: tuner.SearchResult) -> Measured:
    compiled, inputs, right = _in_pytorch(name, more_layers)
    tuned = Deployed(run, "cuda://0", inputs)
    errors = {TUNED: error_of(tuned.outputs(), right), COMPILED: error_of(arrays(compiled()), right)}
    return Measured(kernel_times({TUNED: tuned, COMPILED: compiled}, lambda _: None), errors)
