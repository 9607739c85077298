"""The sets of inputs on which a dispatch is checked. The first is typical, and is the one that is timed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod

import numpy as np

from tuner.reference import attention
from tuner.reference.arrays import float_limits, is_narrow_float
from tuner.reference.attention_sets import Visibility, attention_sets
from tuner.reference.calibration import calibrated, with_index_limits
from tuner.reference.dataflow import Dataflow
from tuner.reference.dispatches import root_of
from tuner.reference.patterns import Inputs, Patterns, arrays_of, random_input
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import bits, is_float
from tuner.values.graph import IrOp


def plain_inputs(dispatch: Dispatch, seed: int) -> Inputs:
    """For a dispatch that the reference cannot follow. Wide integers might be indices, so they are 0 or 1."""
    patterns = _patterns(dispatch, np.random.default_rng(seed))
    return {
        at: replace(own, limit=2 if bits(own.buffer.dtype) > 8 else own.limit).array()
        for at, own in patterns.items()
    }


def input_sets(dispatch: Dispatch, seed: int, mask: Visibility | None = None) -> list[Inputs]:
    """By binding. `mask` is the one to time attention with. Raises NoReferenceError if none shows a fault."""
    generator, flow, root = np.random.default_rng(seed), Dataflow(dispatch.graph), root_of(dispatch.graph)
    patterns = _patterns(dispatch, generator)
    indices = {
        at: sizes
        for at, sizes in flow.lookups().items()
        if at in patterns and not is_float(dispatch.buffers[at].dtype)
    }
    patterns = with_index_limits(dispatch, patterns, indices)
    if root is None:
        return [arrays_of(patterns)]
    if root.name in attention.NAMES:
        return list(attention_sets(dispatch, flow, root, patterns, generator, mask))
    patterns = calibrated(dispatch, patterns, flow.inputs_behind(root.operands))
    typical = arrays_of(patterns)
    return [typical, *({**typical, **own} for own in _small_integers(dispatch, flow, root, generator))]


def _patterns(dispatch: Dispatch, generator: np.random.Generator) -> Patterns:
    return {at: random_input(b, generator) for at, b in enumerate(dispatch.buffers) if b.access != "write"}


def _small_integers(
    dispatch: Dispatch, flow: Dataflow, root: IrOp, generator: np.random.Generator
) -> Iterator[Mapping[int, np.ndarray]]:
    """A narrow accumulator needs a wide tolerance, except for sums so small that it holds them exactly."""
    dtype, problem = root.results[0].dtype, dispatch.problem
    found = [flow.whole_buffer(dispatch, root, operand) for operand in range(len(root.operands))]
    if not (is_narrow_float(dtype) and problem and all(found[:2])):
        return
    bindings = [operand[0] for operand in found if operand]
    terms = prod(loop.size for n, loop in enumerate(problem.loops) if f"d{n}" not in problem.output.indices)
    sparse = max(bindings[:2], key=lambda at: dispatch.buffers[at].byte_size)
    density = 1 / float(float_limits(dtype).eps) / 2 / terms

    def signs(at: int) -> np.ndarray:
        pattern = random_input(dispatch.buffers[at], generator)
        kept = generator.random(len(pattern.noise)) < (density if at == sparse else 1)
        return replace(pattern, noise=np.sign(pattern.noise) * kept).array()

    yield {at: signs(at) for at in bindings}
