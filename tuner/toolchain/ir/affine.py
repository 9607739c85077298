"""Evaluates an `affine.apply` on any kind of number."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from iree.compiler import ir

_Number = TypeVar("_Number")
_ARITH_OPS = {
    ir.AffineAddExpr: "arith.addi",
    ir.AffineMulExpr: "arith.muli",
    ir.AffineModExpr: "arith.remui",
    ir.AffineFloorDivExpr: "arith.floordivsi",
    ir.AffineCeilDivExpr: "arith.ceildivsi",
}


def affine_result(
    op: ir.Operation,
    operands: Sequence[_Number],
    constant: Callable[[int], _Number],
    binary: Callable[[str, _Number, _Number], _Number],
) -> _Number:
    """`binary` computes the op of `arith` whose name it is given."""
    affine_map = ir.AffineMapAttr(op.attributes["map"]).value

    def evaluate(expression: ir.AffineExpr) -> _Number:
        expression = expression.maybe_downcast()
        if isinstance(expression, ir.AffineConstantExpr):
            return constant(int(expression.value))
        if isinstance(expression, ir.AffineDimExpr):
            return operands[int(expression.position)]
        if isinstance(expression, ir.AffineSymbolExpr):
            return operands[int(affine_map.n_dims + expression.position)]
        return binary(_ARITH_OPS[type(expression)], evaluate(expression.lhs), evaluate(expression.rhs))

    return evaluate(affine_map.results[0])
