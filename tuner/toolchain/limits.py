"""Limits on the time and memory of a child process."""

import math
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass

import psutil

from tuner.errors import ChildCrashError, ChildDeadlockError, ChildTimeoutError
from tuner.values.numbers import counted, figure

POLL_SECONDS = 0.2
GIB = 1 << 30


@dataclass(frozen=True)
class Limits:
    """Memory is resident memory, since GPU runtimes reserve address ranges that dwarf any sane limit.

    A process is idle while it uses no CPU time and has no child of its own to wait for.
    """

    wall_seconds: float
    cpu_seconds: float | None = None
    memory_bytes: int | None = None
    idle_seconds: float | None = None


class Watch:
    """Call `check` every POLL_SECONDS while the child runs, and kill the child if it raises."""

    def __init__(self, name: str, pid: int, limits: Limits, stop: threading.Event | None = None) -> None:
        self._name = name
        self._pid = pid
        self._limits = limits
        self._stop = stop
        self._deadline = time.monotonic() + limits.wall_seconds
        self._cpu_seconds = 0.0
        # Counted in polls, since the clock also runs while the whole host is paused.
        self._idle_polls = 0

    def check(self) -> None:
        if self._stop is not None and self._stop.is_set():
            raise CancelledError
        if time.monotonic() > self._deadline:
            raise ChildTimeoutError(
                f"{self._name} gave no result within {_seconds(self._limits.wall_seconds)}"
            )
        try:
            process = psutil.Process(self._pid)
            cpu, resident = process.cpu_times(), process.memory_info().rss
            self._check_progress(process, cpu.user + cpu.system)
        except psutil.NoSuchProcess:
            return
        if self._limits.cpu_seconds is not None and cpu.user + cpu.system > self._limits.cpu_seconds:
            limit = _seconds(self._limits.cpu_seconds, "CPU second")
            raise ChildTimeoutError(f"{self._name} gave no result within {limit}")
        memory = min(self._limits.memory_bytes or math.inf, 0.8 * psutil.virtual_memory().total)
        if resident > memory:
            raise ChildCrashError(
                f"{self._name} was stopped at its memory limit of {figure(memory / GIB)} GiB"
            )

    def _check_progress(self, process: psutil.Process, cpu_seconds: float) -> None:
        if (most := self._limits.idle_seconds) is None:
            return
        is_idle = cpu_seconds == self._cpu_seconds and not process.children()
        self._cpu_seconds, self._idle_polls = cpu_seconds, self._idle_polls + 1 if is_idle else 0
        if self._idle_polls * POLL_SECONDS >= most:
            raise ChildDeadlockError(f"{self._name} deadlocked, with no CPU time used in {_seconds(most)}")


def _seconds(limit: float, unit: str = "second") -> str:
    return counted(math.ceil(limit), unit)
