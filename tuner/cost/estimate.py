"""A kernel's time without running it: the prior, corrected by what the compiler really produced."""

from dataclasses import replace
from math import sqrt

import numpy as np

from tuner.cost.demand import Demand
from tuner.cost.gpu import gpu_time
from tuner.cost.knobs import KnobColumns
from tuner.cost.prior import demand_of, prior_us
from tuner.cost.tiles import LEAST_SHARED_ACCESS, WIDEST_LOAD
from tuner.values.config import Config, KnobValue
from tuner.values.dtypes import byte_size
from tuner.values.kernel import KernelStats
from tuner.values.problem import Problem
from tuner.values.target import Target

# The share of a kernel's registers that usually holds its result.
_ACCUMULATOR_SHARE = {"attention": 0.2, "contraction": 0.5, "convolution": 0.5}
_USUAL_REGISTERS = 128
# Up to this many rows, a kernel with no matrix instruction is taken to use the reduction pipeline.
_FEW_ROWS = 8


def estimate_us(problem: Problem, target: Target, config: Config | None, kernel: KernelStats) -> float:
    """`config` may be partial or None, as for the compiler's default. The kernel then stands in for it."""
    if not target.is_gpu:
        return float(prior_us(problem, target, [config or Config()])[0])
    knobs = KnobColumns([_completed(problem, target, config or Config(), kernel)])
    demand = _corrected(demand_of(problem, target, knobs), target, kernel)
    return float(gpu_time(problem, target, demand).time_us[0])


def _corrected(demand: Demand, target: Target, kernel: KernelStats) -> Demand:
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
    waves = max((kernel.threads or 4 * target.subgroup_size) // target.subgroup_size, 1)
    scalar = kernel.matrix_ops == 0
    skinny = min(problem.size("m"), problem.size("n")) <= _FEW_ROWS
    if config.get("pipeline", "Reduction" if scalar and skinny else "") == "Reduction":
        return Config({"pipeline": "Reduction", "subgroups_k": waves, **config})
    knobs = _guessed_tiles(problem, target, kernel, waves) | config.to_dict()
    if scalar:
        knobs.pop("intrinsic", None)
        knobs["pipeline"] = "Threads"
    return Config(knobs)


def _guessed_tiles(problem: Problem, target: Target, kernel: KernelStats, waves: int) -> dict[str, KnobValue]:
    """The tiles that would explain the kernel's registers, loads and shared memory."""
    threads = waves * target.subgroup_size
    attention = problem.kind == "attention"
    m, n = problem.size("m"), problem.size("n")
    area = threads * (kernel.registers or _USUAL_REGISTERS) * _ACCUMULATOR_SHARE[problem.kind]
    if kernel.loop_flops and kernel.global_ops:
        # The work done per element loaded is the side of a square tile, or twice attention's queries.
        elements = kernel.global_ops * target.subgroup_size * WIDEST_LOAD / byte_size(problem.dtype)
        reuse = kernel.loop_flops / elements
        area = float(np.clip(reuse / 2 * n if attention else reuse**2, area / 8, area * 2))
    if attention:
        tile_m, tile_n, along_n = _tile(area / n, m), n, 1
        staged_rows, depth = problem.size("k1") + n, problem.size("k2")
    else:
        tile_m = _tile(max(sqrt(area), area / n), m)
        tile_n, along_n = _tile(area / tile_m, n), 2 - waves % 2
        staged_rows, depth = tile_m + tile_n, problem.size("k")
    tile_k = _tile((kernel.shared_bytes or 0) / staged_rows / byte_size(problem.dtype) or 32, depth)
    tiles = {"tile_m": tile_m, "tile_n": tile_n, "tile_k": tile_k}
    return {**tiles, "subgroups_m": waves // along_n, "subgroups_n": along_n}


def _tile(size: float, extent: int) -> int:
    return min(1 << round(np.log2(max(size, 1))), extent)
