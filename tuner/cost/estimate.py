"""A kernel's time without running it: the prior, corrected by what the compiler really produced."""

from dataclasses import replace

import numpy as np

from tuner.cost.cpu import cpu_time
from tuner.cost.gpu import CONSTANTS, gpu_time
from tuner.cost.prior import demand_of
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand.records import CpuDemand, GpuDemand
from tuner.schedules.demand.tiles import LEAST_SHARED_ACCESS
from tuner.schedules.kinds import KERNEL
from tuner.schedules.registry import kind_of, schedules_for
from tuner.values.config import Config
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import short_name
from tuner.values.kernel import KernelStats
from tuner.values.measurement import mean_us
from tuner.values.problem import Problem
from tuner.values.target import Target


def estimate_us(problem: Problem, target: Target, config: Config | None, kernel: KernelStats) -> float:
    """`config` may be partial or None, as for the compiler's default. The kernel then stands in for it."""
    complete = _completed(problem, target, config or Config(), kernel)
    demand = demand_of(problem, target, KnobColumns([complete]))
    if isinstance(demand, CpuDemand):
        return float(cpu_time(target, demand).time_us[0])
    if kind_of(complete) == KERNEL:
        # Its loop has branches that seldom run, so the template's own counts are closer than the compiler's.
        kernel = replace(kernel, threads=None, loop_flops=None)
    return float(gpu_time(problem, target, _corrected(demand, target, kernel)).time_us[0])


def streaming_us(dispatch: Dispatch, target: Target) -> float:
    """Of a dispatch that does little but move its buffers, such as the final reduction of a split."""
    launch_us = CONSTANTS[target.backend].launch_us if target.is_gpu else 0.0
    return launch_us + dispatch.byte_size / (target.bandwidth_tbps * 1e6)


def floor_us(dispatch: Dispatch, target: Target, peak_share: float = 1.0) -> float:
    """The least that the data sheet allows, for its bytes or for its arithmetic at that share of the peak."""

    def at_length(own: Dispatch) -> float:
        peak = own.problem and target.peak_tflops.get(short_name(own.problem.dtype))
        arithmetic_us = own.problem.flops / (peak_share * peak * 1e6) if own.problem and peak else 0
        return max(streaming_us(own, target), arithmetic_us, 0.1)

    return mean_us([at_length(own) for own in dispatch.ranked])


def _corrected(demand: GpuDemand, target: Target, kernel: KernelStats) -> GpuDemand:
    if kernel.matrix_ops == 0:
        products = demand.matrix_flops / 2 / target.subgroup_size
        demand = replace(demand, matrix_flops=np.zeros(1), vector_ops=demand.vector_ops + products)
    if kernel.threads:
        waves = np.ceil([kernel.threads / target.subgroup_size])
        share = demand.waves / waves
        demand = replace(
            demand,
            waves=waves,
            matrix_flops=demand.matrix_flops * share,
            vector_ops=demand.vector_ops * share,
        )
    if kernel.registers:
        registers, spills = np.array([kernel.registers]), np.array([kernel.spills or 0])
        demand = replace(demand, registers=registers, spills=spills, waves_per_eu=np.zeros(1))
    if kernel.shared_bytes is not None:
        demand = replace(demand, shared_bytes=np.array([kernel.shared_bytes]))
    if kernel.loop_flops and demand.matrix_flops[0]:
        # The compiler may have unrolled the loop, and its matrix work tells by how much.
        per_step = demand.matrix_flops / kernel.loop_flops
        issued = sum(count or 0 for count in (kernel.vector_ops, kernel.shared_ops, kernel.global_ops))
        accesses = (kernel.shared_ops or 0) * per_step * demand.waves * target.subgroup_size
        traffic = np.maximum(demand.shared_traffic, accesses * LEAST_SHARED_ACCESS)
        demand = replace(demand, vector_ops=issued * per_step, shared_traffic=traffic)
    return demand


def _completed(problem: Problem, target: Target, config: Config, kernel: KernelStats) -> Config:
    """An op's later schedules are the more particular ones, so they guess first."""
    if "pipeline" in config:
        return config
    guesses = (schedule.guess(problem, target, kernel) for schedule in schedules_for(problem, target)[::-1])
    return Config({**next(filter(None, guesses), Config()), **config})
