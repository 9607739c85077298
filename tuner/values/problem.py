"""A dispatch's root op, exactly as a spec sees it."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import prod

from tuner.ops.record import Op
from tuner.ops.registry import OPS
from tuner.values.dtypes import stored_bits
from tuner.values.fusion import Fusion

# The ops with which a dispatch stores a tensor, before and after IREE has turned its bindings into buffers.
STORES = ("iree_tensor_ext.dispatch.tensor.store", "iree_codegen.store_to_buffer")
SCALING = "arith.scaling_extf"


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


@dataclass(frozen=True)
class FusedStage:
    """One generic of a dispatch whose ops share their loops. Its operands are indexed by the dispatch's.

    `loops` are its own, in its order. Each input has the stage that produces it, or None if it is read from
    memory. `combiner` is the scalar op with which it reduces, if it does. It is `stored` if its results go
    to memory, which they may do besides feeding other stages. A product has a `body`, the sorted names of
    its scalar ops.
    """

    loops: tuple[int, ...]
    inputs: tuple[Operand, ...]
    results: tuple[Operand, ...]
    producers: tuple[int | None, ...]
    combiner: str = ""
    stored: bool = False
    body: tuple[str, ...] = ()

    @property
    def family(self) -> str:
        """That of a dispatch whose root it is."""
        if not self.body:
            return "generic"
        return "scaled" if SCALING in self.body else "side_by_side"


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
    A staged op is all the `stages` of its dispatch. A reduction's input is the largest that they read.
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
    stages: tuple[FusedStage, ...] = ()

    @classmethod
    def of_stages(cls, kind: str, loops: tuple[Loop, ...], stages: tuple[FusedStage, ...]) -> "Problem":
        draft = cls(kind, loops, (), stages[-1].results[0], stages=stages)
        root = stages[draft.root]
        largest = max(draft.reads, key=lambda read: len(read.indices), default=root.results[0])
        return replace(draft, inputs=root.inputs[:2] if root.body else (largest,), output=root.results[0])

    @property
    def results(self) -> int:
        """How many products it computes side by side."""
        root = self.stages[self.root] if self.stages else None
        return len(root.results) if root and root.body else 1

    @property
    def root(self) -> int:
        """The stage whose loops are the dispatch's: the last that reduces, or else the last."""
        reducing = [at for at, stage in enumerate(self.stages) if stage.combiner]
        return reducing[-1] if reducing else len(self.stages) - 1

    @property
    def feeders(self) -> set[int]:
        """The stages that feed others."""
        return {source for stage in self.stages for source in stage.producers if source is not None}

    @cached_property
    def reads(self) -> tuple[Operand, ...]:
        """What comes from memory. Stages are taken to share the inputs that look alike."""
        found = Counter[Operand]()
        for stage in self.stages:
            found |= Counter(own for own, at in zip(stage.inputs, stage.producers, strict=True) if at is None)
        return tuple(found.elements()) if self.stages else self.inputs

    @property
    def writes(self) -> tuple[Operand, ...]:
        return tuple(own for stage in self.stages if stage.stored for own in stage.results) or (self.output,)

    @property
    def op(self) -> Op:
        return OPS[self.kind]

    @property
    def dtype(self) -> str:
        return self.inputs[0].dtype

    @property
    def stored_dtype(self) -> str:
        """That of the result in memory, after the ops that are fused with this one."""
        return self.fusion.stored_dtype or self.output.dtype

    @property
    def sources(self) -> tuple[Operand, ...]:
        """The inputs as they are in memory, which is before any padding that is fused with the op."""
        first, *others = self.inputs
        if not self.fusion.padding:
            return self.inputs
        axes = zip(first.shape, self.fusion.padding, strict=True)
        return replace(first, shape=tuple(size and size - sum(zeros) for size, zeros in axes)), *others

    @property
    def source_bits(self) -> tuple[int, ...]:
        """The width of the elements of each of `reads`, as they are in memory."""
        return self.fusion.source_bits or tuple(stored_bits(operand.dtype) for operand in self.reads)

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
            * self.results
            * sum(prod(loop.size for loop in self.loops if loop.role in roles) for roles in products)
        )
