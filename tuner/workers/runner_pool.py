"""One device, and the child processes that use it. Only one of them has the device at a time."""

import contextlib
import hashlib
import os
import queue
import tempfile
import threading
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tuner.errors import ChildCrashError, ChildTimeoutError, InternalError, TunerError
from tuner.files.locking import locked
from tuner.toolchain import guardian
from tuner.toolchain.child import Child
from tuner.toolchain.limits import GIB, Limits
from tuner.values.device import Device
from tuner.values.result import EndToEnd
from tuner.workers.cases import Case, EndToEndCase, Timed
from tuner.workers.timing import in_turns

_RUNNER = "tuner.workers.runner"
_LOAD_LIMITS = Limits(wall_seconds=180)
_UNHURRIED = Limits(wall_seconds=3600)
# Each runner holds its own copy of the operands on the device.
_OPERAND_BUDGET = 8 * GIB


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
        self._uri = device.uri
        self._lock = device_lock(device)
        self._stop = stop
        self._runners = [Child(stop) for _ in range(runners)]
        self._idle: queue.LifoQueue[Child] = queue.LifoQueue()
        for runner in self._runners:
            self._idle.put(runner)
        self._turn = threading.Condition()
        self._users = 0
        self._case = ""
        self._fault: TunerError | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def trial(self, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        with self._fixture(case) as folder, self._runner() as runner:
            runner.call(f"{_RUNNER}:load", self._uri, module, limits=_LOAD_LIMITS)
            with locked(self._lock):
                samples = runner.call(
                    f"{_RUNNER}:run", self._uri, case, folder, hopeless_us, limits=Limits(seconds)
                )
            return Timed(samples, runner.call(f"{_RUNNER}:verify", folder, limits=_UNHURRIED))

    def race(self, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        """An entrant that crashes or hangs is out, and the others start again in a new process."""
        timings: dict[int, Timed] = {}
        with self._fixture(case) as folder:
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
        with Child(self._stop) as runner, locked(self._lock):
            result: EndToEnd = runner.call(
                "tuner.workers.end_to_end_runner:compare", self._uri, case, limits=_UNHURRIED
            )
        return result

    def close(self) -> None:
        for runner in self._runners:
            runner.close()
        if self._scratch:
            self._scratch.cleanup()

    def _race(self, case: Case, folder: Path, modules: dict[int, bytes], seconds: float) -> dict[int, Timed]:
        def step(entrant: int, function: str, argument: object) -> Any:
            try:
                return runner.call(
                    f"{_RUNNER}:{function}", self._uri, case, folder, argument, limits=Limits(seconds)
                )
            except (ChildCrashError, ChildTimeoutError) as error:
                raise _EntrantError(entrant, error) from None

        checks = []
        with self._runner() as runner, locked(self._lock):
            runner.call(f"{_RUNNER}:load", self._uri, limits=_LOAD_LIMITS)
            for entrant, module in modules.items():
                step(entrant, "enter", module)
                checks.append(runner.call(f"{_RUNNER}:verify", folder, limits=_UNHURRIED))
            samples = in_turns([partial(step, entrant, "sample", at) for at, entrant in enumerate(modules)])
        return dict(zip(modules, map(Timed, samples, checks), strict=True))

    @contextlib.contextmanager
    def _runner(self) -> Iterator[Child]:
        runner = self._idle.get()
        try:
            if not runner.started:
                # Opening a GPU stalls the kernels of other processes.
                with locked(self._lock, shared=True):
                    runner.call(f"{_RUNNER}:load", self._uri, limits=_LOAD_LIMITS)
            yield runner
        finally:
            self._idle.put(runner)

    @contextlib.contextmanager
    def _fixture(self, case: Case) -> Iterator[Path]:
        """Only one case's files exist at a time, since a model's would fill the disk."""
        most_users = max(1, _OPERAND_BUDGET // max(case.byte_size, 1))
        with self._turn:
            self._turn.wait_for(lambda: self._users < (most_users if self._case == case.key else 1))
            if self._case != case.key:
                self._prepare(case)
            if self._fault or not self._scratch:
                raise TunerError(f"no right answer to compare with: {self._fault}")
            self._users += 1
            folder = Path(self._scratch.name)
        try:
            yield folder
        finally:
            with self._turn:
                self._users -= 1
                self._turn.notify_all()

    def _prepare(self, case: Case) -> None:
        if self._scratch:
            self._scratch.cleanup()
        self._scratch, self._case, self._fault = guardian.scratch_folder(), "", None
        with self._runner() as runner, locked(self._lock, shared=True):
            try:
                runner.call(
                    f"{_RUNNER}:prepare", self._uri, case, Path(self._scratch.name), limits=_UNHURRIED
                )
            except InternalError:
                raise
            except TunerError as error:
                self._fault = error
        self._case = case.key
