"""Ops that only move elements: reshapes, slices, padding, gathers and scatters."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import Any

import numpy as np

from tuner.errors import NoReferenceError
from tuner.reference.arrays import numpy_type, packed, unpacked
from tuner.reference.scope import BlockScope
from tuner.reference.tensors import (
    Indices,
    Numbers,
    Tensor,
    chosen,
    evaluate,
    flat_index,
    stored,
    unspecified,
)
from tuner.values.graph import IrOp, IrValue

_DYNAMIC = -(1 << 63)


class IndexRangeError(NoReferenceError):
    """An index in the inputs names no element, so the result is undefined."""


def filled(static: Sequence[int | None] | None, dynamic: Iterator[Numbers]) -> tuple[int, ...]:
    """Takes the next of `dynamic` for each size that is not static."""
    return tuple(
        int(next(dynamic).values) if size is None or size == _DYNAMIC else size for size in static or ()
    )


def result_shape(op: IrOp, operands: Sequence[Any]) -> tuple[int, ...]:
    """For an op whose last operands are its result's dynamic sizes."""
    static = op.results[0].shape or ()
    return filled(static, iter(operands[len(operands) - static.count(None) :]))


def reshaped(source: Tensor, shape: Sequence[int]) -> Tensor:
    """Works on the smallest groups of dimensions that have the same size, which keeps their axes apart."""
    groups, old, new = [], 0, 0
    while old < len(source.shape):
        start, old = (old, new), old + 1
        while (have := prod(source.shape[:old])) != (want := prod(shape[:new])):
            old, new = (old + 1, new) if have < want else (old, new + 1)
        groups.append((source.shape[start[0] : old], slice(start[1], new)))

    def at(indices: Indices) -> Numbers:
        flat = [(flat_index(indices[own], shape[own]), sizes) for sizes, own in groups]
        return source.at(
            [index // prod(sizes[n + 1 :]) % size for index, sizes in flat for n, size in enumerate(sizes)]
        )

    return Tensor(tuple(shape), source.dtype, at)


def reinterpreted(source: Tensor, shape: Sequence[int], dtype: str) -> Tensor:
    if dtype == source.dtype:
        return source if tuple(shape) == source.shape else reshaped(source, shape)
    content = packed(evaluate(source).values.astype(numpy_type(source.dtype)), source.dtype)
    return stored(unpacked(content, shape, dtype), dtype)


class Window:
    """The offsets, sizes and strides of a slice. Its own type may leave out sizes of 1."""

    def __init__(self, op: IrOp, operands: Sequence[Any], own: IrValue) -> None:
        lists = [op.attributes[f"static_{name}"] for name in ("offsets", "sizes", "strides")]
        dynamic = iter(operands[len(operands) - sum(part.count(_DYNAMIC) for part in lists) :])
        self.offsets, self.sizes, self.strides = (filled(part, dynamic) for part in lists)
        self._kept: list[int] = []
        static = own.shape or ()
        for axis, size in enumerate(lists[1]):
            if size != 1 or static[len(self._kept) : len(self._kept) + 1] == (1,):
                self._kept.append(axis)

    def of(self, source: Tensor) -> Tensor:
        def at(indices: Indices) -> Numbers:
            own = dict(zip(self._kept, indices, strict=True))
            steps = enumerate(zip(self.offsets, self.strides, strict=True))
            return source.at([np.asarray(start + own.get(axis, 0) * step) for axis, (start, step) in steps])

        return Tensor(tuple(self.sizes[axis] for axis in self._kept), source.dtype, at)

    def inserted(self, source: Tensor, destination: Tensor) -> Tensor:
        return inserted(reshaped(source, self.sizes), destination, self.offsets, self.strides)


def inserted(source: Tensor, destination: Tensor, offsets: Sequence[int], strides: Sequence[int]) -> Tensor:
    def at(indices: Indices) -> Numbers:
        inside, own = np.True_, []
        for index, start, step, size in zip(indices, offsets, strides, source.shape, strict=True):
            position, between = np.divmod(index - start, step)
            inside = inside & (between == 0) & (position >= 0) & (position < size)
            own.append(np.clip(position, 0, size - 1))
        if not inside.any():
            return destination.at(indices)
        return source.at(own) if inside.all() else chosen(inside, source.at(own), destination.at(indices))

    return source if source.shape == destination.shape else Tensor(destination.shape, source.dtype, at)


def _collapse(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Tensor:
    groups = op.attributes["reassociation"]
    return reshaped(operands[0], [prod(operands[0].shape[axis] for axis in group) for group in groups])


def _reshape(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Tensor:
    return reinterpreted(operands[0], result_shape(op, operands), op.results[0].dtype)


def _pad(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Tensor:
    source, dynamic, body = operands[0], iter(operands[1:]), op.regions[0]
    low, high = (filled(op.attributes[name], dynamic) for name in ("static_low", "static_high"))

    def padding(indices: Indices) -> Numbers:
        known = dict(zip(body.arguments, map(Numbers, indices), strict=True))
        value: Numbers = scope.inner(known).results_of(body)[0]
        return value

    shape = tuple(map(sum, zip(low, source.shape, high, strict=True)))
    return inserted(source, Tensor(shape, source.dtype, padding), low, [1] * len(shape))


def _concatenate(op: IrOp, operands: Sequence[Tensor], scope: BlockScope) -> Tensor:
    axis, shape = op.attributes["dim"], list(operands[0].shape)
    shape[axis] = sum(part.shape[axis] for part in operands)
    result, offsets = unspecified(shape, operands[0].dtype), [0] * len(shape)
    for part in operands:
        result = inserted(part, result, tuple(offsets), [1] * len(shape))
        offsets[axis] += part.shape[axis]
    return result


def _from_elements(op: IrOp, operands: Sequence[Numbers], scope: BlockScope) -> Tensor:
    shape = filled(op.results[0].shape, iter(()))
    return stored(np.array([operand.values for operand in operands]).reshape(shape), op.results[0].dtype)


def _in_range(indices: Indices, shape: Sequence[int]) -> Indices:
    for index, size in zip(indices, shape, strict=True):
        if index.size and not 0 <= index.min() <= index.max() < size:
            raise IndexRangeError("on random inputs, an index is outside its tensor")
    return indices


def _extract(op: IrOp, operands: Sequence[Any], scope: BlockScope) -> Numbers:
    source: Tensor = operands[0]
    return source.at(_in_range([index.values for index in operands[1:]], source.shape))


def _looked_up(op: IrOp, table: Tensor, batch: Indices) -> list[np.ndarray]:
    """The leading indices that a gather or a scatter finds in its table."""
    order = op.attributes["dimension_map"]
    columns = [[np.asarray(column)] if len(table.shape) > len(batch) else [] for column in np.argsort(order)]
    return [table.at([*batch, *column]).values.astype(np.intp) for column in columns]


def _gather(op: IrOp, operands: Sequence[Tensor], scope: BlockScope) -> Tensor:
    if len(operands) != 3:
        raise NoReferenceError(f"the reference does not know {op.name} with a mask")
    source, table, output = operands
    batch = len(output.shape) - len(source.shape) + len(op.attributes["dimension_map"])

    def at(indices: Indices) -> Numbers:
        return source.at(_in_range([*_looked_up(op, table, indices[:batch]), *indices[batch:]], source.shape))

    return Tensor(output.shape, output.dtype, at)


def _scatter(op: IrOp, operands: Sequence[Tensor], scope: BlockScope) -> Tensor:
    if len(operands) != 3:
        raise NoReferenceError(f"the reference does not know {op.name} with a mask")
    (updates, table, original), body = operands, op.regions[0]
    batch = len(updates.shape) - len(original.shape) + len(op.attributes["dimension_map"])
    values, result = evaluate(updates).values, evaluate(original).values
    places = set()
    for position in np.ndindex(updates.shape[:batch]):
        found = _looked_up(op, table, [np.asarray(index) for index in position])
        place = tuple(int(index.item()) for index in _in_range(found, original.shape[: len(found)]))
        if place in places and op.attributes.get("unique_indices"):
            raise NoReferenceError("random inputs repeat an index that a scatter takes to be unique")
        places.add(place)
        known = dict(zip(body.arguments, (Numbers(values[position]), Numbers(result[place])), strict=True))
        result[place] = scope.inner(known).results_of(body)[0].values
    return stored(result, original.dtype)


OPS: dict[str, Callable[[IrOp, Sequence[Any], BlockScope], Any]] = {
    **dict.fromkeys(("tensor.collapse_shape", "memref.collapse_shape"), _collapse),
    **dict.fromkeys(("tensor.expand_shape", "memref.expand_shape", "flow.tensor.reshape"), _reshape),
    **dict.fromkeys(("iree_tensor_ext.bitcast", "flow.tensor.bitcast"), _reshape),
    # A layout changes where elements lie, which matters only once they are stored.
    "iree_encoding.set_encoding": lambda _, operands, __: operands[0],
    "tensor.bitcast": lambda op, operands, _: reinterpreted(
        operands[0], operands[0].shape, op.results[0].dtype
    ),
    "tensor.reshape": lambda _, operands, __: reshaped(operands[0], evaluate(operands[1]).values.tolist()),
    "tensor.empty": lambda op, operands, _: unspecified(
        filled(op.results[0].shape, iter(operands)), op.results[0].dtype
    ),
    "tensor.extract_slice": lambda op, operands, _: Window(op, operands, op.results[0]).of(operands[0]),
    "tensor.insert_slice": lambda op, operands, _: Window(op, operands, op.operands[0]).inserted(
        *operands[:2]
    ),
    "tensor.pad": _pad,
    "tensor.concat": _concatenate,
    "tensor.from_elements": _from_elements,
    "tensor.extract": _extract,
    "iree_linalg_ext.gather": _gather,
    "iree_linalg_ext.scatter": _scatter,
}
