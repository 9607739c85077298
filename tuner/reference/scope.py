"""The values that the ops of one block can see."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tuner.values.graph import IrBlock, IrOp, IrValue


@dataclass(frozen=True)
class BlockScope:
    """`execute` gives an op's results. With `tracking`, they carry the errors that a right kernel may have.

    `loops` are those of the enclosing structured op, by their names in its maps.
    """

    execute: Callable[[IrOp, list[Any], "BlockScope"], Sequence[Any]]
    tracking: bool
    values: ChainMap[IrValue, Any] = field(default_factory=ChainMap)
    loops: Mapping[str, np.ndarray] = field(default_factory=dict)

    def inner(
        self, known: Mapping[IrValue, Any], loops: Mapping[str, np.ndarray] | None = None
    ) -> "BlockScope":
        return replace(self, values=self.values.new_child(dict(known)), loops=loops or self.loops)

    def run(self, ops: Iterable[IrOp]) -> None:
        for op in ops:
            results = self.execute(op, [self.values[operand] for operand in op.operands], self)
            self.values.update(zip(op.results, results, strict=True))

    def results_of(self, block: IrBlock) -> list[Any]:
        self.run(block.ops[:-1])
        return [self.values[operand] for operand in block.ops[-1].operands]
