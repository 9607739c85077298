"""Limits on the time and memory of a child process."""

import math
import signal
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass

import psutil

from tuner.errors import ChildCrashError, ChildDeadlockError, ChildTimeoutError, HostError

POLL_SECONDS = 0.2
GIB = 1 << 30

# A process does not bring these on itself, as it does a segmentation fault or an abort.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_FROM_ULIMIT = (signal.SIGXCPU, signal.SIGXFSZ)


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

    def __init__(self, pid: int, limits: Limits, stop: threading.Event | None = None) -> None:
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
            raise ChildTimeoutError(f"no result within {self._limits.wall_seconds:.0f} s")
        try:
            process = psutil.Process(self._pid)
            cpu, resident = process.cpu_times(), process.memory_info().rss
            self._check_progress(process, cpu.user + cpu.system)
        except psutil.NoSuchProcess:
            return
        if self._limits.cpu_seconds is not None and cpu.user + cpu.system > self._limits.cpu_seconds:
            raise ChildTimeoutError(f"no result within {self._limits.cpu_seconds:.0f} CPU seconds")
        memory = min(self._limits.memory_bytes or math.inf, 0.8 * psutil.virtual_memory().total)
        if resident > memory:
            raise ChildCrashError(f"stopped at the memory limit of {memory / GIB:.3g} GiB")

    def _check_progress(self, process: psutil.Process, cpu_seconds: float) -> None:
        if (most := self._limits.idle_seconds) is None:
            return
        is_idle = cpu_seconds == self._cpu_seconds and not process.children()
        self._cpu_seconds, self._idle_polls = cpu_seconds, self._idle_polls + 1 if is_idle else 0
        if self._idle_polls * POLL_SECONDS >= most:
            raise ChildDeadlockError(f"deadlocked, with no CPU time used in {most:g} s")


def refuse_outside_kill(who: str, status: int) -> None:
    """For a child that the tuner did not kill."""
    if -status in (*_FROM_OUTSIDE, *_FROM_ULIMIT):
        hint = "; if the host ran out of memory, lower --jobs" if -status == signal.SIGKILL else ""
        raise HostError(f"{who} was {describe_exit(status)} from outside the tuner{hint}")


def describe_exit(status: int) -> str:
    if status < 0:
        return f"killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exit status {status}"
