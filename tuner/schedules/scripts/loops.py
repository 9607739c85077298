"""The loops that a script tiles: the innermost of each role. Every other parallel loop gets tiles of 1."""

from tuner.values.problem import Loop, Operand, Problem

_REDUCTIONS = ("k", "k1", "k2")


class TiledLoops:
    def __init__(self, problem: Problem) -> None:
        self._loops = problem.loops
        self._tiled = {loop.role: index for index, loop in enumerate(problem.loops) if loop.role != "batch"}
        self._roles = {f"d{index}": role for role, index in self._tiled.items()}

    def __getitem__(self, role: str) -> Loop:
        return self._loops[self._tiled[role]]

    def count(self, role: str) -> int:
        return sum(loop.role == role for loop in self._loops)

    def precedes(self, role: str, other: str) -> bool:
        return self._tiled[role] < self._tiled[other]

    def roles(self, operand: Operand) -> tuple[str, ...]:
        """The role of each dimension of an operand; "" for one that is not a tiled loop."""
        return tuple(self._roles.get(index, "") for index in operand.indices)

    def sizes(self, **tiles: int) -> list[int]:
        """A size per loop: the given tiles, and 0 (not tiled) elsewhere."""
        return [tiles.get(self._roles.get(f"d{index}", ""), 0) for index in range(len(self._loops))]

    def workgroup(self, **tiles: int) -> list[int]:
        """Like `sizes`, with 1 for the outer parallel loops."""
        return [
            size if index in self._tiled.values() or loop.role in _REDUCTIONS else 1
            for index, (loop, size) in enumerate(zip(self._loops, self.sizes(**tiles), strict=True))
        ]

    def tile_of(self, operand: Operand, **tiles: int) -> list[int]:
        """The shape of the part of an operand that one step reads."""
        return [tiles.get(role, 1) for role in self.roles(operand)]
