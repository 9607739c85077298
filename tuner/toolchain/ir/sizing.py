"""Decides which dynamic sizes of a program's arguments take the length, and gives the others their own."""

from dataclasses import dataclass

from iree.compiler import ir

from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.traversal import producer, static_shape, users, walk
from tuner.values.dispatch import Sizing

_KEEPING = ("arith.index_cast", "arith.index_castui", "util.assume.int")


@dataclass(frozen=True)
class _Size:
    value: ir.Value
    argument: int
    axis: int


def apply_sizing(module: ir.Operation, sizing: Sizing) -> tuple[int, bool]:
    """Makes constants of the sizes that are not the length.

    Returns the length as the program's assumptions move it, or 0 if nothing takes it, and whether it is
    only a batch.
    """
    sizes = [
        _Size(op.results[0], op.operands[0].arg_number, op.attributes["index"].value)
        for op in walk(module, "hal.buffer_view.dim")
        if producer(op.operands[0]) is None
    ]
    leads_with_batch = _leads_with_batch(module)
    swept = [size for size in sizes if _stated(size, sizing) is None]
    is_batch = leads_with_batch and all(size.axis == 0 for size in swept)
    if leads_with_batch and not (is_batch or sizing.shapes) and sizing.batch:
        swept = [size for size in swept if size.axis]
    scalars = Scalars(sizing.length)
    length = max((scalars.value(_assumed(size.value)) for size in swept), default=0)
    for size in sizes:
        if size not in swept:
            _pin(size.value, _stated(size, sizing) or sizing.batch)
    return length, is_batch


def _stated(size: _Size, sizing: Sizing) -> int | None:
    shape = sizing.shapes[size.argument] if size.argument < len(sizing.shapes) else ()
    return shape[size.axis] if size.axis < len(shape) else None


def _leads_with_batch(module: ir.Operation) -> bool:
    """Whether each dynamic argument is a batch of token ids, sequences or images, rather than a matrix."""
    imports = walk(module, "stream.tensor.import")
    tensors = [ir.ShapedType(ir.TypeAttr(op.attributes["result_encoding"]).value) for op in imports]
    dynamic = [tensor for tensor in tensors if not tensor.has_static_shape]
    return bool(dynamic) and all(
        static_shape(tensor)[0] is None and tensor.rank >= (2 if _holds_ids(tensor) else 3)
        for tensor in dynamic
    )


def _holds_ids(tensor: ir.ShapedType) -> bool:
    return str(tensor.element_type) in ("i1", "i32", "i64")


def _assumed(value: ir.Value) -> ir.Value:
    """The size once the program has stated all that it assumes of it."""
    while kept := [op for op in users(value) if op.name in _KEEPING]:
        op = max(kept, key=lambda op: op.name == "util.assume.int")
        value = op.results[list(op.operands).index(value)]
    return value


def _pin(value: ir.Value, size: int) -> None:
    with ir.InsertionPoint(value.owner):
        number = ir.IntegerAttr.get(value.type, size)
        constant = ir.Operation.create("arith.constant", [value.type], attributes={"value": number})
    value.replace_all_uses_with(constant.results[0])
