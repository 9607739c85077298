"""A config's time from its knobs and the target's data sheet, before anything is compiled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tuner.cost.breakdown import Breakdown
from tuner.cost.cpu import cpu_time
from tuner.cost.gpu import gpu_time
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand.records import CpuDemand, Demand, merged
from tuner.schedules.registry import schedules_for
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

# The compiler often takes more registers than a config needs, so one with none to spare is a gamble.
_OVERRUN = 1.15
_OVERRUN_CHANCE = 0.25


def prior_us(problem: Problem, target: Target, configs: Sequence[Config]) -> np.ndarray:
    """Good for ordering configs. A size that is absent takes a typical value."""
    return breakdown(problem, target, KnobColumns(configs)).time_us


def breakdown(problem: Problem, target: Target, knobs: KnobColumns) -> Breakdown:
    """Over several lengths, the geometric mean of their times, with the factors of the longest."""
    if problem.at_lengths:
        each = [breakdown(own, target, knobs) for own in problem.at_lengths]
        return replace(each[-1], time_us=np.exp(np.mean([np.log(own.time_us) for own in each], axis=0)))
    demand = demand_of(problem, target, knobs)
    if isinstance(demand, CpuDemand):
        return cpu_time(target, demand)
    planned = gpu_time(problem, target, demand)
    crowded = gpu_time(problem, target, replace(demand, registers=demand.registers * _OVERRUN))
    return replace(planned, time_us=planned.time_us + _OVERRUN_CHANCE * (crowded.time_us - planned.time_us))


def demand_of(problem: Problem, target: Target, knobs: KnobColumns) -> Demand:
    """A config that no schedule claims, such as a partial one, is judged by the op's usual schedule."""
    usual, *others = schedules_for(problem, target)
    demand = usual.demand(problem, target, knobs)
    for schedule in others:
        own = np.fromiter(map(schedule.claims, knobs.configs), bool, len(knobs))
        if own.any():
            demand = merged(own, schedule.demand(problem, target, knobs), demand)
    if isinstance(demand, CpuDemand):
        return replace(demand, tasks=demand.tasks * problem.repeats)
    return replace(demand, workgroups=demand.workgroups * problem.repeats)
