"""Spells out how a generic computes a mask from its indices, in the same way wherever it stands."""

import re

from iree.compiler import ir

from tuner.toolchain.ir.traversal import made_by, producer, static_shape, text, yielded
from tuner.values.fusion import Formula
from tuner.values.naming import spelled
from tuner.values.periods import PERIOD
from tuner.values.problem import Operand, Problem

# A longer formula is no band that anyone would write, and its matcher could not be reviewed.
MOST_OPS = 64

ORDINAL = "iree_tensor_ext.dispatch.workload.ordinal"

_DIALECTS = ("arith.", "math.", "affine.apply")
_VALUE = re.compile(r"%[\w$.#-]+")


def index_axis(value: ir.Value) -> int | None:
    """The axis of which `value` is the index, if it is one."""
    index = made_by(value, "linalg.index")
    return int(index.attributes["dim"].value) if index else None


def wraps_at_own_size(op: ir.Operation, generic: ir.Operation) -> bool:
    """Whether `op` is an index modulo the dynamic size of its own axis, which changes nothing."""
    empty = made_by(generic.operands[0], "tensor.empty")
    if op.name not in ("arith.remsi", "arith.remui") or empty is None:
        return False
    dynamic = [axis for axis, size in enumerate(static_shape(empty.results[0].type)) if size is None]
    axis = index_axis(op.operands[0])
    return axis in dynamic and bool(empty.operands[dynamic.index(axis)] == op.operands[1])


def period_of(op: ir.Operation) -> ir.Value | None:
    """The divisor, if `op` is a remainder by one of the dispatch's dynamic sizes."""
    is_remainder = op.name in ("arith.remsi", "arith.remui")
    return op.operands[1] if is_remainder and made_by(op.operands[1], ORDINAL) else None


def read_formula(generic: ir.Operation, problem: Problem, mask: Operand) -> Formula | None:
    """None if an element depends on more than its indices, or on none of them."""
    loops = [f"%{spelled(problem, (index,))[1:-1]}" for index in mask.indices]
    names: dict[ir.Value, str] = {}
    lines: list[str] = []
    indices: dict[int, str] = {}
    sizes: dict[int, str] = {}
    periods: set[ir.Value] = set()

    def name_of(value: ir.Value, depth: int) -> str | None:
        if (axis := index_axis(value)) is not None:
            # A matcher binds each of its arguments to one value, so an axis may have only one.
            if axis not in indices:
                indices[axis] = names[value] = loops[axis]
            return names.get(value)
        op = producer(value)
        if value in names or op is None or not op.name.startswith(_DIALECTS) or len(op.results) != 1:
            return names.get(value)
        if max(depth, len(lines)) > MOST_OPS:
            return None
        if wraps_at_own_size(op, generic) and (axis := index_axis(op.operands[0])) is not None:
            operands = [name_of(op.operands[0], depth + 1), sizes.setdefault(axis, f"{loops[axis]}_size")]
        elif (period := period_of(op)) is not None:
            periods.add(period)
            operands = [name_of(op.operands[0], depth + 1), PERIOD]
        else:
            operands = [name_of(operand, depth + 1) for operand in op.operands]
        if None in operands:
            return None
        names[value] = f"%{len(lines)}"
        spelling = iter([names[value], *operands])
        lines.append(_VALUE.sub(lambda _: str(next(spelling)), text(op).strip()))
        return names[value]

    if name_of(yielded(generic), 0) is None or not (indices and lines) or len(periods) > 1:
        return None
    of_indices, of_sizes = ([(name, axis) for axis, name in sorted(own.items())] for own in (indices, sizes))
    return Formula(tuple(lines), tuple(of_indices), (*of_sizes, *[(PERIOD, max(indices))] * len(periods)))
