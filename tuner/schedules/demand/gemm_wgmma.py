"""The demand of the wgmma kernel for matrix products, as that of its busiest multiprocessor."""

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.kernels.product import BATCH, COLUMN, DEPTH, ROW, product_of
from tuner.values.problem import Problem
from tuner.values.target import Target


def demand(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    product = product_of(problem)
    tile_m, tile_n, tile_k = (knobs.size(name, 128) for name in ("tile_m", "tile_n", "tile_k"))
    split = knobs.size("split_k", 1)
    items = product.size(BATCH) * np.ceil(product.size(ROW) / tile_m) * np.ceil(product.size(COLUMN) / tile_n)
    rounds = np.ceil(items * split / target.compute_units)
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=np.minimum(items * split, target.compute_units),
        waves=nothing + 4,
        steps=rounds * np.ceil(product.size(DEPTH) / tile_k / split),
        matrix_flops=0.31 * 2 * tile_m * tile_n * tile_k / 4,
        vector_ops=nothing + 10,
        shared_traffic=nothing,
        global_traffic=0.54 * 2 * tile_k * (np.minimum(tile_m, product.size(ROW)) + tile_n),
        load_bytes=nothing + tiles.WIDEST_LOAD,
        end_bytes=rounds * tile_m * tile_n * 4,
        shared_bytes=nothing,
        registers=nothing + tiles.ADDRESS_REGISTERS,
        spills=nothing,
        prefetched=nothing == 0,
        waves_per_eu=nothing,
    )
