"""Contractions and convolutions on plain arithmetic, with a tile of the result in each thread."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import contraction, guesses
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import Variant
from tuner.schedules.tiling import divides, ones, per_loop, require, tile_options
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Lowering, Tiling
from tuner.values.numbers import counted
from tuner.values.problem import Problem
from tuner.values.target import Target

_THREAD_TILES = (1, 2, 4, 8)
# With a loop this short, it competes with matrix instructions.
_SHORT_LOOP = 8


class GemmOnThreads(ConfigSchedule):
    title = "Threads"
    pipelines = ("Threads",)
    ops: tuple[str, ...] = ("contraction", "convolution")
    knobs = ("tile_m", "tile_n", "tile_k", "thread_m", "thread_n", "prefetch", "waves_per_eu", "pad_shared")

    def competes(self, problem: Problem) -> bool:
        return min(problem.size(role) for role in "mnk") <= _SHORT_LOOP

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        view = gemm_view(problem, igemm=True)
        m, n, k = view.tiles(config)
        tile_m, tile_n, thread_m, thread_n = config.numbers("tile_m", "tile_n", "thread_m", "thread_n")
        thread = ones([*view.batch, *m, *n])
        for role, tiles, size in (("m", m, thread_m), ("n", n, thread_n)):
            inner = max(tiles, default=None)
            require(tiles.get(inner or 0, 1) % size == 0, f"thread_{role} must divide tile_{role}")
            if inner is not None:
                thread[inner] = size
        require(
            view.can_pad or not view.has_transposed_result or 1 in (thread_m, thread_n),
            "thread_m or thread_n must be 1, or IREE transposes a thread's tile of this convolution wrongly",
        )
        threads = tile_m // thread_m * (tile_n // thread_n)
        if _has_tiny_results(problem, target):
            threads = max(threads, target.subgroup_size)
        require(
            threads % target.subgroup_size == 0,
            f"the tiles give {counted(threads, 'thread')}, which is no multiple of {target.subgroup_size}",
        )
        gpu_rules.check_shared_memory(view.shared_bytes(config), target)
        loops = view.loops
        levels = {
            "workgroup": per_loop(loops, ones(view.batch), m, n),
            "thread": per_loop(loops, thread),
            "reduction": per_loop(loops, k),
        }
        if not divides(loops, {**m, **n, **k}):
            require(view.can_pad, "the tiles of this convolution must divide its loops")
            levels["padding"] = per_loop(loops, m, n, k, rest=1)
        options = launch(problem, target, config, threads)
        return Lowering("TileAndFuse", Tiling(levels, promote=(0, 1)), igemm=view.igemm, **options)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        view = gemm_view(problem, igemm=True)
        fewest = 1 if _has_tiny_results(problem, target) else target.subgroup_size

        def sizes(positions: list[int], unit: int, largest: int) -> list[int]:
            inner = view.loops[positions[-1]] if positions else None
            # Only a tile of 1 divides a dynamic image, which IREE cannot pad.
            small = inner is None or inner.size < unit or (inner.dynamic and not view.can_pad)
            return tile_options(view.loops, positions, 1 if small else unit, largest, ragged=True)

        for tile_m, tile_n, thread_m, thread_n in product(
            sizes(view.m, 16, 256), sizes(view.n, 16, 256), _THREAD_TILES, _THREAD_TILES
        ):
            threads = tile_m * tile_n // (thread_m * thread_n)
            if tile_m % thread_m == 0 and tile_n % thread_n == 0 and fewest <= threads <= 512:
                for tile_k in sizes(view.k[-1:], 8, 32):
                    yield Config(
                        pipeline="Threads",
                        tile_m=tile_m,
                        tile_n=tile_n,
                        tile_k=tile_k,
                        thread_m=thread_m,
                        thread_n=thread_n,
                    )

    def misfit(self, problem: Problem, target: Target) -> str | None:
        results, lanes = problem.size("m") * problem.size("n"), target.subgroup_size
        if results < lanes and not _has_tiny_results(problem, target):
            return f"{self.title} cannot fill a subgroup of {lanes} with {counted(results, 'result')}"
        return None

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        stages = (2, 0) if target.codegen.prefetches_configs else (2,)
        return [{"prefetch": prefetch, "pad_shared": pad} for prefetch, pad in product(stages, (1, 0))]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return contraction.tiled(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if totals.shares_reduction or totals.intrinsic:
            return None
        return Config(
            pipeline="Threads",
            **totals.pair("tile", "workgroup"),
            tile_k=totals.depth(),
            **totals.pair("thread", "thread"),
            **self.options_in(lowering, target, "waves_per_eu", "prefetch", "pad_shared"),
        )

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        if kernel.matrix_ops != 0 or guesses.reduction(problem, target, kernel):
            return None
        return Config(guesses.product(problem, target, kernel), pipeline="Threads")


SCHEDULES = (GemmOnThreads(),)


def _has_tiny_results(problem: Problem, target: Target) -> bool:
    """A depthwise filter's gradient cannot fill a subgroup in any group. The idle lanes still copy."""
    is_small = problem.size("n") == 1 and problem.size("m") < 2 * target.subgroup_size
    return problem.op.has_implicit_gemm and is_small
