"""All ops on the CPU: a tile for each task, and within it a tile for the vector registers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import gcd

from tuner.resources import render
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule
from tuner.schedules.configs.gemm_view import reduction_loops
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import cpu
from tuner.schedules.demand.records import CpuDemand
from tuner.schedules.tiling import divides, indices, ones, per_loop, require, tile_options
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target

# IREE's limit on what a task may keep on its stack.
STACK_BYTES = 32768
_LARGEST_VECTOR_BYTES = 32768
# Compile time grows with the unrolled product. With AVX2, IREE refuses one of this size or more.
_LONGEST_UNROLLED = 4096


class CpuSchedule(ConfigSchedule):
    """Each op has its own `iree_pipeline`. One that `peels` its loops takes tiles that do not divide."""

    title = "Cpu"
    pipelines = ("Cpu",)
    on_gpu = False
    knobs = ("tile_m", "tile_n", "vector_m", "vector_n", "vector_k")
    iree_pipeline: str
    peels = False

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops, m, n, k = _roles(problem)
        tile_m, tile_n, vector_m, vector_n, vector_k = config.numbers(*self.knobs)
        require(tile_m % vector_m == 0 and tile_n % vector_n == 0, "each vector tile must divide its tile")
        require(
            4 * vector_m * vector_k * max(vector_n, problem.size("k1")) <= _LARGEST_VECTOR_BYTES,
            f"the vector tiles are over IREE's limit of {_LARGEST_VECTOR_BYTES:,} bytes",
        )
        parallel = ones(indices(loops, "batch", "m", "n"))
        tiles = dict(zip(m[-1:], [tile_m], strict=False)) | dict(zip(n[-1:], [tile_n], strict=False))
        vectors = dict(zip(m[-1:], [vector_m], strict=False)) | dict(zip(n[-1:], [vector_n], strict=False))
        depth = ones(k) | dict(zip(k[-1:], [vector_k], strict=False))
        require(self.peels or divides(loops, vectors | depth), "each vector tile must divide its loop")
        levels = {
            "distribution": per_loop(loops, parallel, tiles),
            "vector_common_parallel": per_loop(loops, parallel, vectors),
            # Attention's head size stays whole: tiling it compiles, and gives wrong numbers.
            "vector_reduction": per_loop(loops, depth),
        }
        return Lowering(self.iree_pipeline, Tiling(levels), peel_loops=self.peels)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops, m, n, k = _roles(problem)
        ragged = self.peels

        def sizes(positions: list[int], smallest: int, largest: int) -> list[int]:
            found = tile_options(loops, positions[-1:], 1, largest, ragged=ragged)
            if ragged and positions and not loops[positions[-1]].dynamic:
                found = sorted(
                    {*found, *(1 << s for s in range(9) if 1 << s <= min(largest, loops[positions[-1]].size))}
                )
            return [size for size in found if size >= smallest] or found[-1:]

        for tile_m, tile_n, vector_m, vector_n, vector_k in product(
            sizes(m, 16, 256), sizes(n, 16, 256), sizes(m, 1, 16), sizes(n, 8, 64), sizes(k, 1, 32)
        ):
            unrolled = vector_m * vector_k * max(vector_n, problem.size("k1"))
            if vector_m * vector_n <= 512 and unrolled < _LONGEST_UNROLLED:
                yield Config(
                    pipeline="Cpu",
                    tile_m=tile_m,
                    tile_n=tile_n,
                    vector_m=vector_m,
                    vector_n=vector_n,
                    vector_k=vector_k,
                )

    def fallback_tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """For a size such as 2 × 131, whose tile and whose vector have no common factor."""
        narrowed = (
            Config(tiling, **{f"vector_{r}": gcd(*tiling.numbers(f"tile_{r}", f"vector_{r}")) for r in "mn"})
            for tiling in self.tilings(problem, target)
        )
        return iter(dict.fromkeys(narrowed))

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if problem.size("k1") >= _LONGEST_UNROLLED:
            return f"a head is one vector, and IREE may refuse one of {_LONGEST_UNROLLED:,} elements or more"
        return None

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> CpuDemand:
        return cpu.tiled(problem, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        return Config(
            pipeline="Cpu",
            **totals.pair("tile", "distribution"),
            **totals.pair("vector", "vector_common_parallel"),
            vector_k=totals.of("vector_reduction", problem.op.depth_role),
        )


class ContractionOnCpu(CpuSchedule):
    ops = ("contraction", "side_by_side", "scaled")
    iree_pipeline = "DoubleTilingExpert"
    peels = True


class AttentionOnCpu(CpuSchedule):
    ops = ("attention",)
    iree_pipeline = "LinalgExtTileAndVectorize"

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> CpuDemand:
        return cpu.tiled(problem, knobs, head=problem.size("k1"))


class ConvolutionOnCpu(CpuSchedule):
    """IREE rebuilds a convolution with no batch after the spec has run, and so loses its config."""

    ops = ("convolution",)
    iree_pipeline = "ConvTileAndDecomposeExpert"

    def attributes(self, problem: Problem, target: Target, config: Config) -> Lowering | None:
        return None if _is_rebuilt(problem) else super().attributes(problem, target, config)

    def render_lowering(self, name: str, problem: Problem, target: Target, lowering: Lowering) -> str:
        if not _is_rebuilt(problem):
            return super().render_lowering(name, problem, target, lowering)
        return render_rebuilt(name, problem, lowering)


SCHEDULES = (
    ContractionOnCpu(),
    AttentionOnCpu(),
    ConvolutionOnCpu(),
)


def render_rebuilt(name: str, problem: Problem, lowering: Lowering) -> str:
    """The action for an op to which IREE adds a batch loop."""
    levels = {
        level: (int(level != "vector_reduction"), *sizes) for level, sizes in lowering.tiling.levels.items()
    }
    kinds = ["reduction" if loop.role == "k" else "parallel" for loop in problem.gemm_loops]
    return render(
        "specs/apply_later.mlir.j2",
        name=name,
        lowering=replace(lowering, tiling=replace(lowering.tiling, levels=levels)),
        iterators=["parallel", *kinds],
        marker=APPLIED_MARKER,
    )


def _is_rebuilt(problem: Problem) -> bool:
    roles = {loop.role for loop in problem.loops}
    # IREE leaves alone one that has lost the loop over its single input or output channel.
    return "batch" not in roles and ("depth" in roles or {"ic", "oc"} <= roles)


def _roles(problem: Problem) -> tuple[tuple[Loop, ...], list[int], list[int], list[int]]:
    loops = problem.gemm_loops
    return loops, indices(loops, "m"), indices(loops, "n"), reduction_loops(problem)
