"""Reads what IREE has fused around a contraction or a convolution.

`templates/specs/match_product_kernel.mlir.j2` demands the same of a dispatch.
"""

from collections.abc import Iterator, Sequence

from iree.compiler import ir

from tuner.toolchain.ir.fusions.consumers import (
    BROADCAST,
    GENERIC,
    LOAD,
    STORE,
    chain_obstacles,
    scalar_ops,
    user_obstacles,
)
from tuner.toolchain.ir.traversal import body_of, is_constant, made_by, producer, users, walk
from tuner.values.dtypes import product_ops
from tuner.values.fusion import Fusion
from tuner.values.problem import Problem

_CONSUMER_OPERANDS = (GENERIC, LOAD, "arith.constant", "tensor.empty")


def contraction_fusion(function: ir.Operation, op: ir.Operation, problem: Problem) -> Fusion:
    return _fusion(function, op, problem, None)


def convolution_fusion(function: ir.Operation, op: ir.Operation, problem: Problem) -> Fusion:
    return _fusion(function, op, problem, made_by(op.operands[0], "tensor.pad"))


def _fusion(function: ir.Operation, op: ir.Operation, problem: Problem, pad: ir.Operation | None) -> Fusion:
    generics = [generic for generic in walk(function, GENERIC) if generic != op]
    stores = walk(function, STORE)
    padded = _padding(pad) if pad else Fusion()
    obstacles = (
        *_producers(function, op, problem, pad),
        padded.obstacle,
        *_body(op, problem),
        *_consumers(function, op, generics),
    )
    return Fusion(
        obstacle=next(filter(None, obstacles), ""),
        padding=padded.padding,
        stored_dtype=str(stores[0].operands[0].type.element_type) if len(stores) == 1 else "",
        consumer_ops=scalar_ops(generics),
    )


def _producers(
    function: ir.Operation, op: ir.Operation, problem: Problem, pad: ir.Operation | None
) -> Iterator[str]:
    if op.parent != function:
        yield f"the op is inside an {op.parent.name}, as when IREE splits its reduction"
    for name, source in zip(problem.op.operands, ((pad or op).operands[0], op.operands[1]), strict=True):
        if not made_by(source, LOAD):
            yield f"the {name} has a fused producer, and does not come straight from memory"
    fill = made_by(op.operands[2], "linalg.fill")
    if fill is None or not is_constant(fill.operands[0], 0, problem.output.dtype):
        yield "the sums do not start from a fill with zero"


def _padding(pad: ir.Operation) -> Fusion:
    before, after = (list(pad.attributes[side]) for side in ("static_low", "static_high"))
    # A dynamic amount is stored as a negative number.
    if min(before + after) < 0:
        return Fusion("the padding of the image is dynamic or negative")
    value = walk(pad, "tensor.yield")[-1].operands[0]
    if not is_constant(value, 0, str(value.type)):
        return Fusion("the image is padded with something other than a constant zero")
    return Fusion(padding=tuple(zip(before, after, strict=True)))


def _body(op: ir.Operation, problem: Problem) -> Iterator[str]:
    """IREE's own tests for a contraction and a convolution let other bodies pass."""
    widen, multiply, add = product_ops(problem.output.dtype)
    block = body_of(op)
    *steps, end = (step.operation for step in block.operations)
    for step in steps:
        if step.name not in (widen, multiply, add):
            yield f"the op's body has {step.name}, and is not a plain sum of products"

    def unwidened(value: ir.Value) -> ir.Value:
        widening = made_by(value, widen)
        return unwidened(widening.operands[0]) if widening else value

    lhs, rhs, before = block.arguments
    total = made_by(end.operands[0], add)
    terms = [term for term in total.operands if term != before] if total else []
    product = made_by(unwidened(terms[0]), multiply) if len(terms) == 1 else None
    if not product or [unwidened(factor) for factor in product.operands] not in ([lhs, rhs], [rhs, lhs]):
        yield "the op's body is not a plain sum of products"
    elif product.results[0].type != before.type:
        yield f"the op rounds each product to {product.results[0].type}"


def _consumers(function: ir.Operation, op: ir.Operation, generics: Sequence[ir.Operation]) -> Iterator[str]:
    yield from chain_obstacles(function, generics)
    yield from user_obstacles(op)
    if len(users(op.results[0])) != 1:
        yield "the op's result has several uses"
    for generic in generics:
        if len(generic.attributes["iterator_types"]) > op.results[0].type.rank:
            yield BROADCAST
        for source in map(producer, generic.operands):
            if source and source != op and source.name not in _CONSUMER_OPERANDS:
                yield f"a fused op reads the result of {source.name}, and not a tensor in memory"
