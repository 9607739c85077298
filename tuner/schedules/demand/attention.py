"""The demand of attention. `tile_k` counts keys."""

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import tiles
from tuner.schedules.demand.records import GpuDemand
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

# For each score, with the hardware's own exp2.
_NATIVE_SOFTMAX_INSTRUCTIONS = 5


def tiled(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    m, n, head, keys = (problem.size(role) for role in ("m", "n", "k1", "k2"))
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_m, tile_n = knobs.size("tile_m", min(m, 64)), knobs.size("tile_n", n)
    tile_k = knobs.size("tile_k", min(keys, 64))
    codegen = target.codegen
    scalar = tiles.without_matrix_unit(problem, target, knobs)
    along_m, along_n = knobs.size("subgroups_m", 2), knobs.size("subgroups_n", 1)
    waves, wave_m, wave_n = along_m * along_n, tile_m / along_m, tile_n / along_n

    # Subgroups that split the value width each compute all of their queries' scores.
    scores = wave_m * tile_k
    products = scores * (head + wave_n)
    qk, pv = tiles.intrinsic_shapes(knobs, "intrinsic"), tiles.intrinsic_shapes(knobs, "intrinsic_pv")
    issues = scores * (head / qk.prod(axis=0) + wave_n / pv.prod(axis=0))
    per_score = np.where(
        knobs.equals("fast_exp2", 1), _NATIVE_SOFTMAX_INSTRUCTIONS, codegen.softmax_instructions
    )
    softmax = scores * per_score + wave_m * (wave_n / 2 + codegen.row_instructions)

    staged = tile_k * (head + tile_n) * width
    query_rows = knobs.equals("promote", "qkv") * tile_m
    rows, row_bytes = query_rows + tile_k * (1 + tile_n / head), np.full(len(knobs), head * width)
    shared_bytes, conflicts = tiles.shared_layout(target, knobs, rows, row_bytes)
    load_bytes = tiles.load_bytes(waves * lanes, tile_k * head * width, tile_k * tile_n * width)
    copies = staged / waves / load_bytes * tiles.copy_instructions(knobs, m % tile_m + keys % tile_k)
    key_bytes = np.where(
        knobs.equals("ldmatrix", 1),
        tiles.WIDEST_LOAD,
        np.minimum(qk[1] * qk[2] / lanes * width, codegen.fragment_read_bytes),
    )
    value_bytes = tiles.fragment_bytes(problem, target, knobs, 2)
    value_reads = tile_k * wave_n * width / value_bytes
    value_traffic = value_reads * np.maximum(value_bytes, tiles.LEAST_SHARED_ACCESS)
    reads = tile_k * head * width / key_bytes + value_reads
    mask_bytes = tile_m * tile_k * byte_size(problem.mask.dtype) if problem.mask else 0
    in_transit = tiles.tiles_in_transit(target, knobs) * staged / waves
    held = wave_m * (4 * wave_n + head * width) + codegen.bytes_held_per_score * scores + in_transit
    return GpuDemand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=waves,
        steps=np.ceil(keys / tile_k),
        matrix_flops=np.where(scalar, 0, 2 * products),
        vector_ops=(np.where(scalar, products, 0) + softmax + reads + copies) / lanes + issues,
        shared_traffic=(tile_k * row_bytes * conflicts + value_traffic) * waves
        + staged * tiles.SHARED_STORE_COST,
        global_traffic=staged + mask_bytes,
        load_bytes=load_bytes,
        end_bytes=tile_m * tile_n * byte_size(problem.output.dtype) + (tile_m + query_rows) * row_bytes,
        shared_bytes=shared_bytes,
        registers=tiles.ADDRESS_REGISTERS + held / 4 / lanes,
        spills=np.zeros(len(knobs)),
        prefetched=tiles.prefetched(target, knobs, scalar),
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def reduced(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """A workgroup has one query. A few lanes share each key, and load it straight into registers."""
    n, head, keys = (problem.size(role) for role in ("n", "k1", "k2"))
    width, lanes = byte_size(problem.dtype), target.subgroup_size
    tile_n, waves, thread_k = knobs.size("tile_n", n), knobs.size("subgroups_k", 1), knobs.size("thread_k", 4)
    tile_k = knobs.size("tile_k", waves * lanes)
    row_lanes = np.maximum(waves * lanes / tile_k, 1)
    elements, steps = (head + tile_n) / row_lanes, np.ceil(keys / tile_k)
    shuffles = 3 * np.log2(row_lanes) + 3 * np.log2(tile_k) * (2 + tile_n / row_lanes) / steps
    by_key = not tiles.reduction_is_contiguous(problem, 2)
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=problem.size("batch") * problem.size("m") * np.ceil(n / tile_n),
        waves=waves,
        steps=steps,
        matrix_flops=nothing,
        vector_ops=elements * (2.5 + 2 / thread_k) + 2 * target.codegen.softmax_instructions + shuffles,
        shared_traffic=nothing,
        global_traffic=tile_k * head * width + tiles.line_bytes(tile_k, tile_n, width, by_key),
        # Lanes that read less than a cache line of their key between them do not coalesce.
        load_bytes=np.minimum(thread_k * width * np.minimum(row_lanes / 4, 1), tiles.WIDEST_LOAD),
        end_bytes=4 * waves * tile_n,
        shared_bytes=4 * waves * tile_n,
        registers=tiles.ADDRESS_REGISTERS + elements * (1 + width / 4),
        spills=nothing,
        prefetched=nothing > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )
