"""Counts through all of an op's loops of one role as if they were one, in affine expressions.

The size of the dynamic loop number N is the symbol `sizeN`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from tuner.schedules.tiling import indices
from tuner.values.problem import Problem


@dataclass(frozen=True)
class Axes:
    problem: Problem

    def loops(self, role: str) -> list[int]:
        return indices(self.problem.loops, role)

    def static_size(self, loops: Sequence[int]) -> int:
        """The product of those that are not dynamic."""
        return prod(self.problem.loops[at].size for at in loops if not self.problem.loops[at].dynamic)

    def product(self, loops: Sequence[int]) -> str:
        symbols = [f"size{at}" for at in loops if self.problem.loops[at].dynamic]
        number = self.static_size(loops)
        factors = [*symbols, *([str(number)] if number > 1 or not symbols else [])]
        return factors[0] if len(factors) == 1 else f"({' * '.join(factors)})"

    def extent(self, role: str) -> str:
        return self.product(self.loops(role))

    def is_dynamic(self, role: str) -> bool:
        return any(self.problem.loops[at].dynamic for at in self.loops(role))

    def divides(self, tile: int, loops: Sequence[int]) -> bool:
        """Whether the tile divides the product of these loops, whatever their dynamic sizes are."""
        return self.static_size(loops) % tile == 0

    def role_of(self, index: str) -> str:
        return self.problem.loops[int(index[1:])].role

    def has_only(self, operand: Sequence[str], roles: Sequence[str]) -> bool:
        """Whether each axis is one loop, in one of these roles."""
        return all(index[1:].isdigit() and self.role_of(index) in roles for index in operand)

    def runs_along(self, operand: Sequence[str], role: str, length: int = 1) -> bool:
        """Whether each aligned run of `length` in this role lies along the operand's last axis."""
        last = self.loops(role)[-1:]
        return [f"d{at}" for at in last] == list(operand[-1:]) and self.divides(length, last)

    def coordinates(self, operand: Sequence[str], **counts: str) -> list[str]:
        """The index on each of the operand's axes, given the count in each role."""
        roles = {int(index[1:]): self.role_of(index) for index in operand}
        return [self.coordinate(at, self.loops(role), counts[role]) for at, role in roles.items()]

    def innermost_axis(self, operand: Sequence[str], role: str) -> int:
        return operand.index(f"d{self.loops(role)[-1]}")

    def advance(self, operand: Sequence[str], role: str, count: int) -> tuple[int, int] | None:
        """The one axis that moves when the role's count grows by `count`, and how far. None if others may."""
        loops = self.loops(role)
        inner = self.product(loops[1:])
        if not (loops and inner.isdigit() and count % int(inner) == 0 and f"d{loops[0]}" in operand):
            return None
        return operand.index(f"d{loops[0]}"), count // int(inner)

    def nested(self, operand: Sequence[str], role: str) -> list[tuple[int, int, str]]:
        """For each loop of the role that has another inside it: their two axes, and the inner one's size."""
        return [
            (operand.index(f"d{outer}"), operand.index(f"d{inner}"), self.product([inner]))
            for outer, inner in pairwise(self.loops(role))
            if f"d{outer}" in operand
        ]

    def dynamic_sizes(self) -> list[tuple[int, int, int]]:
        """Each dynamic loop, with an input that has it and its axis there."""
        places = {
            index: (number, axis)
            for number, operand in reversed(list(enumerate(self.problem.inputs)))
            for axis, index in enumerate(operand.indices)
        }
        return [(at, *places[f"d{at}"]) for at, loop in enumerate(self.problem.loops) if loop.dynamic]

    def coordinate(self, loop: int, siblings: Sequence[int], count: str) -> str:
        """Of one loop, given the count through all of the `siblings`."""
        position = siblings.index(loop)
        inner = self.product(siblings[position + 1 :])
        quotient = count if inner == "1" else f"{count} floordiv {inner}"
        return f"{quotient} mod {self.product([loop])}" if position else quotient
