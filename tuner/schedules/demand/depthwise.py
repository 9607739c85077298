"""The demand of a depthwise convolution, which shares nothing between channels and so waits on memory."""

from dataclasses import replace
from math import prod

import numpy as np

from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import cpu, tiles
from tuner.schedules.demand.records import CpuDemand, GpuDemand
from tuner.schedules.gpu_rules import contiguous_loop
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem, terms
from tuner.values.target import Target


def is_channels_last(problem: Problem) -> bool:
    loop = contiguous_loop(problem.inputs[0])
    return loop >= 0 and problem.loops[loop].role == "depth"


def on_gpu(problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
    """A step is one row of the filter. Each thread loads its own inputs, straight into registers."""
    m, n, width, lanes = problem.size("m"), problem.size("n"), byte_size(problem.dtype), target.subgroup_size
    last = is_channels_last(problem)
    tile_m = knobs.size("tile_m", 1 if last else min(m, lanes))
    tile_n = knobs.size("tile_n", min(n, lanes) if last else 1)
    pixels, channels = knobs.size("thread_m", 1), knobs.size("thread_n", 1)
    threads = np.ceil(tile_m / pixels) * np.ceil(tile_n / channels)
    rows, taps, stride = _window(problem)

    # Neighbouring pixels share most of their inputs.
    reach = np.minimum((pixels - 1) * stride + taps, pixels * taps)
    run = np.minimum((channels if last else reach) * width, tiles.WIDEST_LOAD)
    inputs, weights = reach * channels, taps * channels
    loads = (inputs + weights) * width / run
    tile_reach = (tile_m - 1) * stride + taps
    nothing = np.zeros(len(knobs))
    return GpuDemand(
        workgroups=problem.size("batch") * np.ceil(m / tile_m) * np.ceil(n / tile_n),
        waves=np.ceil(threads / lanes),
        steps=nothing + rows,
        matrix_flops=nothing,
        vector_ops=pixels * channels * taps + inputs + weights + 2 * loads,
        shared_traffic=nothing,
        global_traffic=tiles.line_bytes(tile_reach, tile_n, width, last),
        load_bytes=run,
        end_bytes=tiles.line_bytes(tile_m, tile_n, byte_size(problem.output.dtype), last),
        shared_bytes=nothing,
        registers=tiles.ADDRESS_REGISTERS + pixels * channels + (inputs + weights) * width / 4,
        spills=nothing,
        prefetched=nothing > 0,
        waves_per_eu=knobs.number("waves_per_eu"),
    )


def on_cpu(problem: Problem, knobs: KnobColumns) -> CpuDemand:
    """With the channels first, it is the pixels that fill a vector."""
    demand = cpu.tiled(problem, knobs)
    return demand if is_channels_last(problem) else replace(demand, rows=demand.columns, columns=demand.rows)


def _window(problem: Problem) -> tuple[int, int, int]:
    """The filter's rows, the taps in a row, and the stride along a row."""
    *outer, taps = (loop.size for loop in problem.loops if loop.role == "filter")
    steps = [
        step
        for index in problem.inputs[0].indices
        for loop, step in terms(index)
        if problem.loops[loop].role == "image"
    ]
    return prod(outer), taps, steps[-1]
