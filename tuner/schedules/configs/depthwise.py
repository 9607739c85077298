"""Depthwise convolutions on plain arithmetic. M counts the pixels of the result, and N its channels."""

from collections.abc import Iterator
from itertools import product
from math import ceil

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.cpu import ConvolutionOnCpu
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import depthwise
from tuner.schedules.demand.records import CpuDemand, GpuDemand
from tuner.schedules.tiling import divides, indices, ones, per_loop, require, spread_tile, tile_options
from tuner.values.config import Config
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

_THREAD_TILES = range(1, 9)
_MOST_SUMS = 32
_MOST_THREADS = 512


class DepthwiseOnThreads(ConfigSchedule):
    """A thread sums a few pixels of a few channels, one row of the filter at a time."""

    title = "Threads for a depthwise convolution"
    pipelines = ("Threads",)
    ops = ("depthwise",)
    knobs = ("tile_m", "tile_n", "thread_m", "thread_n", "waves_per_eu")

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops = problem.gemm_loops
        batch, pixels, channels, taps = (indices(loops, role) for role in ("batch", "m", "n", "k"))
        tile_m, tile_n, thread_m, thread_n = config.numbers("tile_m", "tile_n", "thread_m", "thread_n")
        tiles = spread_tile(loops, pixels, tile_m, "tile_m") | spread_tile(loops, channels, tile_n, "tile_n")
        thread = {pixels[-1]: thread_m, channels[-1]: thread_n}
        for role, (loop, size) in zip("mn", thread.items(), strict=True):
            require(tiles[loop] % size == 0, f"thread_{role} must divide a row of tile_{role}")
        require(divides(loops, thread), "thread_m must divide the width, and thread_n the channels")
        lanes = target.subgroup_size
        threads = ceil(tile_m * tile_n / (thread_m * thread_n * lanes)) * lanes
        row = {taps[-1]: 1 if loops[taps[-1]].dynamic else loops[taps[-1]].size}
        levels = {
            "workgroup": per_loop(loops, ones(batch), tiles),
            "thread": per_loop(loops, ones([*batch, *tiles]), thread),
            "reduction": per_loop(loops, ones(taps), row),
        }
        return Lowering("TileAndFuse", Tiling(levels), **launch(problem, target, config, threads))

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops, lanes = problem.gemm_loops, target.subgroup_size
        pixels, channels = (tile_options(loops, indices(loops, role), 1, 1024, ragged=True) for role in "mn")
        fewest = min(0.75 * lanes, pixels[-1] * channels[-1])
        for tile_m, tile_n, thread_m, thread_n in product(pixels, channels, _THREAD_TILES, (1, 2, 4, 8)):
            threads = tile_m * tile_n / (thread_m * thread_n)
            if thread_m * thread_n <= _MOST_SUMS and fewest <= threads <= _MOST_THREADS:
                yield Config(
                    pipeline="Threads", tile_m=tile_m, tile_n=tile_n, thread_m=thread_m, thread_n=thread_n
                )

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return depthwise.on_gpu(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if totals.shares_reduction or totals.intrinsic:
            return None
        knobs = totals.pair("tile", "workgroup") | totals.pair("thread", "thread")
        return Config(pipeline="Threads", **knobs, **self.options_in(lowering, target))


class DepthwiseOnCpu(ConvolutionOnCpu):
    """Like any convolution with no batch, IREE may rebuild it after the spec has run."""

    ops = ("depthwise",)
    iree_pipeline = "DoubleTilingExpert"

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """The vectors lie along whichever of the pixels and the channels is contiguous."""
        loops = problem.gemm_loops

        def sizes(role: str, largest: int, count: int) -> list[int]:
            return tile_options(loops, indices(loops, role)[-1:], 1, largest)[-count:]

        last = depthwise.is_channels_last(problem)
        vectors = {role: sizes(role, 64, 4) if (role == "n") == last else sizes(role, 4, 3) for role in "mn"}
        for values in product(
            sizes("m", 256, 3), sizes("n", 256, 5), vectors["m"], vectors["n"], sizes("k", 7, 2)
        ):
            yield Config(pipeline="Cpu", **dict(zip(self.knobs, values, strict=True)))

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> CpuDemand:
        return depthwise.on_cpu(problem, knobs)


SCHEDULES = (DepthwiseOnThreads(), DepthwiseOnCpu())
