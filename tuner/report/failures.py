"""Groups a search's failed trials by cause."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tuner.values.measurement import Status, Trial

_MESSAGE_LENGTH = 600
# What differs between two reports of one fault: paths, addresses and numbers.
_PARTICULARS = re.compile(r"/\S+|0x[0-9a-f]+|\d[\d.]*(?:e[+-]?\d+)?")


@dataclass(frozen=True)
class Cause:
    """`example` is the message of the first of `trials`."""

    status: Status
    example: str
    trials: tuple[int, ...]


def failures_by_cause(trials: Iterable[Trial]) -> list[Cause]:
    """Most frequent first. A duplicate is not a failure."""
    groups: dict[tuple[Status, str], list[Trial]] = defaultdict(list)
    for trial in trials:
        outcome = trial.measurement
        if outcome.failed:
            groups[outcome.status, _PARTICULARS.sub("#", _shortened(outcome.error))].append(trial)
    causes = [
        Cause(status, _shortened(group[0].measurement.error), tuple(trial.number for trial in group))
        for (status, _), group in groups.items()
    ]
    return sorted(causes, key=lambda cause: -len(cause.trials))


def _shortened(message: str) -> str:
    return message if len(message) <= _MESSAGE_LENGTH else message[:_MESSAGE_LENGTH] + "…"
