"""Evaluates the integer arithmetic through which a program computes its dynamic sizes."""

import operator
import re
from collections.abc import Callable, Sequence

from iree.compiler import ir

from tuner.toolchain.ir.affine import affine_result
from tuner.toolchain.ir.traversal import producer, static_shape
from tuner.values.dtypes import bits


class UnknownValueError(Exception):
    """The value depends on something that exists only when the program runs."""


def _ceil_div(a: int, b: int) -> int:
    return -(-a // b)


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.shli": operator.lshift,
    "arith.shrui": operator.rshift,
    "arith.shrsi": operator.rshift,
    "arith.ori": operator.or_,
    "arith.andi": operator.and_,
    **dict.fromkeys(("arith.divui", "arith.divsi", "arith.floordivsi"), operator.floordiv),
    **dict.fromkeys(("arith.ceildivui", "arith.ceildivsi"), _ceil_div),
    **dict.fromkeys(("arith.remui", "arith.remsi"), operator.mod),
    **dict.fromkeys(("arith.minui", "arith.minsi"), min),
    **dict.fromkeys(("arith.maxui", "arith.maxsi"), max),
    "util.align": lambda value, alignment: _ceil_div(value, alignment) * alignment,
}
_CASTS = ("arith.index_cast", "arith.index_castui", "arith.extui", "arith.extsi", "arith.trunci")
_IDENTITIES = ("iree_tensor_ext.dispatch.workload.ordinal", "util.optimization_barrier")


class Scalars:
    """`dynamic_size` stands for each dynamic size of an argument, and `constants` for the push constants.

    A size that the program assumes to be bounded or divisible is moved to the nearest such size.
    """

    def __init__(self, dynamic_size: int, constants: Sequence[int | None] = ()) -> None:
        self.dynamic_size = dynamic_size
        self._constants = constants

    def value(self, value: ir.Value) -> int:
        op = producer(value)
        if op is None:
            raise UnknownValueError
        if op.name == "arith.constant" and isinstance(op.attributes["value"], ir.IntegerAttr):
            return int(op.attributes["value"].value)
        if op.name in _ARITHMETIC:
            return _ARITHMETIC[op.name](*map(self.value, op.operands))
        if op.name in _CASTS:
            return self.value(op.operands[0]) % (1 << bits(str(value.type)))
        if op.name in _IDENTITIES:
            return self.value(op.operands[value.result_number])
        if op.name == "util.assume.int":
            return self._assumed(op, value.result_number)
        if op.name == "affine.apply":
            operands = list(map(self.value, op.operands))
            return affine_result(op, operands, int, lambda name, a, b: _ARITHMETIC[name](a, b))
        if op.name == "hal.buffer_view.dim":
            return self.dynamic_size
        if op.name == "hal.interface.constant.load":
            ordinal: int = op.attributes["ordinal"].value
            if ordinal < len(self._constants) and (constant := self._constants[ordinal]) is not None:
                return constant
        raise UnknownValueError

    def value_or_none(self, value: ir.Value) -> int | None:
        try:
            return self.value(value)
        except (UnknownValueError, ZeroDivisionError):
            return None

    def shape(self, value: ir.Value) -> tuple[int, ...]:
        """The sizes of a tensor or memref, found by following it back to where they are spelled out."""
        static = static_shape(value.type)
        op = producer(value)
        dynamic_count = static.count(None)
        if dynamic_count == 0 or op is None:
            return fill_shape(static, [self.dynamic_size] * dynamic_count)
        sizes = [operand for operand in op.operands if str(operand.type) == "index"][-dynamic_count:]
        if len(sizes) == dynamic_count:
            return fill_shape(static, [self.value_or_none(size) or self.dynamic_size for size in sizes])
        for operand in reversed(list(op.operands)):
            if isinstance(operand.type, ir.ShapedType) and static_shape(operand.type) == static:
                return self.shape(operand)
        return fill_shape(static, [self.dynamic_size] * dynamic_count)

    def _assumed(self, op: ir.Operation, index: int) -> int:
        known = self.value_or_none(op.operands[index])
        rows = [
            {name: int(bound) for name, bound in re.findall(r"(\w+) = (\d+)", str(row))}
            for row in op.attributes["assumptions"][index]
        ]
        options = [_nearest(self.dynamic_size if known is None else known, row) for row in rows or [{}]]
        return known if known is not None and known in options else options[0]


def fill_shape(static: Sequence[int | None], dynamic: Sequence[int]) -> tuple[int, ...]:
    sizes = iter(dynamic)
    return tuple(next(sizes) if size is None else size for size in static)


def _nearest(value: int, assumption: dict[str, int]) -> int:
    step = assumption.get("udiv") or 1
    rounded = _ceil_div(max(value, assumption.get("umin", 0)), step) * step
    return min(rounded, assumption.get("umax", rounded) // step * step)
