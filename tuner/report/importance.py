"""Which knobs mattered in a search."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from tuner.knobs import KnobValue
from tuner.values.config import Config
from tuner.values.measurement import Trial

FEWEST_TRIALS = 8


@dataclass(frozen=True)
class Setting:
    """One value of a knob."""

    value: KnobValue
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

    A knob is scored among the trials that set it, if there are enough. The share is a one-way ANOVA's epsilon
    squared, which takes away what a knob with that many values would explain by chance. Largest first.
    """
    timed = [(t.config, t.measurement.time_us) for t in trials if t.config and t.measurement.time_us]
    importances = []
    for knob in dict.fromkeys(knob for config, _ in timed for knob in config):
        own = [(config, time_us) for config, time_us in timed if knob in config]
        groups: dict[KnobValue, list[float]] = defaultdict(list)
        for config, time_us in own:
            groups[config[knob]].append(time_us)
        if len(own) >= FEWEST_TRIALS and len(groups) > 1:
            settings = [Setting(value, len(times), min(times)) for value, times in groups.items()]
            settings.sort(key=lambda setting: setting.best_us)
            importances.append(Importance(knob, _explained(knob, own), tuple(settings)))
    return sorted(importances, key=lambda importance: -importance.share)


def _explained(knob: str, timed: Sequence[tuple[Config, float]]) -> float:
    """Pipelines differ far more than their knobs do, so times are compared only within a pipeline."""
    pipelines = [None if knob == "pipeline" else config.get("pipeline") for config, _ in timed]
    logs = [math.log(time_us) for _, time_us in timed]
    total = _variance_within(pipelines, logs)
    left = _variance_within(list(zip(pipelines, (config[knob] for config, _ in timed), strict=True)), logs)
    return max(0.0, 1 - left / total) if total and left is not None else 0.0


def _variance_within(groups: Sequence[Hashable], values: Sequence[float]) -> float | None:
    """The pooled variance of the values around the means of their groups. None if no group has two."""
    members: dict[Hashable, list[float]] = defaultdict(list)
    for group, value in zip(groups, values, strict=True):
        members[group].append(value)
    freedom = len(values) - len(members)
    return sum(map(_squares, members.values())) / freedom if freedom else None


def _squares(values: list[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values) if min(values) < max(values) else 0.0
