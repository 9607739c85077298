"""The sets of inputs for attention: a typical one, then some with huge scores and with other masks."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from math import log2, prod

import numpy as np

from tuner.reference import attention_arrays as arrays
from tuner.reference.attention import MASK, SCALE, roles_of
from tuner.reference.calibration import calibrated
from tuner.reference.dataflow import Dataflow
from tuner.reference.dispatches import scalar_in
from tuner.reference.patterns import Inputs, Patterns, RandomInput, arrays_of
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import is_float
from tuner.values.graph import IrOp

# Which keys each query of one head sees, given their number.
Visibility = Callable[[int], np.ndarray]

# Sharper than a unit normal, so that a few keys carry each query and the loss of one shows.
QUERY_SCALE = 1.5
_LOUD_EXPONENT = 3


def attention_sets(
    dispatch: Dispatch,
    flow: Dataflow,
    root: IrOp,
    patterns: Patterns,
    generator: np.random.Generator,
    mask: Visibility | None,
) -> Iterator[Inputs]:
    roles = roles_of(root)
    query = flow.whole_buffer(dispatch, root, 0)
    patterns = {**patterns, **_louder(patterns, query[:1] if query else (), log2(QUERY_SCALE))}
    masks: list[Inputs] = [{}, {}]
    if masked := roles.masked and flow.whole_buffer(dispatch, root, MASK, roles.keys):
        at, along_keys = masked
        buffer = dispatch.buffers[at]
        keys = prod(buffer.shape[axis] for axis in along_keys)
        if mask:
            timed = arrays.mask_of(mask(keys), buffer, along_keys)
        else:
            timed = arrays.speckled_mask(buffer, along_keys, generator)
        masks = [
            {at: own}
            for own in (timed, arrays.open_mask(buffer), arrays.tiled_mask(buffer, along_keys, generator))
        ]
        # While the other inputs are calibrated, it hides no key.
        patterns[at] = RandomInput(buffer, np.ones(1, np.float32), limit=2)
    patterns = calibrated(dispatch, patterns, flow.inputs_behind(root.operands))
    typical = arrays_of({at: own for at, own in patterns.items() if at not in masks[0]})
    yield typical | masks[0]
    for huge in _huge_scores(dispatch, flow, root, patterns, generator):
        yield from (typical | huge | own for own in masks[1:])


def _huge_scores(
    dispatch: Dispatch, flow: Dataflow, root: IrOp, patterns: Patterns, generator: np.random.Generator
) -> Iterator[Inputs]:
    """Queries and keys that the dispatch computes for itself can only be made louder."""
    query, key = (flow.whole_buffer(dispatch, root, operand, roles_of(root).head) for operand in (0, 1))
    if query and key and query[0] != key[0]:
        queries, keys = dispatch.buffers[query[0]], dispatch.buffers[key[0]]
        scale = scalar_in(dispatch, root.operands[SCALE])
        if size := is_float(keys.dtype) and arrays.magnitude(scale, keys.dtype):
            signs = arrays.keys(keys, key[1], size, generator)
            rows = prod(length for axis, length in enumerate(queries.shape) if axis not in query[1])
            for turn in range(0, arrays.KINDS_OF_QUERY, rows):
                yield {query[0]: arrays.queries(queries, query[1], size, turn, generator), key[0]: signs}
            return
    yield arrays_of(_louder(patterns, flow.inputs_behind(root.operands[:2]), _LOUD_EXPONENT))


def _louder(patterns: Patterns, bindings: Collection[int], exponent: float) -> Patterns:
    return {
        at: replace(own, exponent=own.exponent + exponent)
        for at, own in patterns.items()
        if at in bindings and is_float(own.buffer.dtype)
    }
