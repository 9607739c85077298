"""What the schedules share whose entry carries a whole kernel."""

import textwrap
from abc import abstractmethod

from tuner.knobs import DEFAULTS
from tuner.resources import render
from tuner.schedules.interface import Schedule
from tuner.schedules.kernels.shorthand import expand
from tuner.schedules.kinds import KERNEL
from tuner.schedules.scripts.base import TemplateValues
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.problem import Problem
from tuner.values.target import Target

PIPELINE = "Kernel"

_SCALE_TYPES = ("f16", "bf16", "f32")


class WholeKernel(Schedule):
    """`template` is a file in `templates/kernels/`. It is written for one `arch` of the `backend`."""

    kind = KERNEL
    pipelines = (PIPELINE,)
    template: str
    backend: str
    arch: str

    def serves(self, problem: Problem, target: Target) -> bool:
        return problem.kind in self.ops and target.backend == self.backend

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        if (target.kernel_arch or target.arch) != self.arch:
            return (
                f"{self.title} is written for {self.arch}, which {target.name} does not name as kernel_arch"
            )
        return problem.fusion.obstacle or None

    @abstractmethod
    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        """What the template needs beside the knobs. `threads` is among them."""

    def render(self, name: str, problem: Problem, target: Target, config: Config) -> str:
        values = {
            **DEFAULTS,
            "subgroup_size": target.subgroup_size,
            "flush_denormals": target.has_knob("flush_denormals"),
            "retarget": None,
            "function_attributes": {},
            **config,
            **self.values(problem, target, config),
        }
        functions = expand(render(f"kernels/{self.template}.mlir.j2", **values), name, "kernel")
        helpers = [function.symbol.removeprefix(f"{name}_") for function in functions]
        entry = render(
            "kernels/entry.mlir.j2",
            **values,
            name=name,
            marker=APPLIED_MARKER,
            functions=functions,
            scale_types=_SCALE_TYPES,
            helpers=[*helpers, "same", "sink", *(f"scale_{dtype}" for dtype in _SCALE_TYPES)],
        )
        return textwrap.dedent(entry)
