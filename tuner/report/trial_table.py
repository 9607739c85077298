"""The rows of `trials.csv`."""

import dataclasses

from tuner.report.csv_text import csv_text
from tuner.schedules.registry import kind_of
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Trial
from tuner.values.result import SearchResult

_FIRST = ("workload", "target", "trial", "status", "source", "time_us", "error")
_STATISTICS = tuple(field.name for field in dataclasses.fields(KernelStats))
_LAST = ("checked", "device", "label", "checked_on", "kind", "splits", "lengths_us")


def trials_csv(run: SearchResult) -> bytes:
    trials = [(result.name, trial) for result in run.results for trial in result.trials]
    knobs = dict.fromkeys(knob for _, trial in trials for knob in trial.config or ())
    rows = ({**_row(trial), "workload": name, "target": run.target} for name, trial in trials)
    return csv_text([*_FIRST, *knobs, *_STATISTICS, *_LAST], rows)


def _row(trial: Trial) -> dict[str, object]:
    outcome = trial.measurement
    return {
        **{name: getattr(outcome.kernel, name, None) for name in _STATISTICS},
        **(trial.config or {}),
        "trial": trial.number,
        "status": outcome.status,
        "source": outcome.source,
        "time_us": outcome.time_us,
        "error": outcome.error,
        "checked": "checked" if outcome.checked_on else "not checked",
        "checked_on": outcome.checked_on,
        "device": outcome.device,
        "label": trial.label,
        "kind": kind_of(trial.config) if trial.config else None,
        "splits": trial.splits,
        "lengths_us": " ".join(f"{time_us:.6g}" for time_us in outcome.lengths_us),
    }
