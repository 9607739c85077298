"""What a dispatch should leave in its buffers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from tuner.reference import attention, interpreter, layout
from tuner.reference.arrays import rounded
from tuner.reference.dataflow import LOADS, SUBSPAN
from tuner.reference.packing import tiled
from tuner.reference.scope import BlockScope
from tuner.reference.tensors import Indices, Numbers, Tensor, unspecified
from tuner.values.dispatch import Dispatch
from tuner.values.graph import IrBlock, IrOp, IrValue
from tuner.values.problem import STORES

# The first and the last indices of an axis are always in a sample, since tiles go wrong at the edges.
_EDGE_SHARE = 4


@dataclass(frozen=True)
class Output:
    """`written` is how many of its elements the dispatch writes."""

    tensor: Tensor
    written: int


def root_of(graph: IrBlock) -> IrOp | None:
    """The attention, or else the first op that reduces."""
    ops = [op for op in graph.walk() if "indexing_maps" in op.attributes]
    maps = {op: op.attributes["indexing_maps"][-1] for op in ops}
    reducing = (op for op in ops if len(maps[op].results) < maps[op].dimensions)
    return next((op for op in ops if op.name in attention.NAMES), None) or next(reducing, None)


def outputs_of(
    dispatch: Dispatch, inputs: Mapping[int, Tensor], altered: Callable[[Tensor], Tensor] | None = None
) -> dict[int, Output]:
    """By binding. `altered` changes the root op's result, as a wrong kernel would."""
    return _interpreted(dispatch, inputs, altered)[0]


def scalar_in(dispatch: Dispatch, value: IrValue) -> float:
    """One that the dispatch computes from its constants."""
    return float(_interpreted(dispatch, {}, None)[1].values[value].values)


def _interpreted(
    dispatch: Dispatch, inputs: Mapping[int, Tensor], altered: Callable[[Tensor], Tensor] | None
) -> tuple[dict[int, Output], BlockScope]:
    root, buffers = root_of(dispatch.graph), dispatch.buffers
    blank = {at: unspecified(buffer.shape, buffer.dtype) for at, buffer in enumerate(buffers)}
    contents, written = {**blank, **inputs}, dict.fromkeys(blank, 0)
    bindings: dict[IrValue, int] = {}

    def execute(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Sequence[Any]:
        if op.name == "hal.interface.constant.load":
            constant = dispatch.launch.constants[op.attributes["ordinal"]]
            return [Numbers(rounded(constant, op.results[0].dtype))]
        if op.name == SUBSPAN:
            result, at = op.results[0], op.attributes["binding"]
            bindings[result] = at
            if buffers[at].packing:
                return [unspecified(layout.result_shape(op, operands), result.dtype)]
            return [layout.reinterpreted(contents[at], layout.result_shape(op, operands), result.dtype)]
        if op.name in LOADS:
            whole = "static_sizes" not in op.attributes
            return [operands[0] if whole else layout.Window(op, operands, op.results[0]).of(operands[0])]
        if op.name in STORES:
            (value, view, *_), at = operands, bindings[op.operands[1]]
            written[at] += prod(value.shape)
            if packing := buffers[at].packing:
                value = tiled(layout.Window(op, operands, op.operands[0]).inserted(value, view), packing)
            elif "static_sizes" in op.attributes:
                before = layout.reinterpreted(contents[at], view.shape, view.dtype)
                value = layout.Window(op, operands, op.operands[0]).inserted(value, before)
            contents[at] = layout.reinterpreted(value, buffers[at].shape, buffers[at].dtype)
            return []
        results = list(interpreter.execute(op, operands, scope))
        if op.operands and op.operands[0] in bindings:
            bindings.update(dict.fromkeys(op.results, bindings[op.operands[0]]))
        return [altered(results[0]), *results[1:]] if altered and op is root else results

    outermost = BlockScope(execute, tracking=True)
    with np.errstate(all="ignore"):
        outermost.results_of(dispatch.graph)
    outputs = {at: Output(contents[at], written[at]) for at, b in enumerate(buffers) if b.access != "read"}
    return outputs, outermost


def sample_of(shape: Sequence[int], most: int) -> Indices:
    """Indices along each axis, whose combinations are at most `most` elements."""
    counts, generator = list(shape), np.random.default_rng(0)
    while prod(counts) > most:
        counts[counts.index(max(counts))] = -(-max(counts) // 2)
    axes = []
    for size, count in zip(shape, counts, strict=True):
        edge = min(-(-count // _EDGE_SHARE), count // 2)
        middle = edge + np.sort(generator.choice(size - 2 * edge, count - 2 * edge, replace=False))
        axes.append(np.concatenate([np.arange(edge), middle, np.arange(size - edge, size)]))
    return axes
