"""Reads a dispatch that only copies. IREE turns it into a generic on buffers before a spec runs."""

from iree.compiler import ir

from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.stages import too_small
from tuner.toolchain.ir.traversal import body_of, loop_positions, static_shape, walk
from tuner.values.copies import copy_problem
from tuner.values.problem import Problem

_WIDTHS = (8, 16, 32, 64)


def read_copy(function: ir.Operation, scalars: Scalars) -> Problem | str | None:
    """None if it is no such dispatch. `match_copy.mlir.j2` demands the same."""
    generics = walk(function, "linalg.generic")
    if not generics or any(generic.results for generic in generics):
        return None
    op, source = generics[0], generics[0].operands[0]
    if len(walk(function, "linalg.generic", "linalg.fill")) > 1 or len(body_of(op).operations) > 1:
        return "it is not one plain copy, though it works on buffers"
    shapes, element = [static_shape(value.type) for value in op.operands], source.type.element_type
    if not shapes[0] or loop_positions(op) != [list(range(len(shapes[0])))] * 2:
        return "it copies a single element, or in another order"
    if getattr(element, "width", 0) not in _WIDTHS:
        return f"it copies elements of {element}"
    shape = [first or second for first, second in zip(*shapes, strict=True)]
    timed = [size or own for size, own in zip(shape, scalars.shape(source), strict=True)]
    problem = copy_problem(shape, timed, element.width)
    return too_small(problem, "it is a copy") or problem
