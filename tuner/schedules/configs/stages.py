"""What the schedules share whose dispatch is several generics, each of which may need a config."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from tuner.schedules.configs.base import ConfigSchedule, render_apply
from tuner.schedules.tiling import PerLoop, indices, require
from tuner.values.config import Config
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import FusedStage, Loop, Problem, terms
from tuner.values.target import Target


class StagedSchedule(ConfigSchedule):
    """`lower` gives the root's config, from which those of the other ops follow."""

    @abstractmethod
    def follower(self, problem: Problem, stage: FusedStage, root: Tiling) -> Tiling | None:
        """The config, over the root's loops, of another op that reduces or is stored."""

    def attributes(self, problem: Problem, target: Target, config: Config) -> Lowering | None:
        lowering = self.lower(problem, target, config)
        return None if self._followers(problem, lowering) else lowering

    def render_lowering(self, name: str, problem: Problem, target: Target, lowering: Lowering) -> str:
        followers = self._followers(problem, lowering)
        return render_apply(name, problem, target, lowering, followers=followers, stages=len(problem.stages))

    def _followers(self, problem: Problem, lowering: Lowering) -> dict[int, Tiling]:
        return {
            at: _restricted(tiling, stage.loops)
            for at, stage in enumerate(problem.stages)
            if at != problem.root and (stage.combiner or stage.stored)
            if (tiling := self.follower(problem, stage, lowering.tiling))
        }


def _restricted(tiling: Tiling, loops: Sequence[int]) -> Tiling:
    """An op has its loops in an order of its own, and may lack some. A basis counts all of the root's."""

    def basis(own: Basis | None) -> Basis | None:
        return own and replace(own, mapping=tuple(map(own.mapping.__getitem__, loops)))

    levels = {level: tuple(sizes[loop] for loop in loops) for level, sizes in tiling.levels.items()}
    return Tiling(levels, subgroup_basis=basis(tiling.subgroup_basis), lane_basis=basis(tiling.lane_basis))


def inward(problem: Problem, role: str) -> list[int]:
    """The loops of a role, with those last along which the largest tensors are contiguous."""
    own = [int(index[1:]) for index in problem.output.indices]
    order = [*indices(problem.loops, role), *own, *innermost(problem)]
    return [at for at in reversed(dict.fromkeys(reversed(order))) if problem.loops[at].role == role]


def innermost(problem: Problem) -> list[int]:
    """The loops along the last axis of the largest input."""
    return [loop for index in problem.inputs[0].indices[-1:] for loop, _ in terms(index)]


def reduces_along_memory(problem: Problem) -> bool:
    return all(problem.loops[loop].role == "k" for loop in innermost(problem))


def spread_outward(loops: Sequence[Loop], positions: Sequence[int], tile: int, knob: str) -> PerLoop:
    """Each loop that the tile covers a whole number of times passes the rest on to the next outer one."""
    tiles = {}
    for at in reversed(positions):
        loop = loops[at]
        tiles[at] = tile if loop.dynamic or tile % loop.size else loop.size
        require(
            loop.dynamic or tiles[at] <= loop.size, f"{knob} must be a multiple of any loop that it exceeds"
        )
        tile //= tiles[at]
    require(tile == 1, f"{knob} must be at most the size of its loops")
    return tiles


def outward_tiles(loops: Sequence[Loop], positions: Sequence[int], largest: int) -> list[int]:
    """Those that divide. Powers of two join them for a loop that few divide."""
    tiles, inner = {1}, 1
    for at in reversed(positions):
        loop = loops[at]
        ragged = loop.dynamic or loop.size % 8
        for tile in range(1, largest // inner + 1):
            divides = not loop.dynamic and loop.size % tile == 0
            if divides or (ragged and tile.bit_count() == 1 and (loop.dynamic or 3 * tile < loop.size)):
                tiles.add(tile * inner)
        if loop.dynamic:
            break
        inner *= loop.size
    return sorted(tiles)
