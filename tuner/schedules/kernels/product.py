"""A contraction or a convolution as a batch of matrix products, and how its operands lie in memory.

Counts and coordinates are affine expressions, as `Axes` gives them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import gcd, prod

from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.tiles import CHUNK
from tuner.values.dtypes import byte_size
from tuner.values.problem import Operand, Problem, terms

BATCH, ROW, COLUMN, DEPTH = "batch", "row", "column", "depth"


@dataclass(frozen=True)
class Factor:
    """An input. Its lines have one `role`, row or column, and run along the depth.

    `stored` is the tensor in memory, which lacks the `padding`. If its last `packed` axes are dense, each
    `run` of the role `along` is one aligned piece of memory.
    """

    name: str
    role: str
    stored: Operand
    padding: tuple[tuple[int, int], ...]
    along: str
    packed: int
    run: int

    @property
    def padded_axes(self) -> list[int]:
        return [axis for axis, amounts in enumerate(self.padding) if any(amounts)]


@dataclass(frozen=True)
class Product:
    """`loops` has those of each role, the innermost last. Loops of size 1 have no role.

    The columns are the loops along which the result lies in memory. For a convolution with its channels
    first, they are the pixels, and the filter is the left factor.
    """

    problem: Problem
    loops: Mapping[str, tuple[int, ...]]

    def size(self, role: str) -> int:
        """At the sizes that are timed."""
        return prod(self.problem.loops[at].size for at in self.loops[role])

    def extent(self, role: str) -> str:
        return self._axes.product(self.loops[role])

    def is_dynamic(self, role: str) -> bool:
        return any(self.problem.loops[at].dynamic for at in self.loops[role])

    def divides(self, tile: int, role: str) -> bool:
        return self._axes.divides(tile, self.loops[role])

    def is_even(self, tile: int, role: str) -> bool:
        """Whether each tile lies within the role's innermost loop, so that its steps in memory are equal."""
        loops = self.loops[role]
        return len(loops) <= 1 or self._axes.divides(tile, loops[-1:])

    def coordinates(self, operand: Operand, **counts: str) -> list[str]:
        """On each axis, given the counts in some roles. The other roles count as 0."""
        own = {
            at: self._axes.coordinate(at, self.loops[role], count)
            for role, count in counts.items()
            for at in self.loops[role]
        }
        return [
            " + ".join(
                f"({own[at]}) * {step}" if step > 1 else own[at] for at, step in terms(index) if at in own
            )
            or "0"
            for index in operand.indices
        ]

    def steps(self, operand: Operand, role: str) -> list[tuple[int, int]]:
        """The axes that the role's innermost loop moves along, each with its step."""
        return [
            (axis, step)
            for axis, index in enumerate(operand.indices)
            for at, step in terms(index)
            if at in self.loops[role][-1:]
        ]

    def span(self, operand: Operand, axis: int) -> str:
        """The stride of one of a factor's packed axes."""
        return self._axes.product([at for index in operand.indices[axis + 1 :] for at, _ in terms(index)])

    @cached_property
    def factors(self) -> tuple[Factor, Factor]:
        """The left one and the right one."""
        first, second = (self._factor(number) for number in range(2))
        return (second, first) if first.role == COLUMN else (first, second)

    @cached_property
    def result_run(self) -> int:
        """The most columns, up to 16, that always lie side by side on the result's last axis."""
        innermost = self.loops[COLUMN][-1:]
        is_last = innermost == tuple(self._loops_of(self.problem.output))[-1:]
        return gcd(self._axes.static_size(innermost), 16) if is_last else 1

    @property
    def longest_store(self) -> int:
        """The most columns of the result that one store can take."""
        return min(CHUNK // byte_size(self.problem.stored_dtype), self.result_run)

    @cached_property
    def _axes(self) -> Axes:
        return Axes(self.problem)

    def _loops_of(self, operand: Operand) -> Iterator[int]:
        counted = {at for loops in self.loops.values() for at in loops}
        return (at for at in _in_memory_order(operand) if at in counted)

    def _factor(self, number: int) -> Factor:
        operand = self.problem.inputs[number]
        padding = (self.problem.fusion.padding if number == 0 else ()) or ((0, 0),) * len(operand.shape)
        shape = tuple(size and size - sum(own) for size, own in zip(operand.shape, padding, strict=True))
        role = COLUMN if (number == 0) == _is_transposed(self.problem) else ROW
        name, stored = ("first", "second")[number], replace(operand, shape=shape)
        widest = CHUNK // byte_size(operand.dtype)
        if not any(padding[-1]) and (run := gcd(self._patch_run(operand), widest)) > 1:
            return Factor(name, role, stored, padding, DEPTH, 1, run)
        used = list(self._loops_of(operand))
        # Where a window slides along the last axis, it is the pixels that lie side by side.
        last = [own for index in operand.indices if (own := {at for at, _ in terms(index)} & {*used})][-1:]
        along = role if last and last[0] & {*self.loops[role]} else DEPTH
        remaining, packed = list(self.loops[along]), 0
        for index, size, amounts in reversed(list(zip(operand.indices, operand.shape, padding, strict=True))):
            moving = [term for term in terms(index) if term[0] in used]
            if any(amounts) or (size != 1 and not self._fills(moving, size, remaining)):
                break
            packed += 1
            del remaining[len(remaining) - len(moving) :]
        contiguous = self._axes.static_size(self.loops[along][len(remaining) :])
        return Factor(name, role, stored, padding, along, packed, gcd(contiguous, widest))

    def _patch_run(self, operand: Operand) -> int:
        """A window on the last axis has aligned runs if its stride allows, as in a patch embedding."""
        steps, innermost = dict(terms(operand.indices[-1])), self.loops[DEPTH][-1:]
        if len(steps) < 2 or [steps.pop(at, 0) for at in innermost] != [1]:
            return 1
        return gcd(self._axes.static_size(innermost), operand.shape[-1] or 1, *steps.values())

    def _fills(self, moving: Sequence[tuple[int, int]], size: int | None, remaining: Sequence[int]) -> bool:
        """Whether an axis is the whole of the innermost loop that remains."""
        if not remaining or list(moving) != [(remaining[-1], 1)]:
            return False
        loop = self.problem.loops[remaining[-1]]
        return size == (None if loop.dynamic else loop.size)


@lru_cache(maxsize=64)
def product_of(problem: Problem) -> Product:
    """The depth is counted in the order that gives the factors their longest runs."""

    def ordered(role: str, operand: Operand) -> tuple[int, ...]:
        loops = problem.gemm_loops
        own = [at for at, loop in enumerate(loops) if loop.role == role and (loop.size > 1 or loop.dynamic)]
        return tuple(at for at in dict.fromkeys([*_in_memory_order(operand), *own]) if at in own)

    row, column, left = ("n", "m", 1) if _is_transposed(problem) else ("m", "n", 0)
    parallel = {
        BATCH: ordered("batch", problem.output),
        ROW: ordered(row, problem.inputs[left]),
        COLUMN: ordered(column, problem.output),
    }
    options = [Product(problem, {**parallel, DEPTH: ordered("k", operand)}) for operand in problem.inputs]
    return max(options, key=lambda option: sum(factor.run for factor in option.factors))


def _in_memory_order(operand: Operand) -> list[int]:
    return [at for index in operand.indices for at, _ in terms(index)]


def _is_transposed(problem: Problem) -> bool:
    """Whether the result lies along an M loop. Loops of size 1 do not count, unless N has no others."""
    loops = [problem.gemm_loops[at] for at in _in_memory_order(problem.output)]
    roles = [loop.role for loop in loops if loop.role != "batch" and (loop.size > 1 or loop.dynamic)]
    return roles[-1:] == ["m"] and "n" in roles
