"""A dispatch as IREE compiles it with no spec: the time to beat, if its numbers are right."""

import math
from dataclasses import dataclass, replace

from tuner.cost.estimate import streaming_us
from tuner.errors import COMPILE_FAILURES, DeviceLostError
from tuner.log import logging_threads
from tuner.toolchain.builds import Build
from tuner.tuning.messages import shortened
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
from tuner.tuning.trials.testbed import Testbed
from tuner.values.device import Device
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import NumbersCheck, mean_us, worst
from tuner.values.problem import Problem
from tuner.workers.cases import Case, Timed, case_of
from tuner.workloads.masks import Mask

_PATIENT_SECONDS = 3600.0
_LEAST_SECONDS = 20.0
_UPLOAD_BYTES_PER_SECOND = 2e8
_MOST_COPIES = 1024


@dataclass(frozen=True)
class Baseline:
    """`failure` says why the default does not compile or run. It has a `check` if it ran.

    It sums up `each_length`, shortest first, and has the `case` of the longest.
    """

    build: Build | None
    case: Case
    time_us: float | None = None
    check: NumbersCheck | None = None
    failure: str = ""
    each_length: tuple["Baseline", ...] = ()

    @property
    def right_us(self) -> float:
        """The time that a candidate must beat."""
        return math.inf if self.time_us is None or (self.check and self.check.fault) else self.time_us

    @property
    def seconds_allowed(self) -> float:
        """For the check and the timings of one candidate."""
        default_seconds = self.time_us / 1e6 if self.time_us else 60.0
        return _LEAST_SECONDS + 8 * default_seconds + self.case.byte_size / _UPLOAD_BYTES_PER_SECOND


def take_baseline(
    testbed: Testbed, dispatch: Dispatch, problem: Problem | None, mask: Mask | None, pool: DevicePool
) -> Baseline:
    """Raises TunerError if no candidate could be checked."""
    try:
        build = testbed.workers.build(testbed.job(dispatch, None, patient=True))
    except COMPILE_FAILURES as error:
        failure = f"does not compile: {shortened(error)}"
        each = [Baseline(None, _case(testbed, own, mask, b""), failure=failure) for own in dispatch.ranked]
        return replace(each[-1], each_length=tuple(each))
    # The longest comes last, so it is the one that calibrates the pool.
    each = [
        _at_one_length(
            testbed,
            _case(testbed, own, mask, build.module),
            problem and (own.problem or problem),
            build,
            pool,
        )
        for own in dispatch.ranked
    ]
    times = [own.time_us for own in each if own.time_us]
    checks = [at_length(own.check, dispatch, own.case.dispatch) for own in each if own.check]
    return Baseline(
        build,
        each[-1].case,
        mean_us(times) if len(times) == len(each) else None,
        worst(checks) if checks else None,
        next((own.failure for own in each if own.failure), ""),
        tuple(each),
    )


def at_length(check: NumbersCheck, dispatch: Dispatch, own: Dispatch) -> NumbersCheck:
    """Says at which of the dispatch's lengths a fault was found."""
    if check.fault and (dispatch.shorter or own.length != dispatch.length):
        return replace(check, fault=f"at length {own.length}, {check.fault}")
    return check


def _case(testbed: Testbed, dispatch: Dispatch, mask: Mask | None, module: bytes) -> Case:
    return case_of(dispatch, testbed.seed, mask, _copies(testbed, dispatch), module)


def _at_one_length(
    testbed: Testbed, case: Case, problem: Problem | None, build: Build, pool: DevicePool
) -> Baseline:
    if not testbed.measuring and problem is None:
        return Baseline(build, case, streaming_us(case.dispatch, testbed.target))
    if not testbed.measuring and problem:
        return Baseline(build, case, estimate_build(problem, testbed.target, None, build))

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
        return Baseline(build, case, failure=f"does not run: {shortened(error)}")
    for device, timed in timings.items():
        pool.calibrate(device, timed.undisturbed_us)
    first = next(iter(timings.values()), None)
    return Baseline(build, case, first.undisturbed_us, first.check) if first else Baseline(build, case)


def _copies(testbed: Testbed, dispatch: Dispatch) -> int:
    if not testbed.cold_cache:
        return 1
    # Twice the cache, because it does not evict strictly the oldest line.
    return min(max(2, -(-2 * testbed.target.cache_bytes // dispatch.byte_size)), _MOST_COPIES)
