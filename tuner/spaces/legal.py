"""The legal configs of a problem on a target.

A config is legal if its family can lower it. The families enumerate only the legal configs that could be
fast, so a config from a user or an old spec may be legal without being searched.
"""

from collections.abc import Iterator
from typing import Protocol

from tuner.errors import EmptySpaceError, IllegalConfigError
from tuner.spaces import (
    attention_mma,
    attention_reduction,
    cpu,
    gemm_mma,
    gemm_reduction,
    gemm_threads,
    script_attention,
    script_matmul,
)
from tuner.spaces.loops import require
from tuner.values.config import Config, KnobValue
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target

SCRIPT = "Script"

# Up to this many queries, the reduction pipeline competes with matrix instructions.
_DECODING_QUERIES = 8


class Family(Protocol):
    @property
    def PIPELINES(self) -> tuple[str, ...]: ...

    @property
    def KNOBS(self) -> tuple[str, ...]: ...

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        """Raises IllegalConfigError with the rule that the config breaks."""

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """Tiles and subgroups worth trying. Illegal ones may be among them."""

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[dict[str, KnobValue]]:
        """The remaining knobs. None of them may make a legal tiling illegal."""


def legal_configs(problem: Problem, target: Target, schedule: str = "config") -> list[Config]:
    configs: list[Config] = []
    reasons = []
    if schedule != "script":
        for family in _families(problem, target):
            if configs and _is_fallback(family, problem):
                continue
            found, reason = _enumerate(family, problem, target)
            configs += found
            reasons.append(reason)
    if schedule != "config":
        script = script_attention if problem.kind == "attention" else script_matmul
        reasons.append(script.unsupported(problem, target) or "")
        configs += [] if reasons[-1] else script.configs(problem, target)
    if not configs:
        reason = next(filter(None, reversed(reasons)), "no tile fits its sizes")
        raise EmptySpaceError(
            f"no {'script' if schedule == 'script' else 'config'} is legal on {target.name}: {reason}"
        )
    return configs


def lower(problem: Problem, target: Target, config: Config) -> Lowering:
    families = _families(problem, target)
    pipeline = config.text("pipeline")
    for family in families:
        if pipeline in family.PIPELINES:
            for knob in config:
                require(knob == "pipeline" or knob in family.KNOBS, f"{pipeline} has no knob {knob}")
            return family.lower(problem, target, config)
    offered = ", ".join(name for family in families for name in family.PIPELINES)
    raise IllegalConfigError(f"pipeline must be one of {offered}, for this op on {target.name}")


def violation(problem: Problem, target: Target, config: Config) -> str | None:
    """The first rule that `config` breaks."""
    if config.get("pipeline") == SCRIPT:
        script = script_attention if problem.kind == "attention" else script_matmul
        rule: str | None = script.unsupported(problem, target) or script.violation(problem, target, config)
        return rule
    try:
        lower(problem, target, config)
    except IllegalConfigError as error:
        return str(error)
    return None


def _families(problem: Problem, target: Target) -> tuple[Family, ...]:
    if not target.is_gpu:
        return (cpu,)
    if problem.kind == "attention":
        return (attention_mma, attention_reduction)
    return (gemm_mma, gemm_reduction, gemm_threads)


def _is_fallback(family: Family, problem: Problem) -> bool:
    """Whether the family is worth searching only when those before it have nothing."""
    if family is attention_reduction:
        return problem.size("m") > _DECODING_QUERIES
    return family is gemm_threads and min(problem.size(role) for role in "mnk") > _DECODING_QUERIES


def _enumerate(family: Family, problem: Problem, target: Target) -> tuple[list[Config], str]:
    configs, reason = [], ""
    for tiling in family.tilings(problem, target):
        try:
            family.lower(problem, target, tiling)
        except IllegalConfigError as error:
            reason = reason or str(error)
            continue
        knobs = tiling.to_dict()
        configs += [Config(knobs, **variant) for variant in family.variants(problem, target, tiling)]
    return configs, reason
