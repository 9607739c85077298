"""A case's arrays, made once and kept in files that every runner on the host maps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tuner.errors import TunerError
from tuner.values.dispatch import Buffer
from tuner.values.dtypes import is_float
from tuner.workers.cases import Case
from tuner.workloads.accuracy import allowed_error, mismatch
from tuner.workloads.arrays import numpy_type, random_array

# (scale, positive). A fused op may take a root or overflow, so the next is tried if outputs are not finite.
DISTRIBUTIONS = ((1.0, False), (1.0, True), (0.05, False), (0.02, True))


@dataclass(frozen=True)
class Fixture:
    """By binding. `allowed` lacks the outputs that must be equal."""

    inputs: dict[int, np.ndarray]
    expected: dict[int, np.ndarray]
    allowed: dict[int, np.ndarray]

    def mismatch(self, outputs: dict[int, np.ndarray]) -> str:
        faults = (mismatch(outputs[at], right, self.allowed.get(at)) for at, right in self.expected.items())
        return next(filter(None, faults), "")

    def save(self, folder: Path) -> None:
        for kind, arrays in vars(self).items():
            for binding, array in arrays.items():
                plain = np.ascontiguousarray(array).reshape(-1)
                np.save(folder / f"{kind}-{binding}.npy", plain.view(np.uint8) if kind == "inputs" else plain)


def load_fixture(folder: Path) -> Fixture:
    return Fixture(
        *(
            {
                int(path.stem.partition("-")[2]): np.load(path, mmap_mode="r")
                for path in folder.glob(f"{kind}-*.npy")
            }
            for kind in ("inputs", "expected", "allowed")
        )
    )


def make_fixture(
    case: Case, run_baseline: Callable[[dict[int, np.ndarray]], dict[int, np.ndarray]]
) -> Fixture:
    read = {at: buffer for at, buffer in enumerate(case.buffers) if buffer.access != "write"}
    if case.recipe is not None:
        arguments = case.recipe.inputs(case.seed)
        written = [at for at in range(len(case.buffers)) if at not in read]
        inputs = {at: arguments[buffer.argument or 0] for at, buffer in read.items()}
        return _with_tolerances(case, inputs, dict(zip(written, case.recipe.outputs(arguments), strict=True)))
    attempts = []
    for scale, positive in DISTRIBUTIONS:
        generator = np.random.default_rng(case.seed)
        inputs = {
            at: random_array(generator, b.shape, b.dtype, scale, positive=positive) for at, b in read.items()
        }
        outputs = run_baseline(inputs)
        attempts.append((telling_share(list(outputs.values())), inputs, outputs))
        attempts = [max(attempts, key=lambda attempt: attempt[0])]
        if attempts[0][0] > 0.99:
            break
    share, inputs, outputs = attempts[0]
    if not share:
        raise TunerError(
            "its untuned build gives only constants or NaN on random inputs, so no check could fail"
        )
    return _with_tolerances(case, inputs, outputs)


def telling_share(outputs: Sequence[np.ndarray]) -> float:
    """The share of finite elements, or 0 if they are all the same."""
    finite = [values[np.isfinite(values)] for values in (output.astype(np.float32) for output in outputs)]
    varied = any(values.size == 1 or (values.size and values.min() != values.max()) for values in finite)
    return sum(values.size for values in finite) / sum(output.size for output in outputs) if varied else 0.0


def typed(content: np.ndarray, buffer: Buffer) -> np.ndarray:
    values = content[: buffer.byte_size].view(np.uint8 if buffer.dtype == "i1" else numpy_type(buffer.dtype))
    return values if buffer.dtype == "i4" else values.reshape(buffer.shape)


def _with_tolerances(case: Case, inputs: dict[int, np.ndarray], outputs: dict[int, np.ndarray]) -> Fixture:
    expected, allowed = dict(outputs), {}
    for at, output in outputs.items():
        if is_float(case.buffers[at].dtype):
            expected[at] = output.astype(np.float32, copy=False)
            allowed[at] = allowed_error(expected[at], case.precision)
        elif not case.exact:
            # A float that is rounded to an integer can fall on either side.
            allowed[at] = np.ones(output.shape, np.float32)
    return Fixture(inputs, expected, allowed)
