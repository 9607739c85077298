"""Finds what each op of a graph computes."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tuner.errors import NoReferenceError
from tuner.reference import attention, elementwise, layout
from tuner.reference.arrays import constant_array, float_limits, rounded
from tuner.reference.scope import BlockScope
from tuner.reference.structured import LoopNest, affine
from tuner.reference.sums import F32_TOLERANCE
from tuner.reference.tensors import Indices, Numbers, Tensor, evaluate, gathered, stored, uniform
from tuner.values.graph import Elements, IrOp

_Handler = Callable[[IrOp, Sequence[Any], BlockScope], Sequence[Any]]

# Their results are their first operands.
_TRANSPARENT = (
    *("util.assume.int", "util.optimization_barrier", "iree_tensor_ext.dispatch.workload.ordinal"),
    *("tensor.cast", "flow.tensor.tie_shape", "flow.tensor.transfer", "flow.tensor.clone"),
    *("hal.tensor.import", "hal.tensor.export", "hal.tensor.barrier", "hal.tensor.alias"),
    *("flow.dispatch.tie_shape", "memref.assume_alignment", "memref.cast", "amdgpu.fat_raw_buffer_cast"),
)
_NO_NUMBERS = ("util.null", "hal.devices.get", "hal.fence.create", "hal.fence.await", "hal.fence.signal")


def execute(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    if op.name in elementwise.NAMES:
        return [_elementwise(op, operands, scope)]
    if op.name in layout.OPS:
        return [layout.OPS[op.name](op, operands, scope)]
    if op.name in _HANDLERS:
        return _HANDLERS[op.name](op, operands, scope)
    if op.name.startswith("linalg.") and op.regions and "indexing_maps" in op.attributes:
        return LoopNest(op, operands, scope).results()
    raise NoReferenceError(f"the reference does not know the op {op.name}")


def _elementwise(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Numbers | Tensor:
    def at(indices: Indices) -> Numbers:
        numbers = [operand.at(indices) if isinstance(operand, Tensor) else operand for operand in operands]
        return elementwise.apply(op, numbers, tracking=scope.tracking)

    tensor = next((operand for operand in operands if isinstance(operand, Tensor)), None)
    return Tensor(tensor.shape, op.results[0].dtype, at) if tensor else at(())


def _constant(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    value, result = op.attributes.get("value"), op.results[0]
    if isinstance(value, int | float):
        return [Numbers(rounded(value, result.dtype))]
    if not isinstance(value, Elements):
        raise NoReferenceError(f"the reference cannot read the value of a {op.name}")
    return [stored(constant_array(value, layout.filled(result.shape, iter(())), result.dtype), result.dtype)]


def _size(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    axis = op.attributes["index"] if "index" in op.attributes else int(operands[1].values)
    return [Numbers(np.array(operands[0].shape[axis]))]


def _affine(op: IrOp, operands: Sequence[Numbers], scope: BlockScope) -> Sequence[Any]:
    count = op.attributes["map"].dimensions
    variables = {f"d{n}" if n < count else f"s{n - count}": own.values for n, own in enumerate(operands)}
    results = np.broadcast_arrays(*(affine(result, variables) for result in op.attributes["map"].results))
    return [Numbers(np.asarray((np.max if op.name == "affine.max" else np.min)(results, axis=0)))]


def _attention(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    """The online form leaves the division by the sum to its user. If the maximum is unused, the sum is 1."""
    own = attention.Attention(op, operands, scope)
    if len(op.results) == 1:
        return [own.result()]
    if op.attributes["hands_on_maximum"]:
        return own.parts()
    top, total = operands[-2:]
    return [own.result(), top, uniform(total.shape, total.dtype, Numbers(rounded(1, total.dtype)))]


def _softmax(op: IrOp, operands: Sequence[Tensor], scope: BlockScope) -> Sequence[Any]:
    scores, axis, dtype = evaluate(operands[0]), op.attributes["dimension"], operands[0].dtype
    weights = np.exp(scores.values - scores.values.max(axis, keepdims=True))
    shares = rounded(weights / weights.sum(axis, keepdims=True), dtype)
    limits = float_limits(dtype)
    errors = (shares + float(limits.tiny)) * (2 * scores.bounds.max() + F32_TOLERANCE + 4 * float(limits.eps))

    def at(indices: Indices) -> Numbers:
        return Numbers(gathered(shares, indices), gathered(errors, indices) if scope.tracking else None)

    return [Tensor(shares.shape, dtype, at)]


def _scan(op: IrOp, operands: Sequence[Tensor], scope: BlockScope) -> Sequence[Any]:
    if len(operands) != 3 or not op.attributes["inclusive"]:
        raise NoReferenceError(f"the reference knows only an inclusive {op.name} of one tensor")
    axis, body, given = op.attributes["dimension"], op.regions[0], evaluate(operands[0]).values
    running = np.moveaxis(given, axis, 0)
    for step in range(1, len(running)):
        known = dict(zip(body.arguments, map(Numbers, running[step - 1 : step + 1]), strict=True))
        running[step] = scope.inner(known).results_of(body)[0].values
    return [stored(given, operands[1].dtype), stored(running[-1, ...], operands[2].dtype)]


def _call(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    if not op.regions:
        raise NoReferenceError(f"the reference cannot call @{op.attributes['callee']}")
    return scope.inner(dict(zip(op.regions[0].arguments, operands, strict=True))).results_of(op.regions[0])


def _loop(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    carried, body = operands[3:], op.regions[0]
    for step in np.arange(*(bound.values for bound in operands[:3])):
        known = zip(body.arguments, (Numbers(rounded(step, body.arguments[0].dtype)), *carried), strict=True)
        carried = scope.inner(dict(known)).results_of(body)
    return carried


def _parallel_loop(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
    body, dynamic = op.regions[0], iter(operands)
    bounds = [
        layout.filled(op.attributes[f"static{name}"], dynamic)
        for name in ("LowerBound", "UpperBound", "Step")
    ]
    shared = dict(zip(body.arguments[len(bounds[0]) :], dynamic, strict=True))
    results = dict(shared)
    for steps in itertools.product(*map(np.arange, *bounds)):
        inner = scope.inner(shared | dict(zip(body.arguments, map(Numbers, steps), strict=False)))
        inner.results_of(body)
        for insert in body.ops[-1].regions[0].ops:
            values, (source, destination, *_) = (
                [inner.values[own] for own in insert.operands],
                insert.operands,
            )
            results[destination] = layout.Window(insert, values, source).inserted(
                values[0], results[destination]
            )
    return list(results.values())


def _branch(op: IrOp, operands: Sequence[Numbers], scope: BlockScope) -> Sequence[Any]:
    if operands[0].values.size != 1:
        raise NoReferenceError(f"the reference does not know {op.name} inside a structured op")
    taken = op.regions[0 if operands[0].values else 1 :][:1]
    return scope.inner({}).results_of(taken[0]) if taken else []


_HANDLERS: dict[str, _Handler] = {
    **dict.fromkeys(_TRANSPARENT, lambda op, operands, _: operands[: len(op.results)]),
    **dict.fromkeys((*_NO_NUMBERS, "cf.assert"), lambda op, *_: [None] * len(op.results)),
    **dict.fromkeys(("arith.constant", "util.global.load", "flow.tensor.constant"), _constant),
    **dict.fromkeys(("tensor.dim", "hal.buffer_view.dim"), _size),
    **dict.fromkeys(("affine.apply", "affine.min", "affine.max"), _affine),
    **dict.fromkeys(
        ("linalg.index", "iree_linalg_ext.index"),
        lambda op, _, scope: [Numbers(np.asarray(scope.loops[f"d{op.attributes['dim']}"]))],
    ),
    **dict.fromkeys(attention.NAMES, _attention),
    "linalg.softmax": _softmax,
    "iree_linalg_ext.scan": _scan,
    "util.call": _call,
    "scf.for": _loop,
    "scf.forall": _parallel_loop,
    "scf.if": _branch,
}
