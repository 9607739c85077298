"""Elementwise dispatches on GPUs. N counts along the result's memory, and M everything else."""

from collections.abc import Iterator
from itertools import product
from math import ceil

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import launch
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.configs.stages import StagedSchedule, innermost, inward, outward_tiles, spread_outward
from tuner.schedules.demand import stages
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.tiling import divides, ones, per_loop, require
from tuner.values.config import Config
from tuner.values.lowering import Lowering, Tiling
from tuner.values.numbers import counted
from tuner.values.problem import FusedStage, Problem
from tuner.values.target import Target

_FEWEST_THREADS, _MOST_THREADS = 96, 512
_TRANSPOSED_TILES = range(16, 129)


class ElementwiseOnThreads(StagedSchedule):
    """In a transpose, a thread reads `thread_m` elements at once and writes `thread_n`."""

    title = "Threads for an elementwise op"
    pipelines = ("Threads",)
    ops = ("elementwise",)
    knobs = ("tile_m", "tile_n", "thread_m", "thread_n", "waves_per_eu")

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops = problem.loops
        tiles: dict[int, int] = {}
        thread: dict[int, int] = {}
        for role in "mn":
            own, (tile, held) = inward(problem, role), config.numbers(f"tile_{role}", f"thread_{role}")
            tiles |= spread_outward(loops, own, tile, f"tile_{role}")
            thread |= ones(own) | dict.fromkeys(own[-1:], held)
            require(
                (tiles[own[-1]] if own else 1) % held == 0 and divides(loops, thread),
                f"thread_{role} must divide the innermost {role.upper()} loop, and its tile",
            )
        tile_m, tile_n, thread_m, thread_n = config.numbers(*self.knobs[:-1])
        lanes = target.subgroup_size
        threads = ceil(tile_m * tile_n / (thread_m * thread_n * lanes)) * lanes
        levels = {"workgroup": per_loop(loops, tiles), "thread": per_loop(loops, thread)}
        return Lowering("TileAndFuse", Tiling(levels), **launch(problem, target, config, threads))

    def follower(self, problem: Problem, stage: FusedStage, root: Tiling) -> Tiling | None:
        return None

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops, rows, columns = problem.loops, inward(problem, "m"), inward(problem, "n")
        lanes, widths = target.subgroup_size, stages.vector_widths(problem)
        transposes = any(loop in rows for loop in innermost(problem))
        across = outward_tiles(loops, columns, _MOST_THREADS * widths[-1])
        down = outward_tiles(loops, rows, _MOST_THREADS)
        along = [width for width in widths if divides(loops, {columns[0]: width})][-3:]
        for tile_m, tile_n, thread_m, thread_n in product(
            down, across, widths if transposes else (1, 2, 4), along
        ):
            threads = tile_m * tile_n / (thread_m * thread_n)
            if not max(_FEWEST_THREADS, 0.85 * ceil(threads / lanes) * lanes) <= threads <= _MOST_THREADS:
                continue
            if transposes:
                wanted = all(
                    tile in _TRANSPOSED_TILES or tile == all_[-1]
                    for tile, all_ in ((tile_m, down), (tile_n, across))
                )
            else:
                # Threads spread over rows only once a row is used up.
                wanted = thread_m * thread_n <= 16 and (tile_m == thread_m or tile_n == across[-1])
            if wanted:
                yield Config(
                    pipeline="Threads", tile_m=tile_m, tile_n=tile_n, thread_m=thread_m, thread_n=thread_n
                )

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if any(loop.dynamic for loop in problem.loops) or any(self.tilings(problem, target)):
            return None
        elements = counted(problem.size("m") * problem.size("n"), "element")
        return f"no tile of its {elements} keeps {_FEWEST_THREADS} to {_MOST_THREADS} threads busy"

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return stages.elements_on_threads(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if lowering.pipeline != "TileAndFuse":
            return None
        knobs = totals.pair("tile", "workgroup") | totals.pair("thread", "thread")
        return Config(pipeline="Threads", **knobs, **self.options_in(lowering, target))


SCHEDULES = (ElementwiseOnThreads(),)
