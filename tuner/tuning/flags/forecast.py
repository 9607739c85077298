"""A program's time once it is tuned, from the cost model and with nothing compiled."""

import contextlib
import threading
from collections.abc import Sequence

from tuner.cost.estimate import floor_us
from tuner.cost.prior import prior_us
from tuner.errors import EmptySpaceError
from tuner.schedules.kinds import CONFIG, KERNEL, Choice, kinds_of
from tuner.schedules.space import legal_configs
from tuner.tuning.plan import Plan
from tuner.values.dispatch import Dispatch, Program
from tuner.values.problem import Problem
from tuner.values.target import Target

# How much longer than the data sheet allows IREE's default is taken to be.
UNTUNED = 2.0
# With that, a product that no config fits runs at an eighth of the peak, about as an H100's defaults do.
_UNTUNED_PEAK_SHARE = 0.25


class TunedTimes:
    """`plain` is the program under the user's own flags. Thread-safe."""

    def __init__(self, target: Target, schedule: Choice, plain: Program) -> None:
        self._target = target
        self._kinds = [kind for kind in (KERNEL, CONFIG) if kind in kinds_of(schedule)]
        self._plain = _products(plain)
        self._known: dict[Problem, float] = {}
        self._lock = threading.Lock()

    def program_us(self, plan: Plan) -> float:
        """Products that a flag has turned into ops that cannot be tuned still cost their share."""
        tuned = {dispatch.name for group in plan.groups for dispatch in group.dispatches}
        total = sum(
            dispatch.calls * self.dispatch_us(dispatch, tuned=dispatch.name in tuned)
            for dispatch in plan.program.dispatches
        )
        hidden = 1 - _flops(_products(plan.program)) / max(_flops(self._plain), 1) if self._plain else 0
        return total + UNTUNED * max(hidden, 0) * sum(d.calls * self.dispatch_us(d) for d in self._plain)

    def dispatch_us(self, dispatch: Dispatch, *, tuned: bool = True) -> float:
        floor = floor_us(dispatch, self._target)
        if not (tuned and dispatch.problem) or dispatch.problem.op.auxiliary:
            return UNTUNED * floor
        with self._lock:
            if dispatch.problem not in self._known:
                self._known[dispatch.problem] = self._best_prior_us(dispatch.problem)
        if tuned_us := self._known[dispatch.problem]:
            return max(floor, tuned_us)
        return UNTUNED * floor_us(dispatch, self._target, _UNTUNED_PEAK_SHARE)

    def _best_prior_us(self, problem: Problem) -> float:
        """A kernel is the faster wherever there is one. It is 0 if nothing is legal."""
        for kind in self._kinds:
            with contextlib.suppress(EmptySpaceError):
                return float(
                    prior_us(problem, self._target, legal_configs(problem, self._target, kind)).min()
                )
        return 0.0


def _products(program: Program) -> list[Dispatch]:
    return [d for d in program.dispatches if d.calls and d.problem and not d.problem.op.auxiliary]


def _flops(dispatches: Sequence[Dispatch]) -> int:
    return sum(d.calls * d.problem.flops for d in dispatches if d.problem)
