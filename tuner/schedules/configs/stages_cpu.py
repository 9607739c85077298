"""Reductions and elementwise dispatches on the CPU: a tile for each task, and one for the registers."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.cpu import STACK_BYTES, render_rebuilt
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.configs.stages import (
    StagedSchedule,
    innermost,
    inward,
    outward_tiles,
    reduces_along_memory,
    spread_outward,
)
from tuner.schedules.demand import stages
from tuner.schedules.demand.records import CpuDemand
from tuner.schedules.tiling import divides, ones, per_loop, require
from tuner.values.config import Config
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import FusedStage, Problem, terms
from tuner.values.target import Target

_MOST_IN_REGISTERS = 128


class StagesOnCpu(StagedSchedule):
    """`parallel` are the roles that tasks share out."""

    title = "Cpu"
    pipelines = ("Cpu",)
    on_gpu = False
    parallel: str

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops, depths = problem.loops, inward(problem, "k")
        tiles: dict[int, int] = {}
        vectors: dict[int, int] = {}
        for role in self.parallel:
            own, (tile, vector) = inward(problem, role), config.numbers(f"tile_{role}", f"vector_{role}")
            tiles |= spread_outward(loops, own, tile, f"tile_{role}")
            vectors |= ones(own) | dict.fromkeys(own[-1:], vector)
            require((tiles[own[-1]] if own else 1) % vector == 0, "each vector tile must divide its tile")
        depth = ones(depths) | dict.fromkeys(depths[-1:], config.number("vector_k", 1))
        held = config.number("vector_m") * config.number("vector_n", 1) * config.number("vector_k", 1)
        require(
            held <= 4 * _MOST_IN_REGISTERS,
            f"the vector tiles must hold at most {4 * _MOST_IN_REGISTERS} elements",
        )
        require(
            all(loops[at].dynamic or size <= loops[at].size for at, size in depth.items()),
            "vector_k must be at most the row",
        )
        levels = {"distribution": per_loop(loops, tiles), "vector_common_parallel": per_loop(loops, vectors)}
        if depths:
            levels["vector_reduction"] = per_loop(loops, depth)
        return Lowering("DoubleTilingExpert", Tiling(levels), peel_loops=not divides(loops, vectors | depth))

    def follower(self, problem: Problem, stage: FusedStage, root: Tiling) -> Tiling | None:
        steps = root.levels.get("vector_reduction", (0,) * len(problem.loops))
        kept = [f"d{at}" in stage.results[0].indices for at in range(len(steps))]
        levels = {
            "vector_common_parallel": root.levels["vector_common_parallel"],
            "vector_reduction": tuple(0 if keeps else step for step, keeps in zip(steps, kept, strict=True)),
            "vector_inner_parallel": tuple(
                step if keeps else 0 for step, keeps in zip(steps, kept, strict=True)
            ),
        }
        used = {level: sizes for level, sizes in levels.items() if any(sizes[at] for at in stage.loops)}
        return Tiling(used) if used else None

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> CpuDemand:
        return stages.on_cpu(problem, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        knobs = totals.pair("tile", "distribution") | totals.pair("vector", "vector_common_parallel")
        knobs["vector_k"] = totals.of("vector_reduction", "k")
        return Config(pipeline="Cpu", **{name: knobs[name] for name in self.knobs})


class ReductionOnCpu(StagesOnCpu):
    ops = ("reduction",)
    knobs = ("tile_m", "vector_m", "vector_k")
    parallel = "m"

    def attributes(self, problem: Problem, target: Target, config: Config) -> Lowering | None:
        return None if _pools_one_image(problem) else super().attributes(problem, target, config)

    def render_lowering(self, name: str, problem: Problem, target: Target, lowering: Lowering) -> str:
        if _pools_one_image(problem):
            return render_rebuilt(name, problem, lowering)
        return super().render_lowering(name, problem, target, lowering)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        along = reduces_along_memory(problem)
        most = 64 if along else 4096
        if any(problem.stages[at].stored for at in problem.feeders):
            # A task keeps such an op's tile on its stack.
            most = min(most, STACK_BYTES // (4 * problem.size("k")))
        tiles = _spaced(outward_tiles(problem.loops, inward(problem, "m"), most))
        rows, depth = _vectors(problem, "m", wide=not along), _vectors(problem, "k", wide=along)
        for tile_m, vector_m, vector_k in product(tiles, rows, depth):
            if vector_m * vector_k <= _MOST_IN_REGISTERS:
                yield Config(pipeline="Cpu", tile_m=tile_m, vector_m=vector_m, vector_k=vector_k)


class ElementwiseOnCpu(StagesOnCpu):
    ops = ("elementwise",)
    knobs = ("tile_m", "tile_n", "vector_m", "vector_n")
    parallel = "mn"

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        rows, columns = inward(problem, "m"), inward(problem, "n")
        transposes = any(loop in rows for loop in innermost(problem))
        down = _spaced(outward_tiles(problem.loops, rows, 256))
        across = _spaced(outward_tiles(problem.loops, columns, 256 if transposes else 16384))
        held = [size for size in (1, 4, 8, 16) if size == 1 or transposes]
        for values in product(down, across, held, _vectors(problem, "n", wide=True)):
            if values[2] * values[3] <= 2 * _MOST_IN_REGISTERS:
                yield Config(pipeline="Cpu", **dict(zip(self.knobs, values, strict=True)))


SCHEDULES = (ReductionOnCpu(), ElementwiseOnCpu())


def _pools_one_image(problem: Problem) -> bool:
    """IREE gives such an op a batch loop after the spec has run, as it does a convolution."""
    inputs = problem.stages[problem.root].inputs
    windows = [len(terms(index)) > 1 for operand in inputs[:1] for index in operand.indices]
    return len(inputs) == 2 and any(windows) and windows.count(False) == 1


def _spaced(tiles: list[int]) -> list[int]:
    """The largest tile, and two smaller ones that are each at most a quarter of the last."""
    kept = tiles[-1:]
    for tile in reversed(tiles):
        if 4 * tile <= kept[-1] and len(kept) < 3:
            kept.append(tile)
    return kept[::-1]


def _vectors(problem: Problem, role: str, *, wide: bool) -> list[int]:
    """Vectors are `wide` along the loop that is contiguous in memory."""
    own = inward(problem, role)
    if not own:
        return [1]
    loop = problem.loops[own[-1]]
    sizes = [
        size for size in ((8, 16, 32, 64) if wide else (1, 2, 4, 8)) if loop.dynamic or size <= loop.size
    ]
    short = [loop.size] if not loop.dynamic and loop.size < 16 else []
    return sorted({*sizes, *short, *([1] if role != "k" and not divides([loop], {0: 8}) else [])})
