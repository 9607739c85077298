"""Compares a whole program with and without a spec. It runs in a child process of its own."""

import statistics
from collections.abc import Sequence
from functools import partial

import numpy as np

from tuner.toolchain.runtime import Loaded, Session, View, dtype_of, session
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase
from tuner.workers.fixtures import DISTRIBUTIONS, telling_share, typed
from tuner.workers.timing import in_turns, seconds_of
from tuner.workloads.accuracy import allowed_error, mismatch
from tuner.workloads.arrays import random_array

_SAMPLE_SECONDS = 0.02


def compare(uri: str, case: EndToEndCase) -> EndToEnd:
    """The times are those of whole calls, summed over the entry points."""
    device = session(uri, serving=True)
    untuned, tuned = device.load(case.untuned), device.load(case.tuned)
    # Timing one module twice would report noise as a gain.
    same = case.tuned == case.untuned
    modules = [untuned] if same else [untuned, tuned]
    totals, notes = [0.0] * len(modules), ["the spec changes nothing in it"] if same else []
    for entry in case.entry_points:
        inputs, before = _telling_inputs(device, untuned, entry, case)
        if case.recipe is None and not telling_share(before):
            return EndToEnd(note=f"@{entry.name} gives only constants or NaN on random inputs")
        expected = case.recipe.outputs(inputs) if case.recipe else before
        # Memory is reused, so a kernel that skips a tile would inherit the right numbers.
        _outputs(device, untuned, entry, [np.flip(array) for array in inputs])
        if fault := _mismatch(_outputs(device, tuned, entry, inputs), expected, case.precision):
            return EndToEnd(
                outputs_match=False, note=f"with the spec, in the output of @{entry.name}, {fault}"
            )
        if fault := _mismatch(before, expected, case.precision):
            notes.append(f"the untuned program is wrong: {fault}")
        views = _upload(device, entry, inputs)
        samples = in_turns([partial(_call_us, module, entry, views) for module in modules])
        if not same and _overlap(*samples):
            notes.append(f"the times of @{entry.name} differ by less than their noise")
        totals = [total + statistics.median(own) for total, own in zip(totals, samples, strict=True)]
    return EndToEnd(totals[0], totals[-1], outputs_match=True, note="; ".join(notes))


def _telling_inputs(
    device: Session, untuned: Loaded, entry: EntryPoint, case: EndToEndCase
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    for scale, positive in DISTRIBUTIONS:
        generator = np.random.default_rng(case.seed)
        inputs = (
            case.recipe.inputs(case.seed)
            if case.recipe
            else [
                random_array(generator, a.shape, a.dtype, scale * _fan_in_scale(a), positive=positive)
                for a in entry.arguments
            ]
        )
        outputs = _outputs(device, untuned, entry, inputs)
        if case.recipe or telling_share(outputs) > 0.99:
            break
    return inputs, outputs


def _fan_in_scale(argument: Buffer) -> float:
    """Scales a matrix as training would, so that values do not grow from layer to layer."""
    return float(argument.shape[-1] ** -0.5) if len(argument.shape) == 2 else 1.0


def _upload(device: Session, entry: EntryPoint, inputs: Sequence[np.ndarray]) -> list[View]:
    return [device.upload(array, a.dtype, a.shape) for array, a in zip(inputs, entry.arguments, strict=True)]


def _outputs(
    device: Session, module: Loaded, entry: EntryPoint, inputs: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Uploads the inputs anew, because a program may update them in place."""
    views = module.call(entry.name, *_upload(device, entry, inputs))
    return [typed(device.download(view), Buffer(tuple(view.shape), dtype_of(view))) for view in views]


def _call_us(module: Loaded, entry: EntryPoint, views: Sequence[View]) -> float:
    seconds: list[float] = []
    while sum(seconds) < _SAMPLE_SECONDS:
        seconds.append(seconds_of(lambda: module.call(entry.name, *views)))
    return 1e6 * statistics.median(seconds)


def _overlap(first: Sequence[float], second: Sequence[float]) -> bool:
    """Whether the middle halves of two sets of samples share a time."""
    lows, highs = np.transpose([np.percentile(samples, (25, 75)) for samples in (first, second)])
    return bool(lows.max() <= highs.min())


def _mismatch(actual: Sequence[np.ndarray], expected: Sequence[np.ndarray], precision: str) -> str:
    for output, right in zip(actual, expected, strict=True):
        integers = np.issubdtype(right.dtype, np.integer)
        if fault := mismatch(output, right, None if integers else allowed_error(right, precision)):
            return fault
    return ""
