"""Checks and times dispatches. It runs in a child process, whose state lasts from one call to the next.

A trial is three calls, since only `run` needs the device to itself: `load`, `run` and `verify`.
A race is one call for each step of each entrant, so that a crash or a hang has one owner.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from tuner.files.locking import locked
from tuner.reference.arrays import unpacked
from tuner.toolchain.runtime import Loaded, Session, View, session
from tuner.values.measurement import NumbersCheck
from tuner.workers.cases import Case
from tuner.workers.fixtures import POISON, Outputs, load_fixture, make_fixture, timed_inputs
from tuner.workers.timing import Stopwatch, in_turns, seconds_of, trial_samples

_ALIGNMENT = 256


class _Operands:
    """A case's buffers on the device, for each set of inputs. The first set is timed."""

    def __init__(self, device: Session, case: Case, sets: Sequence[Mapping[int, np.ndarray]]) -> None:
        self.case = case
        self._device = device
        self._buffers = case.dispatch.buffers
        self._sets = sets
        first = [self._upload(at, sets[0].get(at), case.copies) for at in range(len(self._buffers))]
        self._views = [
            [
                view if inputs.get(at) is sets[0].get(at) else self._upload(at, inputs[at], 1)
                for at, view in enumerate(first)
            ]
            for inputs in sets
        ]
        self._step = 0
        self.byte_size = sum({id(view): view.byte_length for views in self._views for view in views}.values())

    def run_once(self, module: Loaded) -> tuple[float, list[Outputs]]:
        """One dispatch a set, on fresh outputs, since repeats would corrupt a kernel that accumulates."""
        written = {at: buffer for at, buffer in enumerate(self._buffers) if buffer.access != "read"}
        times = []
        outputs: list[Outputs] = []
        for inputs, views in zip(self._sets, self._views, strict=True):
            for at, buffer in written.items():
                if buffer.access == "readwrite":
                    views[at] = self._upload(at, inputs[at], self.case.copies)
                else:
                    self._device.fill(views[at], POISON)
            times.append(seconds_of(partial(self._call, module, 0, 1, 1, *views)))
            outputs.append(
                {
                    at: unpacked(self._device.download(views[at]), b.shape, b.dtype)
                    for at, b in written.items()
                }
            )
        self._step = 0
        return times[0], outputs

    def run(self, module: Loaded, count: int) -> None:
        self._call(module, self._step, self._step + count, self.case.copies, *self._views[0])
        self._step = (self._step + count) % self.case.copies

    def _call(self, module: Loaded, *arguments: int | View) -> None:
        launch = self.case.dispatch.launch
        module.call(launch.function, *arguments, *launch.sizes)

    def _upload(self, at: int, content: np.ndarray | None, count: int) -> View:
        size = self._buffers[at].byte_size
        if content is not None and count == 1 and size and size % _ALIGNMENT == 0:
            return self._device.upload(content)
        copies = np.zeros((count, -(-max(size, 1) // _ALIGNMENT) * _ALIGNMENT), np.uint8)
        if content is not None:
            copies[:, :size] = content
        return self._device.upload(copies)


@dataclass
class _State:
    """`operands` are by their cases' keys, the latest last. Earlier ones stay up to `kept_bytes` in all."""

    modules: list[Loaded] = field(default_factory=list)
    watches: list[Stopwatch] = field(default_factory=list)
    operands: dict[str, _Operands] = field(default_factory=dict)
    kept_bytes: int = 0
    outputs: list[Outputs] = field(default_factory=list)


_state = _State()


def start(uri: str, kept_bytes: int) -> None:
    session(uri)
    _state.kept_bytes = kept_bytes


def prepare(uri: str, case: Case, folder: Path, device_lock: Path) -> None:
    def run_baseline(inputs: Mapping[int, np.ndarray]) -> Outputs:
        with locked(device_lock, shared=True):
            return _unkept(uri, case, inputs).run_once(session(uri).load(case.baseline))[1][0]

    make_fixture(case, run_baseline).save(folder)


def load(uri: str, *modules: bytes) -> None:
    device = session(uri)
    _state.modules, _state.watches = [device.load(module) for module in modules], []


def run(uri: str, case: Case, folder: Path, hopeless_us: float) -> tuple[float, ...]:
    operands, (module,) = _operands(uri, case, folder), _state.modules
    seconds, _state.outputs = operands.run_once(module)
    return trial_samples(Stopwatch(partial(operands.run, module), seconds).sample_us, hopeless_us)


def time_on_zeros(uri: str, case: Case) -> float:
    run_module = partial(_unkept(uri, case, {}).run, _state.modules[0])
    return min(trial_samples(Stopwatch(run_module, seconds_of(partial(run_module, 1))).sample_us, 0))


def verify(folder: Path) -> NumbersCheck:
    check = load_fixture(folder).check(_state.outputs)
    if check.fault:
        # A wrong kernel may have written over the inputs too.
        _state.operands.clear()
    _state.outputs = []
    return check


def enter(uri: str, case: Case, folder: Path, module: bytes) -> None:
    """Adds a module to the race, and runs it for `verify`."""
    loaded = session(uri).load(module)
    seconds, _state.outputs = _operands(uri, case, folder).run_once(loaded)
    _state.watches.append(Stopwatch(lambda count: _operands(uri, case, folder).run(loaded, count), seconds))


def sample(uri: str, case: Case, folder: Path, entrant: int) -> float:
    # After a wrong entrant the operands are uploaded again, which must not be timed.
    _operands(uri, case, folder)
    return _state.watches[entrant].sample_us()


def time_in_turns(uri: str, entrants: Sequence[tuple[Case, bytes]]) -> list[tuple[float, ...]]:
    """Each has been checked and timed before, so one call serves them all."""
    device, samplers = session(uri), []
    _state.operands.clear()
    for case, module in entrants:
        operands, loaded = _Operands(device, case, [timed_inputs(case)]), device.load(module)
        samplers.append(Stopwatch(partial(operands.run, loaded), operands.run_once(loaded)[0]).sample_us)
    return in_turns(samplers)


def _operands(uri: str, case: Case, folder: Path) -> _Operands:
    if (operands := _state.operands.pop(case.key, None)) is None:
        _make_room(case)
        operands = _Operands(session(uri), case, load_fixture(folder).inputs)
    _state.operands[case.key] = operands
    return operands


def _unkept(uri: str, case: Case, inputs: Mapping[int, np.ndarray]) -> _Operands:
    _make_room(case)
    return _Operands(session(uri), case, [inputs])


def _make_room(case: Case) -> None:
    kept, room = _state.operands, _state.kept_bytes - case.byte_size
    while kept and sum(own.byte_size for own in kept.values()) > room:
        del kept[next(iter(kept))]
