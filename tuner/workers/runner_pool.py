"""One device, and the child processes that use it. Only one of them has the device at a time."""

import contextlib
import hashlib
import os
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any

from tuner.errors import ChildCrashError, ChildTimeoutError, TunerError
from tuner.files.locking import locked
from tuner.toolchain.child import Child
from tuner.toolchain.limits import GIB, Limits
from tuner.values.device import Device
from tuner.values.result import EndToEnd
from tuner.workers.cases import Case, EndToEndCase, Timed
from tuner.workers.fixture_store import FixtureStore
from tuner.workers.timing import in_turns

_RUNNER = "tuner.workers.runner"
_LOAD_LIMITS = Limits(wall_seconds=180)
_UNHURRIED = Limits(wall_seconds=3600)
# Each runner holds its own copy of the operands on the device.
_OPERAND_BUDGET = 8 * GIB
_RECALLED = 8


def device_lock(device: Device) -> Path:
    """All of a user's tuners on a host share it. On the CPU, compiles hold it too, but together.

    Partitions with one UUID share it too, since an index depends on which devices a process may see.
    """
    name = hashlib.sha256(device.card_uri.encode() if device.is_gpu else b"cpu").hexdigest()[:12]
    return Path(tempfile.gettempdir()) / f"tuner-{os.getuid()}-{name}.lock"


class _EntrantError(Exception):
    def __init__(self, entrant: int, error: TunerError) -> None:
        super().__init__(str(error))
        self.entrant = entrant


class RunnerPool:
    """A GPU gets several runners, since loading a kernel and checking it take longer than timing it."""

    def __init__(self, device: Device, runners: int, stop: threading.Event) -> None:
        self._device = device
        self._uri = device.uri
        self._lock = device_lock(device)
        self._stop = stop
        # The keys of the cases that each has run, the latest last.
        self._history: dict[Child, deque[str]] = {
            Child(stop): deque(maxlen=_RECALLED) for _ in range(runners)
        }
        self._idle = list(self._history)
        self._turn = threading.Condition()
        self._bytes_in_use = 0
        self._starting: list[threading.Thread] = []
        self._fixtures = FixtureStore(self._prepare)

    def warm_up(self) -> None:
        """Starts all runners at once, and does not wait for them."""

        def start() -> None:
            with contextlib.suppress(TunerError, CancelledError), self._runner():
                pass

        for _ in self._history:
            self._starting.append(threading.Thread(target=start))
            self._starting[-1].start()

    def trial(self, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        with self._fixtures.held(case) as folder, self._runner(case) as runner:
            runner.call(f"{_RUNNER}:load", self._uri, module, limits=_LOAD_LIMITS)
            with locked(self._lock):
                samples = runner.call(
                    f"{_RUNNER}:run", self._uri, case, folder, hopeless_us, limits=Limits(seconds)
                )
            return Timed(samples, runner.call(f"{_RUNNER}:verify", folder, limits=_UNHURRIED))

    def rough_us(self, case: Case, module: bytes) -> float:
        with self._runner(case) as runner:
            runner.call(f"{_RUNNER}:load", self._uri, module, limits=_LOAD_LIMITS)
            with locked(self._lock):
                time_us: float = runner.call(f"{_RUNNER}:time_on_zeros", self._uri, case, limits=_UNHURRIED)
        return time_us

    def race(self, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        """An entrant that crashes or hangs is out, and the others start again in a new process."""
        timings: dict[int, Timed] = {}
        with self._fixtures.held(case) as folder:
            while left := {index: module for index, module in enumerate(modules) if index not in timings}:
                try:
                    timings |= self._race(case, folder, left, seconds)
                except _EntrantError as error:
                    timings[error.entrant] = Timed((), failure=str(error))
        return [timings[index] for index in range(len(modules))]

    def in_turns(self, entrants: Sequence[tuple[Case, bytes]]) -> list[tuple[float, ...]]:
        with self._runner() as runner, locked(self._lock):
            samples: list[tuple[float, ...]] = runner.call(
                f"{_RUNNER}:time_in_turns", self._uri, entrants, limits=_UNHURRIED
            )
        return samples

    def end_to_end(self, case: EndToEndCase) -> EndToEnd:
        with Child(self._stop) as runner:
            result: EndToEnd = runner.call(
                "tuner.workers.end_to_end_runner:compare", self._uri, case, self._lock, limits=_UNHURRIED
            )
        return result

    def close(self) -> None:
        for thread in self._starting:
            thread.join()
        for runner in self._history:
            runner.close()
        self._fixtures.close()

    def _race(self, case: Case, folder: Path, modules: dict[int, bytes], seconds: float) -> dict[int, Timed]:
        def step(entrant: int, function: str, argument: object) -> Any:
            try:
                return runner.call(
                    f"{_RUNNER}:{function}", self._uri, case, folder, argument, limits=Limits(seconds)
                )
            except (ChildCrashError, ChildTimeoutError) as error:
                raise _EntrantError(entrant, error) from None

        checks = []
        with self._runner(case) as runner:
            runner.call(f"{_RUNNER}:load", self._uri, limits=_LOAD_LIMITS)
            for entrant, module in modules.items():
                with locked(self._lock):
                    step(entrant, "enter", module)
                checks.append(runner.call(f"{_RUNNER}:verify", folder, limits=_UNHURRIED))
            with locked(self._lock):
                samples = in_turns([partial(step, own, "sample", at) for at, own in enumerate(modules)])
        return dict(zip(modules, map(Timed, samples, checks), strict=True))

    @contextlib.contextmanager
    def _runner(self, case: Case | None = None) -> Iterator[Child]:
        """One that may still have the case's operands, or else the last one used, which has started."""
        key, size = (case.key, case.byte_size) if case else ("", 0)
        with self._turn:
            self._turn.wait_for(
                lambda: (
                    self._idle and (not self._bytes_in_use or self._bytes_in_use + size <= _OPERAND_BUDGET)
                )
            )
            runner = max(reversed(self._idle), key=lambda idle: key in self._history[idle])
            self._idle.remove(runner)
            self._bytes_in_use += size
            if key not in self._history[runner]:
                self._history[runner].append(key)
        try:
            if not runner.started:
                # Opening a GPU stalls the kernels of other processes.
                with locked(self._lock, shared=True):
                    kept_bytes = _OPERAND_BUDGET // len(self._history) if self._device.is_gpu else GIB
                    runner.call(f"{_RUNNER}:start", self._uri, kept_bytes, limits=_LOAD_LIMITS)
            yield runner
        finally:
            with self._turn:
                self._idle.append(runner)
                self._bytes_in_use -= size
                self._turn.notify_all()

    def _prepare(self, case: Case, folder: Path) -> None:
        """The reference disturbs a measurement on the CPU, and leaves a GPU alone."""
        quiet = contextlib.nullcontext() if self._device.is_gpu else locked(self._lock, shared=True)
        with self._runner(case) as runner, quiet:
            runner.call(f"{_RUNNER}:prepare", self._uri, case, folder, self._lock, limits=_UNHURRIED)
