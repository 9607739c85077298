"""The demand of the MFMA kernel. Its instructions were counted in the emulator."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels.attention import mask_bytes_per_score, stored_mask
from tuner.schedules.kernels.mi300 import LANES
from tuner.schedules.kernels.work import Sequences
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

_OTHER_REGISTERS = 40
# Vector instructions for each score, and those that finding the maximum adds.
_SCORE_OPS, _MAXIMUM_OPS = 4.0, 0.7
# For each of a lane's rows, when the maximum is raised.
_ROW_OPS = 14
_STEP_OPS = 20


def registers(
    problem: Problem, rows: ArrayLike, tile_k: ArrayLike, parts: ArrayLike, waves: ArrayLike
) -> np.ndarray:
    """Of a lane whose subgroup has these `rows`."""
    head, columns, width = problem.size("k1"), problem.size("n"), byte_size(problem.dtype)
    per_row = columns + head * width / 4 + np.divide(tile_k, parts) * (2.5 if stored_mask(problem) else 1.5)
    in_transit = np.divide(tile_k, waves) * (head + columns) * width / 4
    return np.asarray(_OTHER_REGISTERS + (np.multiply(rows, per_row) + in_transit) / LANES)


def demand(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """Steps that a mask rules out are not counted."""
    head, columns, width = problem.size("k1"), problem.size("n"), byte_size(problem.dtype)
    tile_m, tile_k = knobs.size("tile_m", 128), knobs.size("tile_k", 64)
    along_m, parts = knobs.size("subgroups_m", 4), knobs.size("subgroups_k", 1)
    waves, rows, keys = along_m * parts, tile_m / along_m, tile_k / parts
    side = tiles.intrinsic_shapes(knobs, "intrinsic")[0]
    depth = tiles.WIDEST_LOAD / width * LANES / side
    padded = np.ceil(head / depth) * depth + np.ceil(columns / side) * side
    staged, read = tile_k * (head + columns) * width, keys * padded * width
    sequences = Sequences(problem)

    @cache
    def mean_steps(height: float, step: float) -> float:
        return float(sequences.steps(int(height), int(step)).mean())

    steps = np.fromiter(map(mean_steps, tile_m.tolist(), tile_k.tolist()), float, len(knobs))
    raising = np.where(knobs.equals("lazy_rescale", 1), 1 / steps, 1)
    softmax = rows * (keys * (_SCORE_OPS + raising * _MAXIMUM_OPS) + raising * columns / 2)
    copies = (read + 4 * staged / waves) / tiles.WIDEST_LOAD
    return GpuDemand(
        workgroups=sequences.count * np.ceil(sequences.length / tile_m),
        waves=waves,
        steps=steps,
        matrix_flops=2 * rows * keys * padded,
        vector_ops=(softmax + copies) / LANES + raising * _ROW_OPS * rows / side + _STEP_OPS,
        shared_traffic=read * waves + staged * tiles.SHARED_STORE_COST,
        global_traffic=staged + tile_m * tile_k * mask_bytes_per_score(problem),
        load_bytes=np.full(len(knobs), 12),
        end_bytes=tile_m * (head * width + columns * 4 * parts),
        shared_bytes=knobs.size("stages", 2) * staged,
        registers=registers(problem, rows, tile_k, parts, waves),
        spills=np.zeros(len(knobs)),
        prefetched=np.ones(len(knobs), bool),
        waves_per_eu=knobs.number("waves_per_eu"),
    )
