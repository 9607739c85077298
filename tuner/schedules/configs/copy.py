"""Copies, through the pipelines that IREE has for ops on buffers."""

from dataclasses import replace
from math import prod

from tuner.schedules.configs.base import launch
from tuner.schedules.configs.elementwise import ElementwiseOnThreads
from tuner.schedules.configs.stages_cpu import ElementwiseOnCpu
from tuner.schedules.tiling import divides, require
from tuner.values.config import Config
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

_MOST_THREADS_ALONG_Z = 64


class CopyOnThreads(ElementwiseOnThreads):
    """The threads lie along the three innermost loops. Each copies a run, which LLVM makes one access."""

    title = "Threads for a copy"
    ops = ("copy",)

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        levels = super().lower(problem, target, config).tiling.levels
        counts = [tile // held for tile, held in zip(levels["workgroup"], levels["thread"], strict=True)]
        x, y, z = [*(counts[at] for at in _shared_loops(problem)), 1, 1][:3]
        require(
            x * y * z == prod(counts) and z <= _MOST_THREADS_ALONG_Z,
            f"tile_m must lie in two loops, with at most {_MOST_THREADS_ALONG_Z} of the outer one",
        )
        return Lowering(
            "Distribute",
            Tiling({"tile_sizes": levels["workgroup"]}),
            thread_grid=(x, y, z),
            **launch(problem, target, config, x * y * z),
        )

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        tiles = lowering.tiling.levels.get("tile_sizes", ())
        if len(tiles) != len(problem.loops):
            return None
        counts = dict(zip(_shared_loops(problem), lowering.thread_grid, strict=False))
        held = tuple(max(tile // counts.get(at, 1), 1) for at, tile in enumerate(tiles))
        tiling = Tiling({"workgroup": tiles, "thread": held})
        return super().recover(problem, target, replace(lowering, pipeline="TileAndFuse", tiling=tiling))


class CopyOnCpu(ElementwiseOnCpu):
    ops = ("copy",)

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        lowering = super().lower(problem, target, config)
        vectors = dict(enumerate(lowering.tiling.levels["vector_common_parallel"]))
        require(divides(problem.loops, vectors), "each vector tile must divide its loop")
        return replace(lowering, pipeline="BufferOpsTileAndVectorize")


SCHEDULES = (CopyOnThreads(), CopyOnCpu())


def _shared_loops(problem: Problem) -> list[int]:
    """The innermost first. IREE gives no threads to a loop of size 1."""
    return [at for at, loop in enumerate(problem.loops) if loop.dynamic or loop.size > 1][::-1]
