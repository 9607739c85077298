"""Compares a whole program with and without a spec. It runs in a child process of its own."""

import contextlib
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tuner.files.locking import locked
from tuner.reference.arrays import packed, unpacked
from tuner.reference.programs import plain_mismatch
from tuner.toolchain.runtime import Loaded, Session, View, dtype_of, session
from tuner.values.dispatch import EntryPoint
from tuner.values.numbers import figure
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase
from tuner.workers.fixtures import telling_share
from tuner.workers.model_data import ModelData
from tuner.workers.timing import in_turns, seconds_of
from tuner.workloads.inputs import spelled

_SAMPLE_SECONDS = 0.02


@dataclass(frozen=True)
class _Judge:
    """`mismatch` says how outputs for `inputs` are wrong. With a `doubt`, it knows only the untuned ones."""

    inputs: Sequence[np.ndarray]
    mismatch: Callable[[Sequence[np.ndarray]], str]
    doubt: str = ""
    quick_mismatch: Callable[[Sequence[np.ndarray]], str] | None = None


def compare(uri: str, case: EndToEndCase, device_lock: Path) -> EndToEnd:
    """The times are those of whole calls, summed over the entry points and the lengths.

    Several programs may be loaded and checked at once. Each has the device to itself while it is timed.
    """
    with contextlib.ExitStack() as sharing:
        sharing.enter_context(locked(device_lock, shared=True))

        def alone(samplers: Sequence[Callable[[], float]]) -> list[tuple[float, ...]]:
            sharing.close()
            with locked(device_lock):
                samples = in_turns(samplers)
            sharing.enter_context(locked(device_lock, shared=True))
            return samples

        return _compare(uri, case, alone)


def _compare(
    uri: str, case: EndToEndCase, timed: Callable[[Sequence[Callable[[], float]]], list[tuple[float, ...]]]
) -> EndToEnd:
    device, data = session(uri, serving=True, devices=case.devices), ModelData(case)
    # Timing one module twice would report noise as a gain.
    modules = [device.load(own, data.weights) for own in dict.fromkeys((case.untuned, case.tuned)) if own]
    first, tuned = modules[0], modules[-1]
    notes = ["the spec changes nothing in it"] if case.tuned == case.untuned else []
    if case.parameters and not case.parameter_files:
        notes.append("its weights were made up, since no --parameters were given")
    if case.devices > 1:
        notes.append(f"one device stood in for all {case.devices} that the model uses")
    totals, default_fault, confirmed = [0.0] * len(modules), "", True
    calls = Counter(entry.name for entry in case.entry_points)
    if len(calls) < len(case.entry_points):
        notes.append("the times are sums over the lengths")
    for entry in case.entry_points:
        name = _name(entry, sized=calls[entry.name] > 1)
        judge = _judge(partial(_outputs, device, first, entry), entry, case, data)
        if judge is None:
            return EndToEnd(
                note=f"{name} gives only constants or NaN on {'these' if case.inputs else 'random'} inputs"
            )
        where = f"in the output of {name}"
        untuned_outputs = _outputs(device, first, entry, judge.inputs) if case.untuned else []
        # Memory is reused, so a kernel that skips a tile would inherit the right numbers.
        _outputs(device, first, entry, [np.flip(array) for array in judge.inputs])
        fault = judge.mismatch(_outputs(device, tuned, entry, judge.inputs))
        of_default = (case.hurried and judge.quick_mismatch) or judge.mismatch
        if case.untuned and not default_fault and (wrong := of_default(untuned_outputs)):
            default_fault = f"{where}, {wrong}"
        if fault and judge.doubt and case.untuned and case.wrong_default:
            confirmed = False
            notes.append(
                f"{name} was not checked: {judge.doubt}; it differs from its untuned build,"
                f" but IREE's default is wrong for {case.wrong_default}"
            )
        elif fault:
            proviso = ", if the untuned build is right" if case.untuned else ", from one call to the next"
            note = f"with the spec, {where}, {fault}" + proviso * bool(judge.doubt)
            if default_fault:
                note += "; it is wrong without the spec too, so suspect the dispatches that have no entry"
            return EndToEnd(outputs_match=False, note=note, default_fault=default_fault)
        elif judge.doubt:
            confirmed = False
            agrees = " agrees with its untuned build, but" if case.untuned else ""
            notes.append(f"{name}{agrees} was not checked: {judge.doubt}")
        views = _upload(device, entry, judge.inputs)
        samples = timed([partial(_call_us, module, entry, views) for module in modules])
        times = [statistics.median(own) for own in samples]
        if calls[entry.name] > 1:
            before = f"{figure(times[0])} µs untuned and " if len(times) > 1 else ""
            notes.append(f"{name} takes {before}{figure(times[-1])} µs tuned")
        if len(samples) > 1 and _overlap(*samples):
            notes.append(f"the tuned and untuned times of {name} differ by less than the timing noise")
        totals = [total + us for total, us in zip(totals, times, strict=True)]
    default_us = totals[0] if case.untuned else None
    return EndToEnd(default_us, totals[-1], confirmed or None, "; ".join(notes), default_fault=default_fault)


def _name(entry: EntryPoint, *, sized: bool) -> str:
    shapes = dict.fromkeys(spelled(argument.shape, argument.dtype) for argument in entry.arguments)
    return f"@{entry.name} on {', '.join(list(shapes)[:2])}" if sized else f"@{entry.name}"


def _judge(
    run: Callable[[Sequence[np.ndarray]], list[np.ndarray]],
    entry: EntryPoint,
    case: EndToEndCase,
    data: ModelData,
) -> _Judge | None:
    if case.recipe:
        inputs = case.recipe.inputs(case.seed, [argument.shape for argument in entry.arguments])
        return _Judge(
            inputs, partial(plain_mismatch, expected=case.recipe.outputs(inputs), precision=case.precision)
        )
    known = case.references.get(entry) or data.reference_run(entry)
    if isinstance(known, str):
        seen = data.telling_run(entry, run, {})
        mismatch = partial(plain_mismatch, expected=seen.outputs, precision=case.precision)
        return _Judge(seen.inputs, mismatch, known) if telling_share(seen.outputs) else None
    if not telling_share(known.outputs):
        return None
    reference = data.reference(entry, known)
    return _Judge(known.inputs, reference.mismatch, quick_mismatch=reference.quick_mismatch)


def _upload(device: Session, entry: EntryPoint, inputs: Sequence[np.ndarray]) -> list[View]:
    return [
        device.upload(packed(array, a.dtype), a.dtype, a.shape)
        for array, a in zip(inputs, entry.arguments, strict=True)
    ]


def _outputs(
    device: Session, module: Loaded, entry: EntryPoint, inputs: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Uploads the inputs anew, because a program may update them in place."""
    views = module.call(entry.name, *_upload(device, entry, inputs))
    return [unpacked(device.download(view), view.shape, dtype_of(view)) for view in views]


def _call_us(module: Loaded, entry: EntryPoint, views: Sequence[View]) -> float:
    seconds: list[float] = []
    while sum(seconds) < _SAMPLE_SECONDS:
        seconds.append(seconds_of(lambda: module.call(entry.name, *views)))
    return 1e6 * statistics.median(seconds)


def _overlap(first: Sequence[float], second: Sequence[float]) -> bool:
    """Whether the middle halves of two sets of samples share a time."""
    lows, highs = np.transpose([np.percentile(samples, (25, 75)) for samples in (first, second)])
    return bool(lows.max() <= highs.min())
