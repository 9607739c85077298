"""Sets the range of each random input, so that a wrong root op shows in what the dispatch writes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tuner.errors import NoReferenceError
from tuner.reference.accuracy import within
from tuner.reference.arrays import rounded
from tuner.reference.dispatches import outputs_of, sample_of
from tuner.reference.layout import IndexRangeError
from tuner.reference.patterns import Patterns
from tuner.reference.tensors import Indices, Numbers, Tensor, evaluate, uniform
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import bits

_SAMPLE = 256
# A ReLU alone hides half of all faults.
_ENOUGH = 0.4
_EXPONENTS = (-3, -6, -9, -12, -16, -20, 3, 6, 9, 12, 16)
_SWEEPS = 3


def with_index_limits(
    dispatch: Dispatch, patterns: Patterns, indices: Mapping[int, Sequence[int | None]]
) -> Patterns:
    """Finds the largest value of each index, within its axes, at which every lookup stays in range."""
    highest = dict.fromkeys(indices, 0)

    def is_safe(values: Mapping[int, int]) -> bool:
        tensors = {at: pattern.tensor() for at, pattern in patterns.items()}
        for at, value in values.items():
            tensors[at] = uniform(
                tensors[at].shape, tensors[at].dtype, Numbers(rounded(value, tensors[at].dtype))
            )
        try:
            _sampled(dispatch, tensors)
        except IndexRangeError:
            return False
        return True

    longest = max(size for buffer in dispatch.buffers for size in (1, *buffer.shape))
    for at, sizes in indices.items():
        unsafe = min(*filter(None, sizes), longest, 1 << bits(patterns[at].buffer.dtype) - 1)
        while unsafe - highest[at] > 1:
            middle = (unsafe + highest[at]) // 2
            highest[at], unsafe = (
                (middle, unsafe) if is_safe({**highest, at: middle}) else (highest[at], middle)
            )
    return {at: replace(own, limit=highest[at] + 1) if at in highest else own for at, own in patterns.items()}


def calibrated(dispatch: Dispatch, patterns: Patterns, roots: Collection[int]) -> Patterns:
    """A scale may saturate a result, and a root make it NaN. `roots` are the inputs of the root op."""
    best = _detected_share(dispatch, patterns)
    for _ in range(_SWEEPS):
        start = patterns
        for candidate in _neighbours(start, roots) if best < _ENOUGH else ():
            if (share := _detected_share(dispatch, candidate)) > 1.2 * best:
                best, patterns = share, candidate
            if best >= 2 * _ENOUGH:
                break
        if patterns is start:
            break
    if not best:
        raise NoReferenceError(
            "no random inputs were found on which a fault in its main op would show in its result"
        )
    return patterns


def _neighbours(patterns: Patterns, roots: Collection[int]) -> Iterator[Patterns]:
    free = [at for at, pattern in patterns.items() if pattern.limit is None]
    sides, own = [at for at in free if at not in roots], [at for at in free if at in roots]
    for group in filter(None, dict.fromkeys([*((at,) for at in sides), tuple(sides), tuple(own)])):
        yield {**patterns, **{at: replace(patterns[at], positive=True) for at in group}}
        for step in _EXPONENTS:
            yield {
                **patterns,
                **{at: replace(patterns[at], exponent=patterns[at].exponent + step) for at in group},
            }


def _detected_share(dispatch: Dispatch, patterns: Patterns) -> float:
    """The share of the outputs that show a planted fault. An output that cannot show it is left out."""
    tensors = {at: pattern.tensor() for at, pattern in patterns.items()}
    shares = [
        float(np.mean(~within(wrong.values, right) & np.isfinite(right.values)))
        for right, wrong in zip(
            _sampled(dispatch, tensors), _sampled(dispatch, tensors, faulty=True), strict=True
        )
        if right.values.size
    ]
    return float(np.mean(shares)) if shares else 0.0


def _sampled(dispatch: Dispatch, tensors: Mapping[int, Tensor], *, faulty: bool = False) -> list[Numbers]:
    outputs = list(outputs_of(dispatch, tensors, _doubled_and_shifted if faulty else None).values())
    if dispatch.problem and dispatch.problem.fusion.partial:
        # The planted fault leaves the maxima and the sums of split attention as they are.
        outputs = [max(outputs, key=lambda output: output.written)]
    return [evaluate(output.tensor, sample_of(output.tensor.shape, _SAMPLE)) for output in outputs]


def _doubled_and_shifted(result: Tensor) -> Tensor:
    def at(indices: Indices) -> Numbers:
        values = result.at(indices).values
        return Numbers(rounded(2.0 * values + 0.25 * np.abs(values).mean(), result.dtype))

    return replace(result, at=at)
