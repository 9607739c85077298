"""A dispatch as IREE compiles it with no spec: the time to beat, and in a model the right answer."""

import hashlib
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from tuner.errors import COMPILE_FAILURES, DeviceLostError, TunerError
from tuner.toolchain.builds import PATIENT_CPU_SECONDS, Build, BuildJob
from tuner.tuning.search.context import Context
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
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


def job_for(context: Context, dispatch: Dispatch, spec: str | None, *, patient: bool = False) -> BuildJob:
    if context.measuring:
        job = BuildJob(context.compiler, dispatch.harness, spec, "module")
    else:
        job = BuildJob(context.compiler, dispatch.executable, spec, "kernel")
    return replace(job, cpu_seconds=PATIENT_CPU_SECONDS) if patient else job


def take_baseline(
    context: Context, dispatch: Dispatch, problem: Problem, recipe: Recipe | None, pool: DevicePool
) -> Baseline:
    """Raises TunerError if no candidate could be checked."""
    try:
        build = context.workers.build(job_for(context, dispatch, None, patient=True))
    except COMPILE_FAILURES as error:
        if context.measuring and recipe is None:
            raise TunerError(f"its untuned build, which gives the right answer, fails: {error}") from None
        return Baseline(
            None, case=_case(context, dispatch, problem, recipe, b""), fault=f"does not compile: {error}"
        )
    if not context.measuring:
        return Baseline(build, estimate_build(problem, context.target, None, build))
    case = _case(context, dispatch, problem, recipe, b"" if recipe else build.module)

    def measure(device: Device) -> Timed | None:
        try:
            return context.workers.trial(device, case, build.module, math.inf, _PATIENT_SECONDS)
        except DeviceLostError:
            return None

    devices = context.hardware.devices
    try:
        with ThreadPoolExecutor(len(devices)) as threads:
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
    context: Context, dispatch: Dispatch, problem: Problem, recipe: Recipe | None, baseline: bytes
) -> Case:
    copies = 1
    if context.settings.cache == "cold":
        # Twice the cache, because it does not evict strictly the oldest line.
        size = sum(buffer.byte_size for buffer in dispatch.buffers)
        copies = min(max(2, -(-2 * context.target.cache_bytes // size)), _MOST_COPIES)
    seed = context.settings.seed
    key = hashlib.sha256(repr((dispatch.harness, context.compiler.flags(), recipe, seed, copies)).encode())
    exact = not is_float(problem.dtype)
    return Case(key.hexdigest(), dispatch.buffers, dispatch.precision, exact, seed, copies, recipe, baseline)
