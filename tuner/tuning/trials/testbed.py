"""Where a run compiles and measures."""

import contextlib
import math
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from tuner.log import logging_threads
from tuner.toolchain.builds import PATIENT_CPU_SECONDS, BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.tuning.trials.hardware import Hardware
from tuner.values.dispatch import Dispatch
from tuner.values.target import Target
from tuner.workers.interface import Workers

_LEAST_SECONDS, _LEAST_PATIENT_SECONDS = 5, 25


@dataclass
class Cutoff:
    """When the trials that are now being run should have ended."""

    at: float = math.inf


@dataclass(frozen=True)
class Testbed:
    """`seed` is that of the random inputs. With `cold_cache`, operands stay out of the device's cache.

    A slow compile is given up sooner as the run's `deadline` nears, or the `cutoff` if it is a trial's.
    """

    compiler: Compiler
    workers: Workers
    hardware: Hardware
    seed: int = 0
    cold_cache: bool = False
    deadline: float = math.inf
    cutoff: Cutoff = field(default_factory=Cutoff, compare=False)

    @property
    def target(self) -> Target:
        return self.hardware.target

    @property
    def measuring(self) -> bool:
        return bool(self.hardware.devices)

    @property
    def capacity(self) -> int:
        """The trials in flight that keep every core compiling while a device measures."""
        slots = self.workers.slots
        return slots + (max(slots // 2, 1) if self.measuring else 0)

    def job(self, dispatch: Dispatch, spec: str | None, *, patient: bool = False) -> BuildJob:
        """A module that can be run if there is a device, and otherwise the kernel alone."""
        if self.measuring:
            job = BuildJob(self.compiler, dispatch.harness, spec, "module")
        else:
            job = BuildJob(self.compiler, dispatch.executable, spec, "kernel")
        if patient:
            seconds = _within(
                (self.deadline - time.monotonic()) / 3, _LEAST_PATIENT_SECONDS, PATIENT_CPU_SECONDS
            )
        else:
            seconds = _within(self.cutoff.at - time.monotonic(), _LEAST_SECONDS, job.cpu_seconds or math.inf)
        return replace(job, cpu_seconds=seconds)

    @contextlib.contextmanager
    def threads(self, count: int) -> Iterator[ThreadPoolExecutor]:
        """On Ctrl-C, stops the children before it waits for the threads."""
        with logging_threads(count) as threads:
            try:
                yield threads
            except KeyboardInterrupt:
                self.workers.cancel()
                raise


def _within(seconds: float, least: float, most: float) -> float:
    return float(round(min(max(seconds, least), most)))
