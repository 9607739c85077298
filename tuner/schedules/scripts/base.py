"""What the schedules share whose entry carries a full transform script."""

import textwrap
from abc import abstractmethod

from tuner.knobs import DEFAULTS
from tuner.resources import render
from tuner.schedules.interface import Schedule, TemplateValues
from tuner.schedules.kinds import SCRIPT
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.problem import Problem
from tuner.values.target import Target

PIPELINE = "Script"


class Script(Schedule):
    """`template` is a file in `templates/scripts/`. It sees every knob by its name."""

    kind = SCRIPT
    pipelines = (PIPELINE,)
    template: str

    @abstractmethod
    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        """What else the template needs."""

    def render(self, name: str, problem: Problem, target: Target, config: Config) -> str:
        frame = {
            "name": name,
            "marker": APPLIED_MARKER,
            "codegen": target.traits.codegen,
            "subgroup_size": target.subgroup_size,
            "flush_denormals": problem.op.flushes_denormals,
        }
        values = {**DEFAULTS, **frame, **config, **self.values(problem, target, config)}
        return textwrap.dedent(render(f"scripts/{self.template}.mlir.j2", **values))
