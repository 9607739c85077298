"""Takes candidates for one dispatch from a spec to a measurement: compile, prove, check, time."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace

from tuner.errors import (
    COMPILE_FAILURES,
    ChildCrashError,
    ChildTimeoutError,
    DeviceLostError,
    InternalError,
    TunerError,
)
from tuner.log import log
from tuner.specs.marked import MarkedSpec
from tuner.toolchain.builds import Build, BuildJob
from tuner.tuning.messages import shortened
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.baseline import Baseline, at_length, take_baseline
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.device import Device
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import Measurement, NumbersCheck, Status, mean_us, worst
from tuner.values.numbers import figure
from tuner.values.problem import Problem
from tuner.workers.cases import Timed, case_of
from tuner.workers.emulated import emulated_check
from tuner.workloads.masks import Mask

# A candidate this far behind the best so far is timed once.
_HOPELESS = 1.3
# A default that takes this long, and this many times as long as every finalist, keeps its first timing.
_LONG_US, _OUTCLASSED = 1e5, 2.0


@dataclass(frozen=True)
class Evaluation:
    """`details` is the whole error, of which the measurement has one line."""

    measurement: Measurement
    job: BuildJob
    details: str = ""


class Evaluator:
    """Thread-safe. Each distinct kernel is measured once, at each length over which its dispatch is ranked.

    `checks` has, by a kernel's digest, what was learnt of its numbers after its trial. `unchecked_lengths`
    are the awkward ones at which a kernel could not be checked. `drift_us` has the default's time before the
    trials and in the finals, if this run timed any trial. `on_failure` hears at once if the default fails.
    """

    def __init__(
        self,
        testbed: Testbed,
        dispatch: Dispatch,
        problem: Problem,
        mask: Mask | None,
        on_failure: Callable[[str], None] = log.info,
    ) -> None:
        self.dispatch = dispatch
        self.checks: dict[str, NumbersCheck] = {}
        self.unchecked_lengths: set[int] = set()
        self.drift_us: tuple[float, float] | None = None
        self._testbed = testbed
        self._problem = dispatch.problem or problem
        self._mask = mask
        self._on_failure = on_failure
        self._has_timed_trials = False
        self._pool = DevicePool(testbed.hardware.devices)
        self._baseline: Future[Baseline] | None = None
        self._kernels: dict[str, Future[Measurement]] = {}
        self._crashes: dict[str, str] = {}
        self._awkward: dict[str, NumbersCheck] = {}
        self._best_us: tuple[float, ...] = (math.inf,) * len(dispatch.ranked)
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
            if (baseline := future.result()).failure:
                self._on_failure(f"IREE's default for {self.dispatch.name} {baseline.failure}")
        return future.result()

    @property
    def has_wrong_default(self) -> bool:
        """As far as is known yet."""
        taken = self._baseline and self._baseline.done() and not self._baseline.exception()
        return bool(taken and (check := self.baseline().check) and check.fault)

    def within(self, dispatch: Dispatch) -> "Evaluator":
        """For this dispatch as IREE specialises it. It has this one's baseline at its one ranked length."""
        own = next(b for b in self.baseline().each_length if b.case.dispatch.length == dispatch.length)
        narrower = Evaluator(self._testbed, dispatch, self._problem, self._mask)
        narrower._baseline = Future()
        narrower._baseline.set_result(replace(own, each_length=(own,)))
        return narrower

    def recall(self, measurements: Iterable[Measurement]) -> None:
        for measurement in measurements:
            if measurement.kernel and measurement.status in (Status.OK, Status.WRONG_RESULT):
                future = self._kernels[measurement.kernel.digest] = Future()
                future.set_result(measurement)
                self._note(measurement)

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

    def known(self, build: Build) -> Measurement | None:
        """What a finished trial found of this kernel."""
        future = self._kernels.get(build.kernel.digest)
        return future.result() if future and future.done() else None

    def race(self, entrants: Sequence[tuple[Build, Config | None]]) -> list[dict[int, Timed]]:
        """Times `entrants` in turns on one card, and returns their times by length. One that fails stops."""
        results: list[dict[int, Timed]] = [{} for _ in entrants]
        for position, baseline in enumerate(self.baseline().each_length):
            dispatch = baseline.case.dispatch
            left = [at for at, own in enumerate(results) if not any(t.failure for t in own.values())]
            if baseline.time_us and baseline.check and self._is_outclassed(entrants, position):
                results[0][dispatch.length] = Timed((baseline.time_us,), baseline.check)
                left = [at for at in left if at]
            timings = self._race(baseline, [entrants[at] for at in left]) if left else []
            for at, timed in zip(left, timings, strict=True):
                check = at_length(timed.check, self.dispatch, dispatch)
                results[at][dispatch.length] = replace(timed, check=check)
                if check.fault:
                    self.checks[entrants[at][0].kernel.digest] = check
        return results

    def emulate(self, digest: str, job: BuildJob, dispatch: Dispatch | None = None) -> NumbersCheck:
        """Executes the kernel that `job` builds. `dispatch` is this one as the job's flags leave it."""

        def check(own: Dispatch) -> NumbersCheck:
            try:
                return emulated_check(
                    self._testbed.workers, job, case_of(own, self._testbed.seed, self._mask)
                )
            except COMPILE_FAILURES as error:
                return NumbersCheck(reason=f"it does not compile into a module: {shortened(error)}")

        if digest not in self.checks:
            self.checks[digest] = (
                check(dispatch) if dispatch else self._until_wrong(check, self.dispatch.ranked)
            )
        return self.checks[digest]

    def check_awkward(self, digest: str, job: BuildJob) -> NumbersCheck:
        """Runs the kernel that `job` builds on a device, at the lengths that are checked but not ranked."""
        testbed, baseline = self._testbed, self.baseline()
        module = testbed.workers.build(job).module

        def check(own: Dispatch) -> NumbersCheck:
            case = case_of(own, testbed.seed, self._mask, baseline=baseline.case.baseline)
            try:
                return self._pool.on_any(
                    lambda device: testbed.workers.trial(device, case, module, 0, baseline.seconds_allowed)
                ).check
            except COMPILE_FAILURES as error:
                return NumbersCheck(fault=f"it does not run: {shortened(error)}")
            except (InternalError, DeviceLostError):
                raise
            except TunerError as error:
                return NumbersCheck(reason=str(error))

        if digest not in self._awkward:
            self._awkward[digest] = self._until_wrong(check)
            if self._awkward[digest].fault:
                self.checks[digest] = self._awkward[digest]
        return self._awkward[digest]

    def _until_wrong(
        self, check: Callable[[Dispatch], NumbersCheck], ranked: Sequence[Dispatch] = ()
    ) -> NumbersCheck:
        """The awkward lengths come first. One that cannot be checked is noted, and does not count."""
        checks = []
        for own in (*self.dispatch.awkward, *ranked):
            found = at_length(check(own), self.dispatch, own)
            if found.fault:
                return found
            if found.reason and any(own is awkward for awkward in self.dispatch.awkward):
                self.unchecked_lengths.add(own.length)
            else:
                checks.append(found)
        return worst(checks) if checks else NumbersCheck()

    def _is_outclassed(self, entrants: Sequence[tuple[Build, Config | None]], position: int) -> bool:
        """Whether the first is the default, and too slow at this length for a race to matter."""
        (first, _), *others = entrants
        default_us = self.baseline().each_length[position].right_us
        if first is not self.baseline().build or not others or not _LONG_US < default_us < math.inf:
            return False
        trials = [self.known(build) for build, _ in others]
        times = [own and own.time_us and (own.lengths_us or (own.time_us,))[position] for own in trials]
        return all(time_us and _OUTCLASSED * time_us < default_us for time_us in times)

    def _race(self, baseline: Baseline, entrants: Sequence[tuple[Build, Config | None]]) -> list[Timed]:
        """At one length."""
        testbed, case = self._testbed, baseline.case
        if not testbed.measuring:
            return [Timed((self._estimate(baseline, config, build),)) for build, config in entrants]

        def run(device: Device) -> list[Timed]:
            try:
                timings = testbed.workers.race(
                    device, case, [b.module for b, _ in entrants], baseline.seconds_allowed
                )
            except COMPILE_FAILURES as error:
                return [Timed((), failure=f"the device cannot be used: {error}")] * len(entrants)
            before = case is self.baseline().case and self._pool.baseline_us(device)
            if before and entrants[0][0] is baseline.build and timings[0].samples_us:
                now = timings[0].undisturbed_us
                self.drift_us = (before, now) if self._has_timed_trials else None
                times = f"{figure(before)} µs at first, and {figure(now)} µs in the finals"
                log.info("IREE's default for %s took %s", self.dispatch.name, times)
            return timings

        return self._pool.on_first(run)

    def _estimate(self, baseline: Baseline, config: Config | None, build: Build) -> float:
        problem = baseline.case.dispatch.problem or self._problem
        return estimate_build(problem, self._testbed.target, config, build)

    def _applied(self, spec: MarkedSpec, build: Build) -> bool:
        if spec.mark:
            return spec.shows_in(build.configured)
        default = self.baseline().build
        return default is None or default.kernel.digest != build.kernel.digest

    def _measure(self, build: Build, config: Config | None, baseline: Baseline) -> Measurement:
        if not self._testbed.measuring:
            return self._timed(build, [self._estimate(own, config, build) for own in baseline.each_length])

        def run(device: Device) -> Measurement:
            scale, self._has_timed_trials = self._pool.scale(device), True
            times, checks = [], []
            for own, best_us in zip(baseline.each_length, self._best_us, strict=True):
                hopeless_us = _HOPELESS * min(best_us, own.right_us) / scale
                try:
                    timed = self._testbed.workers.trial(
                        device, own.case, build.module, hopeless_us, own.seconds_allowed
                    )
                except COMPILE_FAILURES as error:
                    self._crashes[build.kernel.digest] = error.details
                    return replace(self._failure(error), kernel=build.kernel, device=str(device))
                times.append(timed.undisturbed_us * scale)
                checks.append(at_length(timed.check, self.dispatch, own.case.dispatch))
                if timed.check.fault:
                    break
            outcome = replace(self._timed(build, times), device=str(device)).after(worst(checks))
            self._note(outcome)
            return outcome

        return self._pool.on_any(run)

    def _note(self, measurement: Measurement) -> None:
        """Keeps the times of the best kernel so far."""
        times = measurement.lengths_us or (measurement.time_us or math.inf,)
        if len(times) == len(self._best_us) and math.prod(times) < math.prod(self._best_us):
            self._best_us = times

    def _timed(self, build: Build, times_us: Sequence[float]) -> Measurement:
        each = tuple(times_us) if self.dispatch.shorter else ()
        return replace(self._outcome(Status.OK, build, mean_us(times_us)), lengths_us=each)

    def _outcome(
        self, status: Status, build: Build, time_us: float | None = None, error: str = ""
    ) -> Measurement:
        return Measurement(status, self._testbed.hardware.source, time_us, error, build.kernel)

    def _failure(self, error: TunerError) -> Measurement:
        statuses = {ChildTimeoutError: Status.TIMEOUT, ChildCrashError: Status.CRASHED}
        return Measurement(
            statuses.get(type(error), Status.COMPILE_FAILED), self._testbed.hardware.source, error=str(error)
        )


def evaluators_of(testbed: Testbed, group: DispatchGroup) -> list[Evaluator]:
    """Those of the group's dispatches, then of its other matches. The trials use the first."""
    dispatches = (*group.dispatches, *group.other_matches)
    return [Evaluator(testbed, dispatch, group.problem, group.mask) for dispatch in dispatches]
