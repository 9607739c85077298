"""Small questions about operations and values."""

from collections.abc import Iterator

from iree.compiler import ir


def walk(op: ir.Operation, *names: str) -> list[ir.Operation]:
    """The ops under `op` with one of these names, in program order."""
    found = []

    def visit(nested: ir.Operation) -> ir.WalkResult:
        if not names or nested.name in names:
            found.append(nested)
        return ir.WalkResult.ADVANCE

    op.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found


def ancestors(op: ir.Operation) -> Iterator[ir.Operation]:
    while (op := op.parent) is not None:
        yield op


def producer(value: ir.Value) -> ir.Operation | None:
    """The op that defines `value`, or None for a block argument."""
    return None if isinstance(value.owner, ir.Block) else value.owner.operation


def users(value: ir.Value) -> list[ir.Operation]:
    return [use.owner.operation for use in value.uses]


def symbol(op: ir.Operation) -> str:
    return str(ir.StringAttr(op.attributes["sym_name"]).value)


def callee(call: ir.Operation) -> str:
    return str(ir.FlatSymbolRefAttr(call.attributes["callee"]).value)


def operand_groups(op: ir.Operation) -> list[list[ir.Value]]:
    operands = iter(op.operands)
    return [[next(operands) for _ in range(size)] for size in op.attributes["operandSegmentSizes"]]


def static_shape(shaped: ir.Type) -> tuple[int | None, ...]:
    return tuple(None if size < 0 else size for size in ir.ShapedType(shaped).shape)


def text(op: ir.Operation) -> str:
    return str(op.get_asm(use_local_scope=True))


def made_by(value: ir.Value, name: str) -> ir.Operation | None:
    """The op that defines `value`, if it has this name."""
    op = producer(value)
    return op if op is not None and op.name == name else None


def body_of(op: ir.Operation) -> ir.Block:
    return op.regions[0].blocks[0]


def terminator(block: ir.Block) -> ir.Operation:
    return block.operations[len(block.operations) - 1].operation


def yielded(op: ir.Operation) -> ir.Value:
    """The first value that the op's body yields."""
    return terminator(body_of(op)).operands[0]


def named_attributes(op: ir.Operation) -> list[ir.NamedAttribute]:
    return [op.attributes[index] for index in range(len(op.attributes))]


def indexing_maps(op: ir.Operation) -> list[ir.AffineMap]:
    return [attribute.value for attribute in op.attributes["indexing_maps"]]


def loop_positions(generic: ir.Operation) -> list[list[int] | None]:
    """For each operand, the loop of each of its axes. None unless its map is a projected permutation."""
    return [
        [int(str(result)[1:]) for result in indexing.results] if indexing.is_projected_permutation else None
        for indexing in indexing_maps(generic)
    ]


def is_constant(value: ir.Value, number: float, dtype: str) -> bool:
    """Zero is not minus zero here, as in a matcher's comparison of attributes."""
    constant, type_ = made_by(value, "arith.constant"), ir.Type.parse(dtype)
    kind = ir.FloatAttr if isinstance(type_, ir.FloatType) else ir.IntegerAttr
    return constant is not None and constant.attributes["value"] == kind.get(type_, number)
