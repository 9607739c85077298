"""A config's time from its knobs and the target's data sheet, before anything is compiled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tuner.cost import attention, contraction
from tuner.cost.breakdown import Breakdown
from tuner.cost.cpu import cpu_time
from tuner.cost.demand import Demand
from tuner.cost.gpu import gpu_time
from tuner.cost.knobs import KnobColumns
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

# The compiler often takes more registers than a config needs, so one with none to spare is a gamble.
_OVERRUN = 1.15
_OVERRUN_CHANCE = 0.25


def prior_us(problem: Problem, target: Target, configs: Sequence[Config]) -> np.ndarray:
    """Good for ordering configs. A knob that is absent takes a typical value."""
    return breakdown(problem, target, KnobColumns(configs)).time_us


def breakdown(problem: Problem, target: Target, knobs: KnobColumns) -> Breakdown:
    if not target.is_gpu:
        return cpu_time(problem, target, knobs)
    demand = demand_of(problem, target, knobs)
    planned = gpu_time(problem, target, demand)
    crowded = gpu_time(problem, target, replace(demand, registers=demand.registers * _OVERRUN))
    return replace(planned, time_us=planned.time_us + _OVERRUN_CHANCE * (crowded.time_us - planned.time_us))


def demand_of(problem: Problem, target: Target, knobs: KnobColumns) -> Demand:
    op = attention if problem.kind == "attention" else contraction
    demand: Demand = op.tiled(problem, target, knobs)
    reduces = knobs.equals("pipeline", "Reduction")
    return demand.replaced(reduces, op.reduced(problem, target, knobs)) if reduces.any() else demand
