"""The knobs that would explain a compiled kernel's registers, loads and shared memory."""

from math import sqrt

import numpy as np

from tuner.schedules.demand.tiles import WIDEST_LOAD
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.kernel import KernelStats
from tuner.values.problem import Problem
from tuner.values.target import Target

_USUAL_REGISTERS = 128
# The share of a kernel's registers that usually holds its result.
_ATTENTION_SHARE, _PRODUCT_SHARE = 0.2, 0.5
# Up to this many rows, a kernel with no matrix instruction is taken to use the reduction pipeline.
_FEW_ROWS = 8


def reduction(problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
    if kernel.matrix_ops != 0 or min(problem.size("m"), problem.size("n")) > _FEW_ROWS:
        return None
    return Config(pipeline="Reduction", subgroups_k=_waves(target, kernel))


def attention(problem: Problem, target: Target, kernel: KernelStats) -> Config:
    """The work done per element loaded is twice the queries of a tile."""
    n, reuse = problem.size("n"), _reuse(problem, target, kernel)
    area = _area(target, kernel, _ATTENTION_SHARE, reuse / 2 * n)
    return _config(problem, target, kernel, _tile(area / n, problem.size("m")), n, problem.size("k1") + n, 1)


def product(problem: Problem, target: Target, kernel: KernelStats) -> Config:
    """The work done per element loaded is the side of a square tile."""
    n = problem.size("n")
    area = _area(target, kernel, _PRODUCT_SHARE, _reuse(problem, target, kernel) ** 2)
    tile_m = _tile(max(sqrt(area), area / n), problem.size("m"))
    tile_n = _tile(area / tile_m, n)
    return _config(problem, target, kernel, tile_m, tile_n, tile_m + tile_n, 2 - _waves(target, kernel) % 2)


def _config(
    problem: Problem, target: Target, kernel: KernelStats, tile_m: int, tile_n: int, rows: int, along_n: int
) -> Config:
    """`rows` are those in shared memory. IREE's own configs prefetch."""
    depth = (kernel.shared_bytes or 0) / rows / byte_size(problem.dtype) or 32
    return Config(
        tile_m=tile_m,
        tile_n=tile_n,
        tile_k=_tile(depth, problem.size(problem.op.depth_role)),
        subgroups_m=_waves(target, kernel) // along_n,
        subgroups_n=along_n,
        prefetch=2,
    )


def _waves(target: Target, kernel: KernelStats) -> int:
    return max((kernel.threads or 4 * target.subgroup_size) // target.subgroup_size, 1)


def _reuse(problem: Problem, target: Target, kernel: KernelStats) -> float:
    """0 if the kernel does not tell."""
    elements = (kernel.global_ops or 0) * target.subgroup_size * WIDEST_LOAD / byte_size(problem.dtype)
    return (kernel.loop_flops or 0) / elements if elements else 0


def _area(target: Target, kernel: KernelStats, share: float, by_loads: float) -> float:
    area = _waves(target, kernel) * target.subgroup_size * (kernel.registers or _USUAL_REGISTERS) * share
    return float(np.clip(by_loads, area / 8, area * 2)) if by_loads else area


def _tile(size: float, extent: int) -> int:
    return min(1 << round(np.log2(max(size, 1))), extent)
