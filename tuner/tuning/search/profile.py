"""Where a program's time goes before it is tuned."""

import contextlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace

from tuner.cost.estimate import floor_us
from tuner.errors import COMPILE_FAILURES, DeviceLostError
from tuner.toolchain.builds import Build
from tuner.tuning.plan import Listing, Plan
from tuner.tuning.trials.estimating import estimate_build
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import mean_us
from tuner.workers.cases import case_of


def untuned_times(
    wanted: Sequence[tuple[Testbed, Dispatch]], deadline: float = math.inf
) -> list[float | None]:
    """Of one call of each. It is infinite if IREE's default fails, and None if it was not found.

    The largest come first, and none is begun after the `deadline`.
    """

    def time_of(at: int) -> float | None:
        testbed, dispatch = wanted[at]
        if not (testbed.measuring or dispatch.problem):
            return floor_us(dispatch, testbed.target) if dispatch.buffers else None
        if not dispatch.harness or time.monotonic() > deadline:
            return None
        try:
            build = testbed.workers.build(testbed.job(dispatch, None, patient=True))
        except COMPILE_FAILURES:
            return math.inf
        with contextlib.suppress(*COMPILE_FAILURES, DeviceLostError):
            return mean_us([_built_us(testbed, own, build) for own in dispatch.ranked])
        return None

    if not wanted:
        return []
    first = wanted[0][0]
    order = sorted(range(len(wanted)), key=lambda at: -floor_us(wanted[at][1], first.target))
    with first.threads(first.capacity) as threads:
        times = dict(zip(order, threads.map(time_of, order), strict=True))
    return [times[at] for at in range(len(wanted))]


def _built_us(testbed: Testbed, dispatch: Dispatch, build: Build) -> float:
    if dispatch.problem and not testbed.measuring:
        return estimate_build(dispatch.problem, testbed.target, None, build)
    return testbed.workers.rough_us(
        testbed.hardware.devices[0], case_of(dispatch, testbed.seed), build.module
    )


def with_shares(testbed: Testbed, plans: Sequence[Plan]) -> list[Listing]:
    """The rows of `--list`. A dispatch whose default has no time has no share."""
    dispatches = [
        (plan, dispatch) for plan in plans for dispatch in plan.program.dispatches if dispatch.calls
    ]
    times = untuned_times([(testbed, dispatch) for _, dispatch in dispatches])
    totals = {
        plan.label(dispatch): (dispatch.calls, dispatch.calls * time_us)
        for (plan, dispatch), time_us in zip(dispatches, times, strict=True)
        if time_us and time_us < math.inf
    }
    total_us, source = sum(time_us for _, time_us in totals.values()), testbed.hardware.source
    return [
        replace(row, calls=totals[row.name][0], share=totals[row.name][1] / total_us, source=source)
        if row.name in totals
        else row
        for plan in plans
        for row in plan.listing()
    ]
