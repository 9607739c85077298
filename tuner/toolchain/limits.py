"""Limits on the time and memory of a child process."""

import signal
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass

import psutil

from tuner.errors import ChildCrashError, ChildTimeoutError

POLL_SECONDS = 0.2
GIB = 1 << 30


@dataclass(frozen=True)
class Limits:
    """Memory is resident memory, since GPU runtimes reserve address ranges that dwarf any sane limit."""

    wall_seconds: float
    cpu_seconds: float | None = None
    memory_bytes: int | None = None


class Watch:
    """Call `check` every POLL_SECONDS while the child runs, and kill the child if it raises."""

    def __init__(self, pid: int, limits: Limits, stop: threading.Event | None = None) -> None:
        self._pid = pid
        self._limits = limits
        self._stop = stop
        self._deadline = time.monotonic() + limits.wall_seconds

    def check(self) -> None:
        if self._stop is not None and self._stop.is_set():
            raise CancelledError
        if time.monotonic() > self._deadline:
            raise ChildTimeoutError(f"no result within {self._limits.wall_seconds:.0f} s")
        try:
            process = psutil.Process(self._pid)
            cpu, resident = process.cpu_times(), process.memory_info().rss
        except psutil.NoSuchProcess:
            return
        if self._limits.cpu_seconds is not None and cpu.user + cpu.system > self._limits.cpu_seconds:
            raise ChildTimeoutError(f"no result within {self._limits.cpu_seconds:.0f} CPU seconds")
        memory = self._limits.memory_bytes or int(0.8 * psutil.virtual_memory().total)
        if resident > memory:
            raise ChildCrashError(f"stopped at the memory limit of {memory / GIB:.3g} GiB")


def describe_exit(status: int) -> str:
    if status < 0:
        return f"killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exit status {status}"
