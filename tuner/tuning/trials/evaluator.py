"""Takes candidates for one dispatch from a spec to a measurement: compile, prove, check, time."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from tuner.errors import COMPILE_FAILURES, ChildCrashError, ChildTimeoutError, TunerError
from tuner.specs.marked import MarkedSpec
from tuner.toolchain.builds import Build, BuildJob
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.baseline import Baseline, take_baseline
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.device import Device
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import Measurement, NumbersCheck, Status
from tuner.values.problem import Problem
from tuner.workers.cases import Timed, case_of
from tuner.workers.emulated import emulated_check
from tuner.workloads.masks import Mask

# A candidate this far behind the best so far is timed once.
_HOPELESS = 1.3
_DRIFT = 0.05


@dataclass(frozen=True)
class Evaluation:
    """`details` is the whole error, of which the measurement has one line."""

    measurement: Measurement
    job: BuildJob
    details: str = ""


class Evaluator:
    """Thread-safe. Each distinct kernel is measured once.

    `checks` has, by a kernel's digest, what was learnt of its numbers after its trial.
    """

    def __init__(
        self,
        testbed: Testbed,
        dispatch: Dispatch,
        problem: Problem,
        mask: Mask | None,
        warn: Callable[[str], None],
    ) -> None:
        self.dispatch = dispatch
        self.checks: dict[str, NumbersCheck] = {}
        self._testbed = testbed
        self._problem = dispatch.problem or problem
        self._mask = mask
        self._warn = warn
        self._pool = DevicePool(testbed.hardware.devices)
        self._baseline: Future[Baseline] | None = None
        self._kernels: dict[str, Future[Measurement]] = {}
        self._crashes: dict[str, str] = {}
        self._best_us = math.inf
        self._lock = threading.Lock()

    def baseline(self) -> Baseline:
        """The first caller takes it, and the others wait."""
        with self._lock:
            first = self._baseline is None
            future = self._baseline = self._baseline or Future()
        if first:
            try:
                future.set_result(
                    take_baseline(self._testbed, self.dispatch, self._problem, self._mask, self._pool)
                )
            except BaseException as error:
                future.set_exception(error)
        return future.result()

    def recall(self, measurements: Iterable[Measurement]) -> None:
        for measurement in measurements:
            if measurement.kernel and measurement.status in (Status.OK, Status.WRONG_RESULT):
                future = self._kernels[measurement.kernel.digest] = Future()
                future.set_result(measurement)
                self._best_us = min(self._best_us, measurement.time_us or math.inf)

    def evaluate(self, spec: MarkedSpec, config: Config | None) -> Evaluation:
        job = self._testbed.job(self.dispatch, spec.text)
        try:
            build = self._testbed.workers.build(job)
        except COMPILE_FAILURES as error:
            return Evaluation(self._failure(error), job, error.details)
        if not self._applied(spec, build):
            missed = self._outcome(
                Status.NOT_APPLIED, build, error="no entry of the spec matched the dispatch"
            )
            return Evaluation(missed, job)
        measurement = self.assess(build, config)
        return Evaluation(measurement, job, self._crashes.get(build.kernel.digest, ""))

    def assess(self, build: Build, config: Config | None) -> Measurement:
        baseline = self.baseline()
        if baseline.build and baseline.build.kernel.digest == build.kernel.digest:
            if baseline.failure:
                return self._outcome(
                    Status.CRASHED, build, error=f"IREE's default kernel, which {baseline.failure}"
                )
            same = self._outcome(
                Status.DUPLICATE, build, baseline.time_us, "the same kernel as IREE's default"
            )
            return same.after(baseline.check) if baseline.check else same
        with self._lock:
            earlier = self._kernels.get(build.kernel.digest)
            own = self._kernels.setdefault(build.kernel.digest, Future())
        if earlier:
            known = earlier.result()
            return replace(known, status=Status.DUPLICATE) if known.status is Status.OK else known
        try:
            own.set_result(self._measure(build, config, baseline))
        except BaseException as error:
            own.set_exception(error)
        if own.result().status is Status.TIMEOUT:
            with self._lock:
                del self._kernels[build.kernel.digest]
        return own.result()

    def race(self, entrants: Sequence[tuple[Build, Config | None]]) -> list[Timed]:
        """Times `entrants` in turns on one card. Warns if the default is among them, and has drifted."""
        baseline, testbed = self.baseline(), self._testbed
        case = baseline.case
        if not testbed.measuring:
            estimates = (estimate_build(self._problem, testbed.target, config, b) for b, config in entrants)
            return [Timed((estimate,)) for estimate in estimates]

        def run(device: Device) -> list[Timed]:
            try:
                timings = testbed.workers.race(
                    device, case, [b.module for b, _ in entrants], baseline.seconds_allowed
                )
            except COMPILE_FAILURES as error:
                return [Timed((), failure=f"the device cannot be used: {error}")] * len(entrants)
            before = self._pool.baseline_us(device)
            if before and entrants[0][0] is baseline.build and timings[0].samples_us:
                now = timings[0].undisturbed_us
                if abs(now / before - 1) > _DRIFT:
                    self._warn(
                        f"the baseline of {self.dispatch.name} drifted from {before:.4g} to {now:.4g} µs"
                        " during the search, so trial times are rough; the finals were timed in turns"
                    )
            return timings

        timings = self._pool.on_first(run)
        for (build, _), timed in zip(entrants, timings, strict=True):
            if timed.check.fault:
                self.checks[build.kernel.digest] = timed.check
        return timings

    def emulate(self, digest: str, job: BuildJob, dispatch: Dispatch | None = None) -> NumbersCheck:
        """Executes the kernel that `job` builds. `dispatch` is this one as the job's flags leave it."""
        if digest not in self.checks:
            case = self.baseline().case
            case = case_of(dispatch, case.seed, case.mask) if dispatch else case
            try:
                self.checks[digest] = emulated_check(self._testbed.workers, job, case)
            except COMPILE_FAILURES as error:
                self.checks[digest] = NumbersCheck(reason=f"it does not compile into a module: {error}")
        return self.checks[digest]

    def _applied(self, spec: MarkedSpec, build: Build) -> bool:
        if spec.mark:
            return spec.shows_in(build.configured)
        default = self.baseline().build
        return default is None or default.kernel.digest != build.kernel.digest

    def _measure(self, build: Build, config: Config | None, baseline: Baseline) -> Measurement:
        case = baseline.case
        if not self._testbed.measuring:
            return self._outcome(
                Status.OK, build, estimate_build(self._problem, self._testbed.target, config, build)
            )

        def run(device: Device) -> Measurement:
            scale = self._pool.scale(device)
            hopeless_us = _HOPELESS * min(self._best_us, baseline.right_us) / scale
            try:
                timed = self._testbed.workers.trial(
                    device, case, build.module, hopeless_us, baseline.seconds_allowed
                )
            except COMPILE_FAILURES as error:
                self._crashes[build.kernel.digest] = error.details
                return replace(self._failure(error), kernel=build.kernel, device=str(device))
            outcome = self._outcome(Status.OK, build, timed.undisturbed_us * scale, device=str(device))
            outcome = outcome.after(timed.check)
            self._best_us = min(self._best_us, outcome.time_us or math.inf)
            return outcome

        return self._pool.on_any(run)

    def _outcome(
        self, status: Status, build: Build, time_us: float | None = None, error: str = "", device: str = ""
    ) -> Measurement:
        return Measurement(status, self._testbed.hardware.source, time_us, error, build.kernel, device)

    def _failure(self, error: TunerError) -> Measurement:
        statuses = {ChildTimeoutError: Status.TIMEOUT, ChildCrashError: Status.CRASHED}
        return Measurement(
            statuses.get(type(error), Status.COMPILE_FAILED), self._testbed.hardware.source, error=str(error)
        )


def evaluators_of(testbed: Testbed, group: DispatchGroup, warn: Callable[[str], None]) -> list[Evaluator]:
    """Those of the group's dispatches, then of its other matches. The trials use the first."""
    dispatches = (*group.dispatches, *group.other_matches)
    return [Evaluator(testbed, dispatch, group.problem, group.mask, warn) for dispatch in dispatches]
