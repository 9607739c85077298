"""Reductions on GPUs. M counts the rows, and K the elements of a row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from math import ceil, prod

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import launch
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.configs.stages import (
    StagedSchedule,
    inward,
    outward_tiles,
    reduces_along_memory,
    spread_outward,
)
from tuner.schedules.demand import stages
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.tiling import divides, indices, ones, per_loop, require, tile_options
from tuner.values.config import Config
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import FusedStage, Loop, Problem, terms
from tuner.values.target import Target

# The elements that a lane holds of each tensor, in one step.
_MOST_HELD = 64
_MOST_THREADS = 512
_SHORT_ROW = 128


class ReductionOnLanes(StagedSchedule):
    """Lanes share each row. Those that a short `tile_k` leaves over take further rows."""

    title = "Reduction"
    pipelines = ("Reduction",)
    ops = ("reduction",)
    knobs = ("tile_m", "tile_k", "subgroups_m", "subgroups_k", "thread_m", "thread_k", "waves_per_eu")

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        return "the reduction pipeline takes no sliding window" if _has_window(problem) else None

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops, rows, depths = problem.loops, inward(problem, "m"), inward(problem, "k")
        tile_m, tile_k, subgroups_m, subgroups_k, thread_m, thread_k = config.numbers(*self.knobs[:-1])
        lanes_k = min(tile_k // (subgroups_k * thread_k), target.subgroup_size)
        require(
            lanes_k.bit_count() == 1 and tile_k % (subgroups_k * lanes_k * thread_k) == 0,
            "tile_k must be subgroups_k × thread_k × a power of two, or × a multiple of a subgroup's lanes",
        )
        lanes_m = target.subgroup_size // lanes_k
        require(
            tile_m % (subgroups_m * lanes_m * thread_m) == 0,
            f"tile_m must be a multiple of subgroups_m × thread_m × the lanes that tile_k leaves ({lanes_m})",
        )
        require(rows or tile_m == 1, "tile_m must be 1, since the op has one row")
        require(
            divides(loops, dict.fromkeys(rows[-1:], tile_m)), "tile_m must divide the innermost loop of rows"
        )
        require(divides(loops, {depths[-1]: thread_k}), "thread_k must divide the row")

        def along(of_rows: int, of_depth: int) -> dict[int, int]:
            return dict.fromkeys(rows[-1:], of_rows) | {depths[-1]: of_depth}

        order = tuple(range(len(loops)))
        tiling = Tiling(
            {
                "workgroup": per_loop(loops, ones(rows), along(tile_m, 0)),
                "partial_reduction": per_loop(loops, ones(depths), along(0, tile_k)),
                "thread": per_loop(loops, ones(depths), along(thread_m * (thread_m > 1), thread_k)),
            },
            subgroup_basis=Basis(per_loop(loops, along(subgroups_m, subgroups_k), rest=1), order),
            lane_basis=Basis(per_loop(loops, along(lanes_m, lanes_k), rest=1), order),
        )
        threads = subgroups_m * subgroups_k * target.subgroup_size
        return Lowering("VectorDistribute", tiling, **launch(problem, target, config, threads))

    def follower(self, problem: Problem, stage: FusedStage, root: Tiling) -> Tiling | None:
        """One that has a single element for each row takes the layout of its input."""
        steps = root.levels["partial_reduction"]
        kept = [f"d{at}" in stage.results[0].indices for at in range(len(steps))]
        if not any(steps[at] for at in stage.loops):
            return None
        levels = {
            "partial_reduction": tuple(0 if keeps else step for step, keeps in zip(steps, kept, strict=True)),
            "serial": tuple(step if keeps else 0 for step, keeps in zip(steps, kept, strict=True)),
            "thread": root.levels["thread"],
        }
        return replace(root, levels={level: sizes for level, sizes in levels.items() if any(sizes)})

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        lanes, row = target.subgroup_size, problem.loops[inward(problem, "k")[-1]]
        widths = stages.vector_widths(problem)
        if reduces_along_memory(problem):
            # The widest loads that divide the row, and the widest with which a subgroup does.
            fitting = ([width for width in widths if divides([row], {0: width * n})][-2:] for n in (1, lanes))
            widths = sorted(set(chain(*fitting)))
            shapes = [*product((1,), widths, (lanes, lanes // 2, lanes // 4, lanes // 8), range(1, 33))]
        else:
            shapes = [*product(widths[-2:], (1, 4), (1, 4, 8), (1, 2, 4, 8, 16)), (1, 1, lanes, 1)]
        for thread_m, thread_k, lanes_k, subgroups_k in shapes:
            for tile_k in _steps(row, subgroups_k * lanes_k * thread_k, lanes * thread_k):
                held = thread_m * tile_k // (subgroups_k * lanes_k)
                if held > (_MOST_HELD if lanes_k == lanes else thread_m * thread_k):
                    continue
                if lanes_k < lanes and thread_m == 1 and (subgroups_k > 1 or row.size > 4 * lanes * thread_k):
                    continue
                for subgroups_m in (1, 2, 4, 8):
                    if subgroups_m == 1 or subgroups_m * subgroups_k * lanes <= _MOST_THREADS // 2:
                        yield Config(
                            pipeline="Reduction",
                            tile_m=subgroups_m * thread_m * lanes // lanes_k,
                            tile_k=tile_k,
                            subgroups_m=subgroups_m,
                            subgroups_k=subgroups_k,
                            thread_m=thread_m,
                            thread_k=thread_k,
                        )

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return stages.rows_on_lanes(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals, basis = Totals(problem, lowering), lowering.tiling.subgroup_basis
        if not totals.shares_reduction or basis is None or len(basis.counts) != len(problem.loops):
            return None
        counts = {f"subgroups_{r}": prod(basis.counts[at] for at in indices(problem.loops, r)) for r in "mk"}
        return Config(
            pipeline="Reduction",
            tile_m=totals.of("workgroup", "m"),
            tile_k=totals.along_reduction()["tile_k"],
            **counts,
            **{f"thread_{role}": totals.of("thread", role) for role in "mk"},
            **self.options_in(lowering, target),
        )


class ReductionOnThreads(StagedSchedule):
    """Each thread has rows of its own. That suits pooling, short rows, and sums down columns."""

    title = "Threads for a reduction"
    pipelines = ("Threads",)
    ops = ("reduction",)
    knobs = ("tile_m", "tile_k", "thread_m", "waves_per_eu")

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        depths = set(indices(problem.loops, "k"))
        others = (stage for at, stage in enumerate(problem.stages) if at != problem.root)
        if any(stage.combiner or (stage.stored and depths & set(stage.loops)) for stage in others):
            return "a thread cannot hold a row that is reduced twice, or is stored"
        return None if indices(problem.loops, "m") else "a single row would leave all threads but one idle"

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops, rows, depths = problem.loops, inward(problem, "m"), inward(problem, "k")
        tile_m, tile_k, thread_m = config.numbers(*self.knobs[:-1])
        tiles = spread_outward(loops, rows, tile_m, "tile_m")
        thread, step = {rows[-1]: thread_m}, {depths[-1]: tile_k}
        require(
            tiles[rows[-1]] % thread_m == 0 and divides(loops, thread),
            "thread_m must divide the innermost loop of rows, and its tile",
        )
        require(divides(loops, step), "tile_k must divide the row")
        levels = {
            "workgroup": per_loop(loops, tiles),
            "thread": per_loop(loops, ones(rows), thread),
            "reduction": per_loop(loops, ones(depths), step),
        }
        threads = ceil(tile_m / thread_m / target.subgroup_size) * target.subgroup_size
        return Lowering("TileAndFuse", Tiling(levels), **launch(problem, target, config, threads))

    def follower(self, problem: Problem, stage: FusedStage, root: Tiling) -> Tiling | None:
        return None

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        along = reduces_along_memory(problem)
        if along and problem.size("k") > _SHORT_ROW:
            return
        loops, lanes = problem.loops, target.subgroup_size
        widths = [1] if along else stages.vector_widths(problem)
        steps = tile_options(loops, inward(problem, "k")[-1:], 1, 16)[-2:]
        tiles = outward_tiles(loops, inward(problem, "m"), _MOST_THREADS * widths[-1])
        for tile_m, thread_m, tile_k in product(tiles, widths, steps):
            threads = tile_m / thread_m
            filled = threads >= 0.75 * ceil(threads / lanes) * lanes or (tile_m, thread_m) == (tiles[-1], 1)
            if filled and threads <= _MOST_THREADS and thread_m * tile_k <= _MOST_HELD:
                yield Config(pipeline="Threads", tile_m=tile_m, tile_k=tile_k, thread_m=thread_m)

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return stages.rows_on_threads(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if lowering.pipeline != "TileAndFuse":
            return None
        return Config(
            pipeline="Threads",
            tile_m=totals.of("workgroup", "m"),
            tile_k=totals.depth(),
            thread_m=totals.of("thread", "m"),
            **self.options_in(lowering, target),
        )


SCHEDULES = (ReductionOnLanes(), ReductionOnThreads())


def _has_window(problem: Problem) -> bool:
    inputs = (operand for stage in problem.stages for operand in stage.inputs)
    return any(terms(index)[1:] or "*" in index for operand in inputs for index in operand.indices)


def _steps(row: Loop, sweep: int, narrowest: int) -> list[int]:
    """The steps along a row for lanes that read `sweep` elements at once. A last step is masked."""
    whole = ceil(row.size / sweep) * sweep
    if whole == row.size and not row.dynamic:
        return sorted({whole, *(step for step in (sweep, 4 * sweep) if whole % step == 0)})
    if sweep.bit_count() != 1:
        return []
    if row.dynamic:
        return [sweep]
    # Masks cost time, so they are for rows that a subgroup does not divide.
    is_thrifty = whole < 2 * row.size or sweep == narrowest
    return sorted({sweep, whole}) if row.size % 64 and is_thrifty else []
