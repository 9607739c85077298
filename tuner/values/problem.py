"""A dispatch's root op, exactly as a spec sees it."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from math import prod

from tuner.ops.record import Op
from tuner.ops.registry import OPS
from tuner.values.fusion import Fusion


@dataclass(frozen=True)
class Loop:
    """One loop of an op, whose record lists the roles. A dynamic loop has the size at which it is timed."""

    role: str
    size: int
    dynamic: bool = False


@dataclass(frozen=True)
class Operand:
    """`indices` holds one affine expression per dimension, over the loops d0, d1, ...; None is dynamic."""

    dtype: str
    shape: tuple[int | None, ...]
    indices: tuple[str, ...]


@cache
def terms(expression: str) -> tuple[tuple[int, int], ...]:
    """`d1 * 2 + d4` as ((1, 2), (4, 1))."""
    return tuple(
        (int(index), int(step or 1)) for index, step in re.findall(r"d(\d+)(?: \* (\d+))?", expression)
    )


@dataclass(frozen=True)
class Problem:
    """`kind` is the name of its op, and `output` is the accumulator.

    `igemm` holds the loops of a convolution as an implicit GEMM, where IREE can treat it as one. Under
    IREE's own split reductions the op is one part, which its dispatch runs `repeats` times side by side.
    `at_lengths` is the op at each length over which it is ranked, if there are several.
    """

    kind: str
    loops: tuple[Loop, ...]
    inputs: tuple[Operand, ...]
    output: Operand
    mask: Operand | None = None
    igemm: tuple[Loop, ...] = ()
    fusion: Fusion = field(default_factory=Fusion)
    repeats: int = 1
    at_lengths: tuple["Problem", ...] = field(default=(), compare=False, repr=False)

    @property
    def op(self) -> Op:
        return OPS[self.kind]

    @property
    def dtype(self) -> str:
        return self.inputs[0].dtype

    @property
    def sources(self) -> tuple[Operand, ...]:
        """The inputs as they are in memory, which is before any padding that is fused with the op."""
        first, *others = self.inputs
        if not self.fusion.padding:
            return self.inputs
        axes = zip(first.shape, self.fusion.padding, strict=True)
        return replace(first, shape=tuple(size and size - sum(zeros) for size, zeros in axes)), *others

    @property
    def gemm_loops(self) -> tuple[Loop, ...]:
        """The op's own loops, with their roles as the knobs call them."""
        roles = self.op.gemm_roles
        if not roles:
            return self.loops
        return tuple(Loop(roles.get(loop.role, loop.role), loop.size, loop.dynamic) for loop in self.loops)

    def size(self, role: str) -> int:
        """The product of the loops with this role. A convolution answers for batch, m, n and k."""
        return prod(loop.size for loop in self.igemm or self.gemm_loops if loop.role == role)

    def per_row(self, result: Operand) -> Operand:
        """`result` without its axes of the role n."""
        kept = [at for at, index in enumerate(result.indices) if self.loops[int(index[1:])].role != "n"]
        return Operand(
            result.dtype, tuple(result.shape[at] for at in kept), tuple(result.indices[at] for at in kept)
        )

    @property
    def flops(self) -> int:
        products = self.op.products or (self.op.roles,)
        return (
            2
            * self.repeats
            * sum(prod(loop.size for loop in self.loops if loop.role in roles) for roles in products)
        )
