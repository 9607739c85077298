"""What a schedule is. `tests/schedules/test_contract.py` holds every one to this."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from math import prod

from tuner.errors import IllegalConfigError
from tuner.knobs import DEFAULTS, KNOBS, KnobValue
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand.records import Demand
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target

Variant = dict[str, KnobValue]
TemplateValues = dict[str, object]


class Schedule(ABC):
    """One way to compile some ops, with the knobs that it leaves open.

    `kind` is the value of `--schedule` that searches it, and `pipelines` are the values of the knob
    `pipeline` that choose it. It serves the `ops`, either on GPUs or on CPUs.
    """

    title: str
    kind: str
    pipelines: tuple[str, ...]
    ops: tuple[str, ...]
    on_gpu: bool = True
    knobs: tuple[str, ...]

    def serves(self, problem: Problem, target: Target) -> bool:
        return problem.kind in self.ops and target.is_gpu == self.on_gpu

    def claims(self, config: Config) -> bool:
        """Whether the config is meant for this schedule, be it legal or not."""
        return config.get("pipeline") in self.pipelines

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        """Why no config at all can serve this problem, though its op is among the `ops`."""
        return None

    def competes(self, problem: Problem) -> bool:
        """If not, it is searched only when the schedules of its kind before it have nothing."""
        return True

    def beats_scripts(self, problem: Problem) -> bool:
        """Whether it is known to be faster than any script, so that a search of both leaves scripts out."""
        return False

    @abstractmethod
    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """The configs worth trying, less what `variants` adds. Illegal ones may be among them."""

    def fallback_tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """Those that are likely to be slow, for a search that has nothing else."""
        return iter(())

    def misfit(self, problem: Problem, target: Target) -> str | None:
        """Why it has no config for an op that it supports. Asked only then. None lets its rules answer."""
        return None

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        """The remaining knobs. None of them may make a legal tiling illegal."""
        return [{}]

    @abstractmethod
    def check(self, problem: Problem, target: Target, config: Config) -> None:
        """Raises IllegalConfigError with the rule that is broken. Each knob has a value that it allows."""

    @abstractmethod
    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> Demand:
        """Of each config. A size that is absent takes a typical value."""

    @abstractmethod
    def render(self, name: str, problem: Problem, target: Target, config: Config) -> str:
        """`@apply_{name}` and the symbols that it needs, for a config that `validated` gave."""

    def attributes(self, problem: Problem, target: Target, config: Config) -> Lowering | None:
        """What the rendered action attaches to its op. None if it runs transforms instead."""
        return None

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        """The inverse of `attributes`, which need not be legal. None if they are another schedule's."""
        return None

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        """Knobs that would explain a kernel whose config is unknown. None if they cannot."""
        return None

    def validated(self, problem: Problem, target: Target, config: Config) -> Config:
        """`config` with its defaults. Raises IllegalConfigError with the first rule that it breaks."""
        if reason := self.unsupported(problem, target):
            raise IllegalConfigError(reason)
        for name in config:
            if name != "pipeline" and name not in self.knobs:
                raise IllegalConfigError(f"{self.title} has no knob {name}")
        complete = self.with_defaults(config)
        for name in self.knobs:
            if rule := KNOBS[name].violation(complete.get(name), target.traits):
                raise IllegalConfigError(rule)
        self.check(problem, target, complete)
        return complete

    def with_defaults(self, config: Config) -> Config:
        return Config(self._defaults | config.to_dict())

    def configs(self, problem: Problem, target: Target, *, fallback: bool = False) -> list[Config]:
        """The legal configs worth trying at any of its lengths, or those to fall back on."""
        tilings = self.fallback_tilings if fallback else self.tilings
        configs, legal = [], dict[Config, bool]()
        for timed in reversed(problem.at_lengths or (problem,)):
            for tiling in tilings(timed, target):
                if tiling not in legal:
                    legal[tiling] = not self._broken_rule(problem, target, tiling)
                if legal[tiling]:
                    knobs = tiling.to_dict()
                    configs += [Config(knobs, **variant) for variant in self.variants(timed, target, tiling)]
        return list(dict.fromkeys(configs)) if problem.at_lengths else configs

    def why_no_config(self, problem: Problem, target: Target) -> str:
        """For an op that has no `configs`, not even to fall back on."""
        if reason := self.unsupported(problem, target) or self.misfit(problem, target):
            return reason
        tilings = [*self.fallback_tilings(problem, target)] or [*self.tilings(problem, target)]
        if not tilings:
            return f"{self.title} has no tile that is worth trying at these sizes"
        smallest = min(tilings, key=lambda tiling: prod(tiling.numbers(*_tiles(tiling))))
        rule = self._broken_rule(problem, target, smallest)
        return f"each tile of {self.title} breaks a rule, as the smallest ({_tiles(smallest)}) does: {rule}"

    def _broken_rule(self, problem: Problem, target: Target, tiling: Config) -> str:
        try:
            self.check(problem, target, self.with_defaults(tiling))
        except IllegalConfigError as error:
            return str(error)
        return ""

    @cached_property
    def _defaults(self) -> Variant:
        return {name: DEFAULTS[name] for name in self.knobs if name in DEFAULTS}


def _tiles(config: Config) -> Config:
    return Config({name: value for name, value in config.items() if name.startswith("tile_")})
