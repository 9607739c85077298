"""Adds one flag after another while the forecast falls, and keeps the few sets that are worth tuning."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tuner.tuning.flags.catalog import OfferedFlag
from tuner.tuning.plan import Plan
from tuner.values.naming import problem_name

_MOST_TUNED = 3
# The forecast is too rough to rule out a set that is less far behind.
_WITHIN_REACH = 1.25
_LEAST_GAIN = 0.99


@dataclass(frozen=True, eq=False)
class FlagSet:
    """The model's dispatches with these flags added, and the forecast of its tuned time."""

    flags: tuple[str, ...]
    plan: Plan
    forecast_us: float

    @property
    def dispatches(self) -> Counter[object]:
        """Equal for two sets that give the same program."""
        return Counter(
            (d.problem and problem_name(d.problem), d.problem and d.problem.fusion, d.buffers, d.calls)
            for d in self.plan.program.dispatches
        )


def shortlist(
    plain: FlagSet,
    offered: Sequence[OfferedFlag],
    read: Callable[[Sequence[tuple[str, ...]]], list[FlagSet]],
    deadline: float,
    *,
    keep_plain: bool = False,
) -> list[FlagSet]:
    """The best forecast first. `read` leaves out the sets under which the model does not compile.

    `keep_plain` is for the CPU, whose forecast is too rough to rule out the user's own flags.
    """
    distinct, best = [plain], plain

    def read_new(sets: Sequence[tuple[str, ...]]) -> list[FlagSet]:
        known = len(distinct)
        for found in read(sets):
            if all(found.dispatches != other.dispatches for other in distinct):
                distinct.append(found)
        return distinct[known:]

    while True:
        further = [own.text for own in offered if not own.always and own.text not in best.flags]
        found = read_new([(*best.flags, flag) for flag in further])
        leader = min(found, key=lambda own: own.forecast_us, default=best)
        if leader.forecast_us >= _LEAST_GAIN * best.forecast_us:
            break
        best = leader
        if time.monotonic() > deadline:
            break
    reach_us = _WITHIN_REACH * best.forecast_us
    near = (own for own in distinct if own.forecast_us <= reach_us or (keep_plain and own is plain))
    chosen = sorted(near, key=lambda own: (own is not best, own is not plain, own.forecast_us))[:_MOST_TUNED]
    return [*chosen, *read_new([(*best.flags, own.text) for own in offered if own.always])]
