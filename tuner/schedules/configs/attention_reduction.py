"""Attention through IREE's reduction pipeline: one query a workgroup, whose lanes share the keys."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import attention, guesses
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.tiling import divides, indices, ones, per_loop, require, tile_options
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Target

# Up to this many queries, it competes with matrix instructions.
_DECODING_QUERIES = 8
_DYNAMIC_KEYS = "without a mask, IREE cannot pad a dynamic number of keys"


class AttentionByReduction(ConfigSchedule):
    title = "Reduction"
    pipelines = ("Reduction",)
    ops = ("attention",)
    knobs = ("tile_n", "tile_k", "subgroups_k", "thread_k", "waves_per_eu", "flush_denormals")

    def competes(self, problem: Problem) -> bool:
        return problem.size("m") <= _DECODING_QUERIES

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        """A subgroup takes `tile_k / subgroups_k` keys. The lanes of a key each read `thread_k` elements."""
        loops = problem.loops
        tile_n, tile_k, subgroups, vector = config.numbers("tile_n", "tile_k", "subgroups_k", "thread_k")
        n, head, keys = (indices(loops, role) for role in ("n", "k1", "k2"))
        require(
            n and head and keys, "the reduction pipeline needs loops over the keys, the head and the values"
        )
        require(
            tile_k % subgroups == 0 and target.subgroup_size % (tile_k // subgroups) == 0,
            f"tile_k / subgroups_k must divide the {target.subgroup_size} lanes of a subgroup",
        )
        key_lanes = tile_k // subgroups
        require(
            subgroups <= key_lanes,
            "subgroups_k must be at most tile_k / subgroups_k, or IREE loses some subgroups' sums",
        )
        row_lanes = target.subgroup_size // key_lanes
        row = row_lanes * vector
        require(
            divides(loops, {head[-1]: row}),
            f"the {row:,} elements that a key's lanes read must divide the head",
        )
        require(
            tile_n % row == 0, f"tile_n must be a multiple of the {row:,} elements that a key's lanes read"
        )
        require(divides(loops, {n[-1]: tile_n}), "tile_n must divide the width of the values")
        require(problem.mask or not loops[keys[-1]].dynamic, _DYNAMIC_KEYS)
        require(
            problem.mask or divides(loops, {keys[-1]: tile_k}), "without a mask, tile_k must divide the keys"
        )

        def matmul(without: str, along: int) -> Tiling:
            own = [index for index, loop in enumerate(loops) if loop.role != without]
            # The last place of a basis varies fastest, so neighbouring lanes read neighbouring memory.
            last = [keys[-1], along]
            places = [index for index in range(len(loops)) if index not in last] + last
            mapping = tuple(places.index(index) for index in own)
            unused = (1,) * (len(loops) - 2)
            return Tiling(
                {"thread": tuple(vector if index == along else 0 for index in own)},
                subgroup_basis=Basis((*unused, subgroups, 1), mapping),
                lane_basis=Basis((*unused, key_lanes, row_lanes), mapping),
            )

        levels = {
            "workgroup": per_loop(loops, ones(indices(loops, "batch", "m", "n")), {n[-1]: tile_n}),
            "partial_reduction": per_loop(loops, ones(keys), {keys[-1]: tile_k}),
        }
        return Lowering(
            "VectorDistribute",
            Tiling(levels),
            qk=matmul("n", head[-1]),
            pv=matmul("k1", n[-1]),
            **launch(problem, target, config, subgroups * target.subgroup_size),
        )

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        widths = tile_options(problem.loops, indices(problem.loops, "n")[-1:], 1, 512)
        for tile_n, subgroups, row_lanes, vector in product(
            widths, (1, 2, 4, 8, 16), (1, 2, 4, 8, 16, 32), (1, 2, 4, 8)
        ):
            tile_k = subgroups * target.subgroup_size // row_lanes
            wide_enough = vector >= 4 or problem.size("k1") % 4 or problem.size("n") % 4
            per_lane = (tile_n + problem.size("k1")) // row_lanes
            if (
                wide_enough
                and tile_n * 8 >= widths[-1]
                and per_lane <= 160
                and (subgroups == 1 or tile_k <= 2 * problem.size("k2"))
            ):
                yield Config(
                    pipeline="Reduction", tile_n=tile_n, tile_k=tile_k, subgroups_k=subgroups, thread_k=vector
                )

    def misfit(self, problem: Problem, target: Target) -> str | None:
        """The fewer lanes a head can be shared among, the more keys a step takes."""
        loops, head = problem.loops, problem.size("k1")
        keys = [loops[at] for at in indices(loops, "k2")[-1:]]
        if not problem.mask and any(loop.dynamic for loop in keys):
            return f"for {self.title} {_DYNAMIC_KEYS}"
        steps = []
        for tiling in self.tilings(problem, target):
            tile_n, tile_k, subgroups, vector = tiling.numbers("tile_n", "tile_k", "subgroups_k", "thread_k")
            row = subgroups * target.subgroup_size // tile_k * vector
            if head % row == tile_n % row == 0:
                steps.append(tile_k)
        if not steps:
            return f"{self.title} cannot share a head of {head:,} evenly among lanes that have room for it"
        if not problem.mask and any(loop.size % min(steps) for loop in keys):
            return f"without a mask, {self.title} needs a multiple of {min(steps)} keys for this head size"
        return None

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return attention.reduced(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if not totals.shares_reduction:
            return None
        knobs = {"tile_n": totals.of("workgroup", "n"), **totals.along_reduction()}
        return Config(pipeline="Reduction", **knobs, **self.options_in(lowering, target))

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        return guesses.reduction(problem, target, kernel)


SCHEDULES = (AttentionByReduction(),)
