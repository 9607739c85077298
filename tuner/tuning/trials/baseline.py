"""A dispatch as IREE compiles it with no spec: the time to beat, and in a model the right answer."""

import hashlib
import math
from dataclasses import dataclass

from tuner.errors import COMPILE_FAILURES, DeviceLostError, TunerError
from tuner.log import logging_threads
from tuner.toolchain.builds import Build
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
from tuner.tuning.trials.testbed import Testbed
from tuner.values.device import Device
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import is_float
from tuner.values.problem import Problem
from tuner.workers.cases import Case, Timed
from tuner.workloads.workload import Recipe

_PATIENT_SECONDS = 3600.0
_LEAST_SECONDS = 20.0
_UPLOAD_BYTES_PER_SECOND = 2e8
_MOST_COPIES = 1024


@dataclass(frozen=True)
class Baseline:
    """`fault` says why the default does not compile, run or give the right numbers."""

    build: Build | None
    time_us: float | None = None
    case: Case | None = None
    fault: str = ""

    @property
    def seconds_allowed(self) -> float:
        """For the check and the timings of one candidate."""
        size = self.case.copies * sum(buffer.byte_size for buffer in self.case.buffers) if self.case else 0
        default_seconds = self.time_us / 1e6 if self.time_us else 60.0
        return _LEAST_SECONDS + 5 * default_seconds + size / _UPLOAD_BYTES_PER_SECOND


def take_baseline(
    testbed: Testbed, dispatch: Dispatch, problem: Problem, recipe: Recipe | None, pool: DevicePool
) -> Baseline:
    """Raises TunerError if no candidate could be checked."""
    try:
        build = testbed.workers.build(testbed.job(dispatch, None, patient=True))
    except COMPILE_FAILURES as error:
        if testbed.measuring and recipe is None:
            raise TunerError(f"its untuned build, which gives the right answer, fails: {error}") from None
        return Baseline(
            None, case=_case(testbed, dispatch, problem, recipe, b""), fault=f"does not compile: {error}"
        )
    if not testbed.measuring:
        return Baseline(build, estimate_build(problem, testbed.target, None, build))
    case = _case(testbed, dispatch, problem, recipe, b"" if recipe else build.module)

    def measure(device: Device) -> Timed | None:
        try:
            return testbed.workers.trial(device, case, build.module, math.inf, _PATIENT_SECONDS)
        except DeviceLostError:
            return None

    devices = testbed.hardware.devices
    try:
        with logging_threads(len(devices)) as threads:
            timings = {
                d: timed for d, timed in zip(devices, threads.map(measure, devices), strict=True) if timed
            }
    except COMPILE_FAILURES as error:
        return Baseline(build, case=case, fault=f"does not run: {error}")
    for device, timed in timings.items():
        pool.calibrate(device, timed.undisturbed_us)
    first = next(iter(timings.values()), None)
    if first is None:
        return Baseline(build, case=case)
    fault = first.mismatch and f"computes wrong numbers: {first.mismatch}"
    return Baseline(build, first.undisturbed_us, case, fault)


def _case(
    testbed: Testbed, dispatch: Dispatch, problem: Problem, recipe: Recipe | None, baseline: bytes
) -> Case:
    copies = 1
    if testbed.cold_cache:
        # Twice the cache, because it does not evict strictly the oldest line.
        size = sum(buffer.byte_size for buffer in dispatch.buffers)
        copies = min(max(2, -(-2 * testbed.target.cache_bytes // size)), _MOST_COPIES)
    seed = testbed.seed
    key = hashlib.sha256(repr((dispatch.harness, testbed.compiler.flags(), recipe, seed, copies)).encode())
    exact = not is_float(problem.dtype)
    return Case(key.hexdigest(), dispatch.buffers, dispatch.precision, exact, seed, copies, recipe, baseline)
