"""Matrix-vector products through IREE's reduction pipeline, in which a workgroup's lanes share K."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import contraction, guesses
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.tiling import divides, ones, per_loop, require, tile_options
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

# With more rows than this, matrix instructions always win.
_MOST_ROWS = 8


class GemmByReduction(ConfigSchedule):
    """IREE may give a convolution this pipeline, which must then be read back and estimated."""

    title = "Reduction"
    pipelines = ("Reduction",)
    ops = ("contraction", "convolution")
    knobs = ("tile_m", "tile_n", "tile_k", "subgroups_k", "thread_k", "waves_per_eu")

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        return "the reduction pipeline takes no convolution" if problem.op.has_implicit_gemm else None

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        view = gemm_view(problem, igemm=False)
        m, n, k = view.tiles(config)
        tile_k, subgroups, thread_k = config.numbers("tile_k", "subgroups_k", "thread_k")
        threads = subgroups * target.subgroup_size
        require(
            tile_k == threads * thread_k,
            f"tile_k must be subgroups_k × {target.subgroup_size} lanes × thread_k",
        )
        loops, inner = view.loops, view.k[-1]
        require(divides(loops, {**m, **n}), "tile_m and tile_n must divide their loops")
        lanes, counts = {inner: target.subgroup_size}, {inner: subgroups}
        if len(view.k) > 1 and not loops[inner].dynamic and tile_k > loops[inner].size:
            # Quantised weights come in groups, and a lane's widest load may cover much of one.
            outer, group = view.k[-2], loops[inner].size
            require(
                tile_k % group == group % thread_k == 0 and (group // thread_k).bit_count() == 1,
                "a tile_k beyond the last K loop must be a multiple of it, and it thread_k × a power of two",
            )
            k |= {outer: tile_k // group, inner: group}
            lanes[inner] = min(group // thread_k, target.subgroup_size)
            counts[inner] = group // thread_k // lanes[inner]
            lanes[outer], counts[outer] = target.subgroup_size // lanes[inner], subgroups // counts[inner]
        # An entry takes a named linalg.contract too, for which IREE sums a partial last step wrongly.
        require(divides(loops, k), "tile_k must divide K")
        order = tuple(range(len(loops)))
        tiling = Tiling(
            {
                "workgroup": per_loop(loops, ones(view.batch), m, n),
                "partial_reduction": per_loop(loops, k),
                "thread": per_loop(loops, ones(view.k), {inner: thread_k}),
            },
            subgroup_basis=Basis(per_loop(loops, counts, rest=1), order),
            lane_basis=Basis(per_loop(loops, lanes, rest=1), order),
        )
        return Lowering("VectorDistribute", tiling, **launch(problem, target, config, threads))

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        if min(problem.size("m"), problem.size("n")) > _MOST_ROWS:
            return
        view = gemm_view(problem, igemm=False)
        widths = [width for width in (1, 2, 4, 8, 16, 32) if width * min(problem.source_bits) <= 256]
        for tile_m, tile_n, subgroups, thread_k in product(
            tile_options(view.loops, view.m, 1, 16),
            tile_options(view.loops, view.n, 1, 16),
            (1, 2, 4, 8, 16),
            widths,
        ):
            tile_k = subgroups * target.subgroup_size * thread_k
            if tile_m * tile_n * thread_k <= 128:
                yield Config(
                    pipeline="Reduction",
                    tile_m=tile_m,
                    tile_n=tile_n,
                    tile_k=tile_k,
                    subgroups_k=subgroups,
                    thread_k=thread_k,
                )

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if min(problem.size("m"), problem.size("n")) > _MOST_ROWS:
            return f"{self.title} is for an M or an N of at most {_MOST_ROWS}"
        if problem.size("k") % target.subgroup_size:
            return f"{self.title} needs a K that is a multiple of {target.subgroup_size}"
        return None

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return contraction.reduced(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if not totals.shares_reduction:
            return None
        knobs = totals.pair("tile", "workgroup") | totals.along_reduction()
        return Config(pipeline="Reduction", **knobs, **self.options_in(lowering, target))

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        return guesses.reduction(problem, target, kernel)


SCHEDULES = (GemmByReduction(),)
