"""What the schedules share whose entry carries a whole kernel."""

import textwrap
from abc import abstractmethod
from collections.abc import Mapping
from types import MappingProxyType

from tuner.knobs import DEFAULTS
from tuner.resources import render
from tuner.schedules.interface import Schedule, TemplateValues
from tuner.schedules.kernels.shorthand import expand
from tuner.schedules.kinds import KERNEL
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.naming import tensor_type
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

PIPELINE = "Kernel"


class WholeKernel(Schedule):
    """`template` is a file in `templates/kernels/`. It is written for one `arch` of the `backend`.

    The entry that carries it is `entry.mlir.j2` in the same folder, which defines the symbols in `helpers`.
    `replaced` names functions of the template, each with the op of the consumers that it stands in for.
    """

    kind = KERNEL
    pipelines = (PIPELINE,)
    template: str
    backend: str
    arch: str
    helpers: tuple[str, ...] = ()
    replaced: Mapping[str, str] = MappingProxyType({})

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
        """What the template needs beside the knobs. `threads` and `levels` are among them."""

    def render(self, name: str, problem: Problem, target: Target, config: Config) -> str:
        values = {
            **DEFAULTS,
            "subgroup_size": target.subgroup_size,
            "flush_denormals": problem.op.flushes_denormals and target.has_knob("flush_denormals"),
            "retarget": None,
            "alignment": 0,
            "inner_levels": (),
            "replaced": self.replaced,
            "function_attributes": {},
            **config,
            **self.values(problem, target, config),
        }
        source = render(f"kernels/{self.template}.mlir.j2", **values)
        functions = expand(source, name, "kernel", *self.replaced)
        helpers = [function.symbol.removeprefix(f"{name}_") for function in functions]
        entry = render(
            f"kernels/{self.template.partition('/')[0]}/entry.mlir.j2",
            **values,
            name=name,
            marker=APPLIED_MARKER,
            functions=functions,
            helpers=[*helpers, "same", "sink", *self.helpers],
        )
        return textwrap.dedent(entry)


def result_values(result: Operand) -> TemplateValues:
    """What `results.mlir.j2` needs to know of the tensor that a kernel builds."""
    sizes = [
        str(size or f"%size{index[1:]}") for index, size in zip(result.indices, result.shape, strict=True)
    ]
    return {
        "result": tensor_type(result),
        "result_shape": ", ".join(sizes),
        "result_sizes": ", ".join(size for size in sizes if not size.isdigit()),
    }
