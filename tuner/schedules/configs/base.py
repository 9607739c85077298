"""What the schedules share whose entry only attaches attributes."""

from abc import abstractmethod
from dataclasses import fields
from typing import Any

from tuner.knobs import DEFAULTS
from tuner.resources import render
from tuner.schedules.alignment import config_alignment
from tuner.schedules.gpu_rules import check_launch
from tuner.schedules.interface import Schedule, Variant
from tuner.schedules.kinds import CONFIG
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target

# The knobs that go straight into a lowering, and come straight back.
_OPTIONS = [field.name for field in fields(Lowering) if field.name in DEFAULTS]


class ConfigSchedule(Schedule):
    """A config is legal if it can be lowered."""

    kind = CONFIG

    @abstractmethod
    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        """The config spelled out for each loop. Raises IllegalConfigError with the rule that it breaks."""

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        self.lower(problem, target, config)

    def attributes(self, problem: Problem, target: Target, config: Config) -> Lowering | None:
        return self.lower(problem, target, config)

    def render(self, name: str, problem: Problem, target: Target, config: Config) -> str:
        return self.render_lowering(name, problem, target, self.lower(problem, target, config))

    def render_lowering(self, name: str, problem: Problem, target: Target, lowering: Lowering) -> str:
        return render_apply(name, problem, target, lowering)

    def options_in(self, lowering: Lowering, target: Target, *stated: str) -> Variant:
        """Its options as a lowering has them: the `stated` ones, and any that is not at its default."""
        values = {
            name: int(getattr(lowering, name))
            for name in (*stated, *_OPTIONS)
            if name in self.knobs and target.has_knob(name)
        }
        return {name: value for name, value in values.items() if name in stated or value != DEFAULTS[name]}


def render_apply(name: str, problem: Problem, target: Target, lowering: Lowering, **values: object) -> str:
    return render(
        "specs/apply.mlir.j2",
        name=name,
        lowering=lowering,
        dialect=target.traits.dialect,
        marker=APPLIED_MARKER,
        alignment=config_alignment(problem, target, lowering),
        **values,
    )


def launch(problem: Problem, target: Target, config: Config, threads: int) -> dict[str, Any]:
    """The fields of a lowering that concern the whole of a GPU kernel."""
    check_launch(config, target, threads)
    return {
        "threads": threads,
        "subgroup_size": target.subgroup_size,
        "flush_denormals": problem.op.flushes_denormals,
        **{name: config[name] for name in _OPTIONS if name in config},
    }
