"""The demand of a matmul, or of a convolution as its implicit GEMM."""

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.values.config import Config
from tuner.values.dtypes import byte_size, stored_bits
from tuner.values.problem import Problem
from tuner.values.target import Target


def tiled(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    m, n, k = (problem.size(role) for role in "mnk")
    width, lanes = stored_bits(problem.dtype) / 8, target.subgroup_size
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", min(n, 64))
    # Products side by side ask as much as one that is so much wider.
    n, tile_n = n * problem.results, tile_n * problem.results
    tile_k = knobs.size("tile_k", min(k, 32))
    scalar = tiles.without_matrix_unit(problem, target, knobs)
    thread_m, thread_n = knobs.size("thread_m", 4), knobs.size("thread_n", 4) * problem.results
    along_m, along_n = knobs.size("subgroups_m", 2), knobs.size("subgroups_n", 2)
    waves = np.where(scalar, np.ceil(tile_m * tile_n / (thread_m * thread_n * lanes)), along_m * along_n)

    row_bytes = tile_k * width
    rows_read = np.where(scalar, (thread_m + thread_n) * lanes, tile_m / along_m + tile_n / along_n)
    staged = (tile_m + tile_n) * row_bytes
    fragments = np.array([tiles.fragment_bytes(problem, target, knobs, index) for index in (0, 1)])
    by_operand = np.array([tile_m / along_m, tile_n / along_n]) * row_bytes / fragments
    reads = np.where(scalar, rows_read * row_bytes / tiles.WIDEST_LOAD, by_operand.sum(axis=0))
    # Threads that share a row or a column of the result read their operand as one broadcast.
    read_traffic = np.where(
        scalar,
        rows_read * row_bytes / 2,
        (by_operand * np.maximum(fragments, tiles.LEAST_SHARED_ACCESS)).sum(axis=0),
    )
    products = tile_m * tile_n * tile_k / waves
    shared_bytes, conflicts = tiles.shared_layout(target, knobs, tile_m + tile_n, row_bytes)
    load_bytes = tiles.load_bytes(waves * lanes, tile_m * row_bytes, tile_n * row_bytes)
    copies = (
        staged / waves / load_bytes * tiles.copy_instructions(knobs, m % tile_m + n % tile_n + k % tile_k)
    )
    accumulators = 4 * tile_m * tile_n / waves
    operands = rows_read * np.minimum(row_bytes, tiles.WIDEST_LOAD)
    held = accumulators + operands + tiles.tiles_in_transit(target, knobs) * staged / waves
    lhs, rhs = (tiles.reduction_is_contiguous(problem, index) for index in (0, 1))
    return GpuDemand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(k / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + reads + copies) / lanes,
        shared_traffic=read_traffic * waves * conflicts + staged * tiles.SHARED_STORE_COST,
        global_traffic=tiles.line_bytes(tile_m, tile_k, width, lhs)
        + tiles.line_bytes(tile_n, tile_k, width, rhs),
        load_bytes=load_bytes,
        end_bytes=tile_m * tile_n * byte_size(problem.output.dtype),
        shared_bytes=shared_bytes,
        registers=tiles.ADDRESS_REGISTERS + held / 4 / lanes,
        spills=np.zeros(len(knobs)),
        prefetched=tiles.prefetched(target, knobs, scalar),
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def scaled(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """Its rows in shared memory are either padded or swizzled, and both avoid bank conflicts."""
    return tiled(problem, target, KnobColumns([Config(config, pad_shared=1) for config in knobs.configs]))


def reduced(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """A workgroup's lanes share K, load straight into registers, and add up their sums at the end."""
    m, n, k = (problem.size(role) for role in "mnk")
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_m, tile_n = knobs.size("tile_m", 1), knobs.size("tile_n", 1)
    waves, thread_k = knobs.size("subgroups_k", 1), knobs.size("thread_k", 4)
    tile_k = knobs.size("tile_k", waves * lanes * thread_k)
    rows, sums, steps = tile_m + tile_n, tile_m * tile_n, np.ceil(k / tile_k)
    left, right = (bits / 8 for bits in problem.source_bits)
    loads = sum(
        tile * np.ceil(thread_k * own / tiles.WIDEST_LOAD) for tile, own in ((tile_m, left), (tile_n, right))
    )
    shuffles = 3 * np.log2(lanes * waves) * sums / steps
    lhs, rhs = (tiles.reduction_is_contiguous(problem, index) for index in (0, 1))
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=steps,
        matrix_flops=nothing,
        vector_ops=(sums + rows) * thread_k + loads * np.where(k % tile_k, 4, 2) + shuffles,
        shared_traffic=nothing,
        global_traffic=tiles.line_bytes(tile_m, tile_k, left, lhs or m == 1)
        + tiles.line_bytes(tile_n, tile_k, right, rhs or n == 1),
        load_bytes=np.minimum(thread_k * min(left, right), tiles.WIDEST_LOAD),
        end_bytes=4 * waves * sums,
        shared_bytes=4 * waves * sums,
        registers=tiles.ADDRESS_REGISTERS + (sums + rows * width / 4) * thread_k,
        spills=nothing,
        prefetched=nothing > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )
