"""Takes candidates for one dispatch from a spec to a measurement: compile, prove, check, time."""

import math
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace

from tuner.errors import COMPILE_FAILURES, ChildCrashError, ChildTimeoutError, TunerError
from tuner.specs.marked import MarkedSpec
from tuner.toolchain.builds import Build
from tuner.tuning.search.context import Context
from tuner.tuning.trials.baseline import Baseline, job_for, take_baseline
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.estimating import estimate_build
from tuner.values.config import Config
from tuner.values.device import Device
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import Measurement, Status
from tuner.values.problem import Problem
from tuner.workers.cases import Timed
from tuner.workloads.workload import Recipe

# A candidate this far behind the best so far is timed once.
_HOPELESS = 1.3
_DRIFT = 0.05


class Evaluator:
    """Thread-safe. Each distinct kernel is measured once."""

    def __init__(self, context: Context, dispatch: Dispatch, problem: Problem, recipe: Recipe | None) -> None:
        self.dispatch = dispatch
        self._context = context
        self._problem = dispatch.problem or problem
        self._recipe = recipe
        self._pool = DevicePool(context.hardware.devices)
        self._baseline: Future[Baseline] | None = None
        self._kernels: dict[str, Future[Measurement]] = {}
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
                    take_baseline(self._context, self.dispatch, self._problem, self._recipe, self._pool)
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

    def evaluate(self, spec: MarkedSpec, config: Config | None) -> Measurement:
        try:
            build = self._context.workers.build(job_for(self._context, self.dispatch, spec.text))
        except COMPILE_FAILURES as error:
            return self._failure(error)
        if not self._applied(spec, build):
            return self._outcome(Status.NOT_APPLIED, build, error="no entry of the spec matched the dispatch")
        return self.assess(build, config)

    def assess(self, build: Build, config: Config | None) -> Measurement:
        baseline = self.baseline()
        if baseline.build and baseline.build.kernel.digest == build.kernel.digest:
            if baseline.fault:
                return self._outcome(
                    Status.WRONG_RESULT, build, error=f"IREE's default kernel, which {baseline.fault}"
                )
            return self._outcome(
                Status.DUPLICATE, build, baseline.time_us, "the same kernel as IREE's default"
            )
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
        baseline, context = self.baseline(), self._context
        case = baseline.case
        if not context.measuring or case is None:
            estimates = (estimate_build(self._problem, context.target, config, b) for b, config in entrants)
            return [Timed((estimate,), "") for estimate in estimates]

        def run(device: Device) -> list[Timed]:
            timings = context.workers.race(
                device, case, [b.module for b, _ in entrants], baseline.seconds_allowed
            )
            before = self._pool.baseline_us(device)
            if before and entrants[0][0] is baseline.build:
                now = timings[0].undisturbed_us
                if abs(now / before - 1) > _DRIFT:
                    context.warn(
                        f"the baseline of {self.dispatch.name} drifted from {before:.4g} to {now:.4g} µs"
                        " during the search, so trial times are rough; the finals were timed in turns"
                    )
            return timings

        return self._pool.on_first(run)

    def _applied(self, spec: MarkedSpec, build: Build) -> bool:
        if spec.mark:
            return spec.shows_in(build.configured)
        default = self.baseline().build
        return default is None or default.kernel.digest != build.kernel.digest

    def _measure(self, build: Build, config: Config | None, baseline: Baseline) -> Measurement:
        case = baseline.case
        if not self._context.measuring or case is None:
            return self._outcome(
                Status.OK, build, estimate_build(self._problem, self._context.target, config, build)
            )

        def run(device: Device) -> Measurement:
            scale = self._pool.scale(device)
            hopeless_us = _HOPELESS * min(self._best_us, baseline.time_us or math.inf) / scale
            try:
                timed = self._context.workers.trial(
                    device, case, build.module, hopeless_us, baseline.seconds_allowed
                )
            except COMPILE_FAILURES as error:
                return replace(self._failure(error), kernel=build.kernel, device=str(device))
            if timed.mismatch:
                return self._outcome(Status.WRONG_RESULT, build, error=timed.mismatch, device=str(device))
            time_us = timed.undisturbed_us * scale
            self._best_us = min(self._best_us, time_us)
            return self._outcome(Status.OK, build, time_us, device=str(device))

        return self._pool.on_any(run)

    def _outcome(
        self, status: Status, build: Build, time_us: float | None = None, error: str = "", device: str = ""
    ) -> Measurement:
        return Measurement(status, self._context.hardware.source, time_us, error, build.kernel, device)

    def _failure(self, error: TunerError) -> Measurement:
        statuses = {ChildTimeoutError: Status.TIMEOUT, ChildCrashError: Status.CRASHED}
        return Measurement(
            statuses.get(type(error), Status.COMPILE_FAILED), self._context.hardware.source, error=str(error)
        )
