"""A case's arrays, made once and kept in files that every runner on the host maps."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np

from tuner.errors import NoReferenceError, TunerError
from tuner.reference.accuracy import mismatch
from tuner.reference.arrays import packed
from tuner.reference.dispatches import Output, outputs_of, sample_of
from tuner.reference.inputs import input_sets, plain_inputs
from tuner.reference.patterns import Inputs
from tuner.reference.programs import allowed_errors
from tuner.reference.tensors import Indices, Numbers, evaluate, gathered, stored
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import is_float
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.values.numbers import counted
from tuner.workers.cases import Case

# All ones is NaN in most float types. Drivers reuse buffers, so a skipped tile could otherwise look right.
POISON = 0xFF

# Of the reference, for one set of inputs. Beyond these, it covers a sample of the output.
_MOST_FLOPS = 2e11
_MOST_ELEMENTS = 1 << 25
_MANIFEST = "fixture.pickle"

Outputs = Mapping[int, np.ndarray]


@dataclass(frozen=True)
class Expected:
    """The right `numbers` at these indices of an output. A `filled` output must have none left unwritten."""

    numbers: Numbers
    axes: Indices
    filled: bool = False

    def mismatch(self, output: np.ndarray) -> str:
        if self.filled and (left := np.count_nonzero(output.view(f"i{output.itemsize}") == -1)):
            return f"it never wrote {left:,} of {counted(output.size, 'element')}"
        return mismatch(gathered(output, np.ix_(*self.axes)), self.numbers)


@dataclass(frozen=True)
class Fixture:
    """For each set of inputs, by binding: their bytes and the outputs, which `doubt` may question."""

    inputs: Sequence[Mapping[int, np.ndarray]]
    expected: Sequence[Mapping[int, Expected]]
    doubt: str = ""

    def check(self, outputs: Sequence[Outputs]) -> NumbersCheck:
        faults = (
            right.mismatch(own[at])
            for own, expected in zip(outputs, self.expected, strict=True)
            for at, right in expected.items()
        )
        fault = next(filter(None, faults), "")
        if self.doubt:
            return NumbersCheck(None, fault and f"it differs from IREE's default: {fault}", self.doubt)
        return NumbersCheck(CheckedOn.DEVICE, fault)

    def save(self, folder: Path) -> None:
        """Arrays go beside the pickle as they are, so that runners can map them."""
        buffers: list[pickle.PickleBuffer] = []
        (folder / _MANIFEST).write_bytes(pickle.dumps(self, protocol=5, buffer_callback=buffers.append))
        for number, buffer in enumerate(buffers):
            (folder / f"{number:04}.bytes").write_bytes(buffer.raw())


def load_fixture(folder: Path) -> Fixture:
    buffers = [
        np.memmap(path, mode="r") if path.stat().st_size else b"" for path in sorted(folder.glob("*.bytes"))
    ]
    fixture: Fixture = pickle.loads((folder / _MANIFEST).read_bytes(), buffers=buffers)
    return fixture


def make_fixture(case: Case, run_baseline: Callable[[Mapping[int, np.ndarray]], Outputs]) -> Fixture:
    dispatch = case.dispatch
    try:
        sets = inputs_of(case)
        expected = [
            {at: _expected(dispatch, output) for at, output in reference_of(dispatch, inputs).items()}
            for inputs in sets
        ]
        return Fixture(bytes_of(dispatch, sets), expected)
    except NoReferenceError as error:
        if not case.baseline:
            raise
        doubt = str(error)
    (inputs,) = bytes_of(dispatch, [plain_inputs(dispatch, case.seed)])
    outputs = run_baseline(inputs)
    if not telling_share(list(outputs.values())):
        raise TunerError(f"{doubt}, and its untuned build gives only constants or NaN on random inputs")
    return Fixture([inputs], [{at: _like(dispatch, at, own) for at, own in outputs.items()}], doubt)


def inputs_of(case: Case) -> list[Inputs]:
    return input_sets(case.dispatch, case.seed, case.mask.of_one_head if case.mask else None)


def timed_inputs(case: Case) -> dict[int, np.ndarray]:
    """The bytes of the first set, as `make_fixture` has them."""
    try:
        inputs = inputs_of(case)[0]
    except NoReferenceError:
        inputs = plain_inputs(case.dispatch, case.seed)
    return bytes_of(case.dispatch, [inputs])[0]


def reference_of(dispatch: Dispatch, inputs: Inputs) -> dict[int, Output]:
    return outputs_of(dispatch, {at: stored(own, dispatch.buffers[at].dtype) for at, own in inputs.items()})


def bytes_of(dispatch: Dispatch, sets: Sequence[Inputs]) -> list[dict[int, np.ndarray]]:
    """What sets share, they still share."""
    distinct = {id(own): (at, own) for inputs in sets for at, own in inputs.items()}
    contents = {key: packed(own, dispatch.buffers[at].dtype) for key, (at, own) in distinct.items()}
    return [{at: contents[id(own)] for at, own in inputs.items()} for inputs in sets]


def telling_share(outputs: Sequence[np.ndarray]) -> float:
    """The share of finite elements, or 0 if they are all the same."""
    finite = [values[np.isfinite(values)] for values in (output.astype(np.float32) for output in outputs)]
    varied = any(values.size == 1 or (values.size and values.min() != values.max()) for values in finite)
    return sum(values.size for values in finite) / sum(output.size for output in outputs) if varied else 0.0


def _expected(dispatch: Dispatch, output: Output) -> Expected:
    tensor, flops = output.tensor, dispatch.problem.flops if dispatch.problem else 1
    size = prod(tensor.shape)
    most = max(int(min(_MOST_ELEMENTS, size * _MOST_FLOPS / flops)), 1)
    axes = sample_of(tensor.shape, most)
    filled = most < size == output.written and is_float(tensor.dtype) and not tensor.dtype.startswith("f8")
    return Expected(evaluate(tensor, axes), axes, filled)


def _like(dispatch: Dispatch, binding: int, output: np.ndarray) -> Expected:
    axes = [np.arange(size) for size in output.shape]
    if is_float(dispatch.buffers[binding].dtype):
        return Expected(Numbers(output.astype(np.float32), allowed_errors(output, dispatch.precision)), axes)
    # A float that is rounded to an integer can fall on either side.
    rounds = dispatch.problem and is_float(dispatch.problem.dtype) and np.ptp(output.astype(float)) > 1
    return Expected(Numbers(output, np.ones(output.shape, np.float32) if rounds else None), axes)
