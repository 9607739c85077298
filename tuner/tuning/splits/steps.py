"""The dispatches around a split op that IREE compiles as it likes, such as the final reduction."""

from dataclasses import dataclass, replace

from tuner.errors import TunerError
from tuner.tuning.trials.baseline import take_baseline
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.workers.cases import Case
from tuner.workers.emulated import emulated_check


@dataclass(frozen=True, eq=False)
class Step:
    """One dispatch of an op, as it would be deployed. `time_us` is from an earlier timing, or an estimate."""

    case: Case
    module: bytes
    calls: int
    time_us: float
    check: NumbersCheck | None = None


def untuned_step(testbed: Testbed, dispatch: Dispatch, *, warm: bool) -> Step:
    """A `warm` one reads what the dispatch before it has left in the cache. Raises if it does not run."""
    own = replace(testbed, cold_cache=False) if warm else testbed
    baseline = take_baseline(own, dispatch, None, None, DevicePool(testbed.hardware.devices))
    if baseline.build is None or baseline.time_us is None:
        raise TunerError(f"{dispatch.name} {baseline.failure or 'does not run'}")
    return Step(baseline.case, baseline.build.module, dispatch.calls, baseline.time_us, baseline.check)


def checked_step(testbed: Testbed, step: Step) -> CheckedOn | None:
    """Where it gave the right numbers. Raises if they were wrong."""
    dispatch = step.case.dispatch
    check = step.check or emulated_check(testbed.workers, testbed.job(dispatch, None), step.case)
    if check.fault:
        raise TunerError(f"{dispatch.name} computes wrong numbers: {check.fault}")
    return check.on
