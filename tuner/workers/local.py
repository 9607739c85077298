"""Compiles and measures in child processes of this host."""

import contextlib
import queue
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError

from tuner.errors import ChildCrashError, ChildTimeoutError
from tuner.files.locking import locked
from tuner.toolchain import builds, devices, load
from tuner.toolchain.builds import Build, BuildJob
from tuner.toolchain.child import Child
from tuner.toolchain.limits import Limits
from tuner.values.device import Device, Survey
from tuner.values.measurement import NumbersCheck
from tuner.values.result import EndToEnd
from tuner.workers.cache import KernelCache, cache_folder
from tuner.workers.cases import Case, EndToEndCase, Timed
from tuner.workers.runner_pool import RunnerPool, device_lock

_EMULATE = "tuner.workers.emulation:check_numbers"
_EMULATION_LIMITS = Limits(wall_seconds=1800)


class LocalWorkers:
    def __init__(self, jobs: int, cache_bytes: int) -> None:
        self.slots = jobs
        self._compiling = threading.Semaphore(jobs)
        self._cache = KernelCache(cache_folder(), cache_bytes)
        self._stop = threading.Event()
        self._lock = threading.Lock()
        self._pools: dict[str, RunnerPool] = {}
        # The last one used has started, and may still hold the inputs.
        self._emulators: queue.LifoQueue[Child] = queue.LifoQueue()
        for _ in range(jobs):
            self._emulators.put(Child(self._stop))

    def survey(self) -> Survey:
        return devices.survey()

    def busy_percent(self, device: Device) -> float | None:
        return load.busy_percent(device)

    def warm_up(self, device: Device) -> None:
        self._pool(device).warm_up()

    def build(self, job: BuildJob) -> Build:
        if cached := self._cache.get(job):
            return cached
        with self._compiling, contextlib.ExitStack() as stack:
            if not job.compiler.target.is_gpu:
                stack.enter_context(locked(device_lock(devices.host_processor()), shared=True))
            self._check_running()
            built = builds.build(job, self._stop)
        self._cache.put(job, built)
        return built

    def trial(self, device: Device, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        return self._pool(device).trial(case, module, hopeless_us, seconds)

    def rough_us(self, device: Device, case: Case, module: bytes) -> float:
        return self._pool(device).rough_us(case, module)

    def race(self, device: Device, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        return self._pool(device).race(case, modules, seconds)

    def in_turns(self, device: Device, entrants: Sequence[tuple[Case, bytes]]) -> list[tuple[float, ...]]:
        return self._pool(device).in_turns(entrants)

    def emulate(self, case: Case, build: Build, most_steps: int) -> NumbersCheck:
        emulator = self._emulators.get()
        try:
            self._check_running()
            check: NumbersCheck = emulator.call(_EMULATE, case, build, most_steps, limits=_EMULATION_LIMITS)
        except (ChildCrashError, ChildTimeoutError) as error:
            return NumbersCheck(reason=f"the emulator stopped: {error}")
        finally:
            self._emulators.put(emulator)
        return check

    def end_to_end(self, device: Device, case: EndToEndCase) -> EndToEnd:
        return self._pool(device).end_to_end(case)

    def cancel(self) -> None:
        self._stop.set()

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()
        for emulator in self._emulators.queue:
            emulator.close()

    def _check_running(self) -> None:
        if self._stop.is_set():
            raise CancelledError

    def _pool(self, device: Device) -> RunnerPool:
        self._check_running()
        with self._lock:
            if device.uri not in self._pools:
                driver = device.traits.driver
                runners = min(max(self.slots // 2, 1), driver.most_runners) if driver else 1
                self._pools[device.uri] = RunnerPool(device, runners, self._stop)
            return self._pools[device.uri]
