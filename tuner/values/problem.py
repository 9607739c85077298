"""A dispatch's root op, exactly as a spec sees it."""

import re
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Literal

Kind = Literal["attention", "contraction", "convolution"]

_CONVOLUTION_AS_GEMM = {"batch": "m", "image": "m", "oc": "n", "filter": "k", "ic": "k", "depth": "batch"}


@dataclass(frozen=True)
class Loop:
    """One loop of an op. A dynamic loop has the size at which it is timed.

    A contraction's roles are batch, m, n and k. Attention has batch, m (queries), n (value width), k1
    (head size) and k2 (keys). A convolution has batch, image, oc, filter, ic and depth.
    """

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
    """`inputs` are (lhs, rhs), (image, filter) or (query, key, value); `output` is the accumulator.

    `igemm` holds the loops of a convolution as an implicit GEMM, where IREE can treat it as one.
    """

    kind: Kind
    loops: tuple[Loop, ...]
    inputs: tuple[Operand, ...]
    output: Operand
    mask: Operand | None = None
    igemm: tuple[Loop, ...] = ()

    @property
    def dtype(self) -> str:
        return self.inputs[0].dtype

    @property
    def gemm_loops(self) -> tuple[Loop, ...]:
        """The op's own loops, with a convolution's roles mapped to those of a contraction."""
        if self.kind != "convolution":
            return self.loops
        return tuple(Loop(_CONVOLUTION_AS_GEMM[loop.role], loop.size, loop.dynamic) for loop in self.loops)

    def size(self, role: str) -> int:
        """The product of the loops with this role. A convolution answers for batch, m, n and k."""
        return prod(loop.size for loop in self.igemm or self.gemm_loops if loop.role == role)

    @property
    def flops(self) -> int:
        if self.kind == "attention":
            return (
                2 * self.size("batch") * self.size("m") * self.size("k2") * (self.size("k1") + self.size("n"))
            )
        return 2 * prod(loop.size for loop in self.loops)
