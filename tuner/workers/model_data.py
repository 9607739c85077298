"""The weights and inputs of a whole program, and the reference's outputs for them. It runs in a child."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tuner.errors import NoReferenceError
from tuner.reference.arrays import packed, random_array, unpacked
from tuner.reference.dataflow import Dataflow
from tuner.reference.layout import IndexRangeError
from tuner.reference.programs import ProgramReference
from tuner.reference.tensors import stored
from tuner.reference.weights import plausible_weight
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.parameters import Weights, read_weights
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.workers.cases import EndToEndCase, ReferenceRun
from tuner.workers.fixtures import telling_share

# (scale, positive). A model may take a root or overflow, so the next is tried if outputs are not finite.
_DISTRIBUTIONS = ((1.0, False), (1.0, True), (0.05, False), (0.02, True))
# Ahead of the compiles of trials, and behind their measurements.
_NICENESS = 10
# The reference computes this many tiles of a product at once, each of which calls BLAS.
_CORES_PER_THREAD = 8


def run_references(case: EndToEndCase) -> dict[EntryPoint, ReferenceRun | str]:
    """It needs no device and no module, so it can run beside a search."""
    with _in_background():
        data = ModelData(case)
        return {entry: data.reference_run(entry) for entry in case.entry_points}


def shake_references(case: EndToEndCase) -> dict[EntryPoint, ReferenceRun | str]:
    runs = {entry: run for entry, run in case.references.items() if isinstance(run, ReferenceRun)}
    if runs:
        with _in_background():
            data = ModelData(case)
            runs = {
                entry: replace(run, shaken=data.reference(entry, run).shaken()) for entry, run in runs.items()
            }
    return {**case.references, **runs}


@contextlib.contextmanager
def _in_background() -> Iterator[None]:
    os.nice(_NICENESS)
    with threadpool_limits(max(1, usable_cores() // _CORES_PER_THREAD)):
        yield


class ModelData:
    """What the user did not give is made up from the seed, so every process has the same."""

    def __init__(self, case: EndToEndCase) -> None:
        self._case = case
        self.weights: Weights = read_weights(case.parameter_files) or {
            each.name: packed(plausible_weight(each, case.seed), each.tensor.dtype)
            for each in case.parameters
        }

    def reference_run(self, entry: EntryPoint) -> ReferenceRun | str:
        """Or else the reason why there is none."""
        case = self._case
        if isinstance(case.graphs, str):
            return case.graphs

        def outputs(inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
            return self.reference(entry, ReferenceRun(inputs, ())).outputs

        try:
            if limits := Dataflow(case.graphs[entry.name]).lookups():
                with contextlib.suppress(IndexRangeError):
                    return self.telling_run(entry, outputs, limits)
            return self.telling_run(entry, outputs, {})
        except NoReferenceError as error:
            return str(error)

    def reference(self, entry: EntryPoint, run: ReferenceRun) -> ProgramReference:
        assert not isinstance(self._case.graphs, str)
        tensors = [stored(array, a.dtype) for array, a in zip(run.inputs, entry.arguments, strict=True)]
        weights = {
            each: stored(
                unpacked(self.weights[each.name], each.tensor.shape, each.tensor.dtype), each.tensor.dtype
            )
            for each in self._case.parameters
        }
        return ProgramReference(
            self._case.graphs[entry.name], tensors, self._case.precision, weights, run.outputs, run.shaken
        )

    def telling_run(
        self,
        entry: EntryPoint,
        run: Callable[[Sequence[np.ndarray]], list[np.ndarray]],
        limits: dict[int, list[int | None]],
    ) -> ReferenceRun:
        """On the first inputs that give finite outputs, or else on the last that were tried."""
        given = {
            number: own.array(entry.arguments[number].shape)
            for number, own in enumerate(self._case.inputs)
            if own.content
        }
        for scale, positive in _DISTRIBUTIONS:
            generator = np.random.default_rng(self._case.seed)
            inputs = [
                given[number]
                if number in given
                else _made_up(generator, a, scale, positive, limits.get(number))
                for number, a in enumerate(entry.arguments)
            ]
            outputs = run(inputs)
            if telling_share(outputs) > 0.99 or len(given) == len(inputs):
                break
        return ReferenceRun(inputs, outputs)


def _made_up(
    generator: np.random.Generator,
    argument: Buffer,
    scale: float,
    positive: bool,
    sizes: Sequence[int | None] | None,
) -> np.ndarray:
    """Indices range across the shortest of the axes that they are used along, whose `sizes` these are."""
    array = random_array(
        generator, argument.shape, argument.dtype, scale * _fan_in_scale(argument), positive=positive
    )
    if not sizes or None in sizes or array.dtype.kind != "i":
        return array
    limit = min(*filter(None, sizes), np.iinfo(array.dtype).max)
    return generator.integers(limit, size=array.shape).astype(array.dtype)


def _fan_in_scale(argument: Buffer) -> float:
    """Scales a matrix as training would, so that values do not grow from layer to layer."""
    return float(argument.shape[-1] ** -0.5) if len(argument.shape) == 2 else 1.0
