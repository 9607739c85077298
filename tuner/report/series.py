"""The data behind the page's charts, as `templates/report/charts.js` reads it."""

from collections.abc import Iterable
from typing import Any

from tuner.knobs import KnobValue
from tuner.report.importance import FEWEST_TRIALS, knob_importances
from tuner.report.profile import DEFAULT, Profile, winner_kind
from tuner.schedules.registry import kind_of
from tuner.values.measurement import Status
from tuner.values.result import DispatchResult
from tuner.values.roofline import Roofline


def chart_series(result: DispatchResult) -> dict[str, Any]:
    """Column by column, to keep the page small. Times of the other source never share an axis with these."""
    trials = [
        trial
        for trial in sorted(result.trials, key=lambda trial: trial.number)
        if not trial.measurement.failed
        and trial.measurement.source is result.source
        and trial.measurement.time_us
    ]
    points = [trial for trial in trials if trial.measurement.status is Status.OK]
    kernels = [trial.measurement.kernel for trial in points]
    knobs = dict.fromkeys(knob for trial in points for knob in trial.config or ())
    ends = (
        _roofline_point("IREE's default", DEFAULT, result.limits, result.default_us),
        _roofline_point("best", winner_kind(result), result.limits, result.best_us),
    )
    return {
        "source": result.source,
        "default_us": result.default_us,
        "last_trial": max((trial.number for trial in result.trials), default=0),
        "winner": next((i for i, t in enumerate(points) if result.is_winner(t)), None),
        "trial": [trial.number for trial in points],
        "time_us": [float(f"{trial.measurement.time_us:.5g}") for trial in points],
        "registers": [kernel and kernel.registers for kernel in kernels],
        "shared_bytes": [kernel and kernel.shared_bytes for kernel in kernels],
        "spills": [kernel and kernel.spills for kernel in kernels],
        "kinds": _coded(kind_of(trial.config) if trial.config else None for trial in points),
        "labels": {index: trial.label for index, trial in enumerate(points) if trial.label},
        "knobs": [[k, *_coded(t.config.get(k) if t.config else None for t in points)] for k in knobs]
        + ([["splits", *_coded(t.splits for t in points)]] if any(t.splits > 1 for t in points) else []),
        "lengths": [[own.length, own.default_us, own.best_us] for own in result.by_length],
        "kernels": [point for point in ends if point],
        "fewest_trials": FEWEST_TRIALS,
        "importances": [
            {
                "knob": item.knob,
                "share": round(item.share, 3),
                "settings": [[s.value, s.trials, float(f"{s.best_us:.5g}")] for s in item.settings],
            }
            for item in knob_importances(trials)
        ],
    }


def profile_series(profile: Profile) -> dict[str, Any]:
    """A program's dispatches after tuning, for its roofline."""
    return {
        "source": profile.source,
        "kernels": [
            {**point, "weight": round(part.share_after or 0, 4)}
            for part in profile.parts
            if (point := _roofline_point(part.name, part.kind, part.limits, part.after_us))
        ],
    }


def _roofline_point(name: str, kind: str, limits: Roofline, time_us: float | None) -> dict[str, Any] | None:
    """It comes with the two rates of its roof, and is None if one of them is unknown."""
    if not (time_us and limits.arithmetic_us and limits.bandwidth_us):
        return None
    return {
        "name": name,
        "kind": kind,
        "time_us": time_us,
        "intensity": limits.flops / limits.byte_count,
        "tflops": limits.tflops(time_us),
        "peak": limits.peak_tflops,
        "bandwidth": limits.bandwidth_tbps,
    }


def _coded(values: Iterable[KnobValue | None]) -> tuple[list[KnobValue | None], list[int]]:
    """The distinct values, and each value's index among them."""
    distinct: dict[KnobValue | None, int] = {}
    codes = [distinct.setdefault(value, len(distinct)) for value in values]
    return list(distinct), codes
