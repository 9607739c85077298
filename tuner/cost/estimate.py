"""A kernel's time without running it: the prior, corrected by what the compiler really produced."""

from dataclasses import replace

import numpy as np

from tuner.cost.demand import demand_of
from tuner.cost.gpu import gpu_time
from tuner.cost.knobs import Knobs
from tuner.cost.prior import prior_us
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.problem import Problem
from tuner.values.target import Target


def estimate_us(problem: Problem, target: Target, config: Config | None, kernel: KernelStats) -> float:
    """`config` may be partial or empty, as when it was recovered from the compiler's default."""
    config = config or Config()
    if not target.is_gpu:
        return float(prior_us(problem, target, [config])[0])
    demand = demand_of(problem, target, Knobs([config]))
    if kernel.threads:
        demand = replace(demand, waves=np.ceil([kernel.threads / target.subgroup_size]))
    if kernel.registers:
        demand = replace(demand, registers=np.array([kernel.registers + (kernel.spills or 0)]))
    if kernel.shared_bytes is not None:
        demand = replace(demand, shared_bytes=np.array([kernel.shared_bytes]))
    return float(gpu_time(problem, target, demand).time_us[0])
