"""The demand of the attention kernels. Steps that a mask rules out are not counted."""

from functools import cache
from typing import TypeVar

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels.attention import stored_mask
from tuner.schedules.kernels.work import Sequences
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

_Sizes = TypeVar("_Sizes", float, np.ndarray)


def mfma_registers(problem: Problem, rows: _Sizes, tile_k: _Sizes, parts: _Sizes, waves: _Sizes) -> _Sizes:
    """Of a lane whose subgroup has these `rows`."""
    head, columns, width = problem.size("k1"), problem.size("n"), byte_size(problem.dtype)
    scores = rows * tile_k / parts * (2 if stored_mask(problem) else 1)
    in_transit = tile_k * (head + columns) * width / 4 / waves
    return 56 + (rows * (columns + head * width / 4) + scores + in_transit) / 64


def on_mfma(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    head, columns, width = problem.size("k1"), problem.size("n"), byte_size(problem.dtype)
    tile_m, tile_k = knobs.size("tile_m", 128), knobs.size("tile_k", 64)
    along_m, parts = knobs.size("subgroups_m", 4), knobs.size("subgroups_k", 1)
    waves, rows, keys = along_m * parts, tile_m / along_m, tile_k / parts
    side = tiles.intrinsic_shapes(knobs, "intrinsic")[0]
    depth = tiles.WIDEST_LOAD / width * 64 / side
    padded = np.ceil(head / depth) * depth + np.ceil(columns / side) * side
    staged, read = tile_k * (head + columns) * width, keys * padded * width
    rescaling = (1 - knobs.number("lazy_rescale")) * rows * (columns / 2 + 24)
    lane_ops = rows * keys * 4.5 + rescaling + (read + 3 * staged / waves) / tiles.WIDEST_LOAD
    items, steps = _items_and_steps(problem, tile_m, tile_k)
    return GpuDemand(
        workgroups=items,
        waves=waves,
        steps=steps,
        matrix_flops=2 * rows * keys * padded,
        vector_ops=lane_ops / 64 + 16,
        shared_traffic=read * waves + staged * tiles.SHARED_STORE_COST,
        global_traffic=staged + _mask_bytes(problem, tile_m, tile_k),
        load_bytes=np.full(len(knobs), 12),
        end_bytes=tile_m * (head * width + columns * 4 * parts),
        shared_bytes=knobs.size("stages", 2) * staged,
        registers=mfma_registers(problem, rows, tile_k, parts, waves),
        spills=np.zeros(len(knobs)),
        prefetched=np.ones(len(knobs), bool),
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def on_wgmma(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    head, columns = problem.size("k1"), problem.size("n")
    tile_m, tile_k, split = knobs.size("tile_m", 128), knobs.size("tile_k", 128), knobs.size("split_k", 1)
    waves, staged = tile_m / 16, tile_k * (head + columns) * 2
    items, steps = _items_and_steps(problem, tile_m, tile_k)
    return GpuDemand(
        workgroups=items * split,
        waves=waves,
        steps=np.ceil(steps / split),
        matrix_flops=2 * 16 * tile_k * (head + columns) / 1.6,
        vector_ops=tile_k * 2 + 60,
        shared_traffic=staged * (waves / 4 + 1),
        global_traffic=staged + _mask_bytes(problem, tile_m, tile_k),
        load_bytes=np.full(len(knobs), tiles.WIDEST_LOAD),
        end_bytes=tile_m * (head + columns) * 2,
        shared_bytes=target.shared_bytes_per_unit / knobs.size("occupancy", 1),
        registers=np.full(len(knobs), 64),
        spills=np.zeros(len(knobs)),
        prefetched=np.ones(len(knobs), bool),
        waves_per_eu=np.zeros(len(knobs)),
    )


def _items_and_steps(
    problem: Problem, tile_m: np.ndarray, tile_k: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The steps are the mean of the items'."""
    sequences = Sequences(problem)

    @cache
    def mean_steps(rows: float, keys: float) -> float:
        return float(sequences.steps(int(rows), int(keys)).mean())

    steps = np.fromiter(map(mean_steps, tile_m.tolist(), tile_k.tolist()), float, len(tile_m))
    return sequences.count * np.ceil(sequences.length / tile_m), steps


def _mask_bytes(problem: Problem, tile_m: np.ndarray, tile_k: np.ndarray) -> np.ndarray:
    mask = stored_mask(problem)
    return np.asarray(tile_m * tile_k * (byte_size(mask.dtype) if mask else 0))
