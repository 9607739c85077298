"""Which knobs mattered in a search."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from tuner.knobs import KnobValue
from tuner.values.measurement import Trial

FEWEST_TRIALS = 8


@dataclass(frozen=True)
class Setting:
    """One value of a knob. `value` is None where a config leaves the knob to IREE."""

    value: KnobValue | None
    trials: int
    best_us: float


@dataclass(frozen=True)
class Importance:
    """`share` is from 0 to 1, and `settings` are fastest first."""

    knob: str
    share: float
    settings: tuple[Setting, ...]


def knob_importances(trials: Iterable[Trial]) -> list[Importance]:
    """For each knob that varied, the share of the variance of log time that it explains alone.

    The share is a one-way ANOVA's epsilon squared, which takes away what a knob with that many values
    would explain by chance. Largest first; empty if too few trials have a time.
    """
    timed = [(t.config, t.measurement.time_us) for t in trials if t.config and t.measurement.time_us]
    if len(timed) < FEWEST_TRIALS:
        return []
    importances = []
    for knob in dict.fromkeys(knob for config, _ in timed for knob in config):
        groups: dict[KnobValue | None, list[float]] = defaultdict(list)
        for config, time_us in timed:
            groups[config.get(knob)].append(time_us)
        if len(groups) > 1:
            settings = [Setting(value, len(times), min(times)) for value, times in groups.items()]
            settings.sort(key=lambda setting: setting.best_us)
            importances.append(Importance(knob, _explained(groups.values()), tuple(settings)))
    return sorted(importances, key=lambda importance: -importance.share)


def _explained(groups: Iterable[list[float]]) -> float:
    logs = [[math.log(time_us) for time_us in group] for group in groups]
    pooled = [value for group in logs for value in group]
    if len(pooled) == len(logs) or min(pooled) == max(pooled):
        return 0.0
    within = sum(map(_squares, logs)) / (len(pooled) - len(logs))
    return max(0.0, 1 - within / (_squares(pooled) / (len(pooled) - 1)))


def _squares(values: list[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values)
