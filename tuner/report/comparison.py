"""What broke, got slower or got faster between two folders of runs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from tuner.report.csv_text import csv_text
from tuner.report.folders import Results, Row, Run
from tuner.report.pairing import paired_rows, paired_runs, run_stem
from tuner.values.measurement import Source

# The two sides were not timed in turns, so a smaller difference says nothing.
NOISE = 0.03

COLUMNS = (
    "workload",
    "target",
    "source",
    "change",
    "before_us",
    "after_us",
    "ratio",
    "default_before_us",
    "default_after_us",
    "default_ratio",
    "run_before",
    "run_after",
    "note",
    "scope",
)


class Trend(StrEnum):
    """In the order in which they are shown."""

    FAILING = "failing"
    SLOWER = "slower"
    FIXED = "fixed"
    FASTER = "faster"
    SAME = "same"
    NOT_COMPARABLE = "not comparable"
    NEW = "new"
    GONE = "gone"


class ChangeScope(StrEnum):
    RUN = "run"
    END_TO_END = "end to end"
    DISPATCH = "dispatch"


@dataclass(frozen=True)
class Side:
    """What one folder has for a dispatch or a whole program. `fault` says why it failed."""

    run: str
    source: Source | None = None
    time_us: float | None = None
    default_us: float | None = None
    fault: str = ""


@dataclass(frozen=True)
class Change:
    """A ratio is after over before."""

    scope: ChangeScope
    workload: str
    target: str
    before: Side | None
    after: Side | None
    trend: Trend = Trend.NOT_COMPARABLE
    ratio: float | None = None
    default_ratio: float | None = None
    note: str = ""

    @property
    def is_regression(self) -> bool:
        return self.trend in (Trend.FAILING, Trend.SLOWER)

    @property
    def sources(self) -> list[Source]:
        return list(dict.fromkeys(side.source for side in (self.before, self.after) if side and side.source))


@dataclass(frozen=True)
class Comparison:
    before: Results
    changes: tuple[Change, ...]
    tolerance: float

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.is_regression]

    @property
    def counts(self) -> Counter[Trend]:
        return Counter(change.trend for change in self.changes)


def compare(before: Results, after: Results, tolerance: float = NOISE) -> Comparison:
    """Regressions come first. An estimate is never set against a measurement."""
    runs = list(paired_runs(before.runs, after.runs))
    unjudged = [
        *_unreadable(before, after),
        *(change for old, new in runs for change in _of_runs(old, new)),
        *(_of_dispatch(old, new) for old, new in paired_rows(before.rows, after.rows)),
    ]
    changes = [_judged(change, tolerance) for change in unjudged]

    def order(change: Change) -> tuple[float, ...]:
        ratio = change.ratio or 1
        return list(Trend).index(change.trend), list(ChangeScope).index(change.scope), -max(ratio, 1 / ratio)

    return Comparison(before, tuple(sorted(changes, key=order)), tolerance)


def change_cells(change: Change) -> dict[str, object]:
    before, after = change.before, change.after
    return {
        "workload": change.workload,
        "target": change.target,
        "source": " then ".join(change.sources),
        "change": change.trend,
        "before_us": before and before.time_us,
        "after_us": after and after.time_us,
        "ratio": change.ratio,
        "default_before_us": before and before.default_us,
        "default_after_us": after and after.default_us,
        "default_ratio": change.default_ratio,
        "run_before": before and before.run,
        "run_after": after and after.run,
        "note": change.note,
        "scope": change.scope,
    }


def comparison_csv(changes: Iterable[Change]) -> bytes:
    return csv_text(COLUMNS, map(change_cells, changes))


def _judged(change: Change, tolerance: float) -> Change:
    old, new = change.before, change.after

    def judged(trend: Trend, why: str = "") -> Change:
        return replace(change, trend=trend, note="; ".join(filter(None, (why, change.note))))

    if new and new.fault and not (old and old.fault):
        return judged(Trend.FAILING, new.fault)
    if not (old and new):
        return judged(Trend.NEW if new else Trend.GONE)
    if old.fault and not new.fault:
        return judged(Trend.FIXED, f"before, {old.fault}")
    if old.source is not new.source:
        return judged(Trend.NOT_COMPARABLE, f"{old.source} before, {new.source} now")
    still = f"it failed before too: {new.fault}" if new.fault else ""
    if not (old.time_us and new.time_us):
        when = "now" if old.time_us else "before" if new.time_us else "before or now"
        return judged(Trend.NOT_COMPARABLE, still or f"no time {when}")
    ratio = new.time_us / old.time_us
    trend = Trend.SLOWER if ratio > 1 + tolerance else Trend.FASTER if ratio < 1 - tolerance else Trend.SAME
    default_ratio = new.default_us / old.default_us if new.default_us and old.default_us else None
    return replace(judged(trend, still), ratio=ratio, default_ratio=default_ratio)


def _of_dispatch(old: Row | None, new: Row | None) -> Change:
    def side(row: Row) -> Side:
        result = row.result
        fault = (result.verdict or "its search failed") if result.failed else ""
        return Side(row.run.name, result.source, result.best_us, result.default_us, fault)

    row = new or old
    assert row
    notes = []
    if old and new:
        notes = _differences(old.run, new.run)
        trials = len(old.result.trials), len(new.result.trials)
        notes += [f"trials {trials[0]} before, {trials[1]} now"] if trials[0] != trials[1] else []
        notes += ["another winner"] if old.result.config != new.result.config else []
    sides = side(old) if old else None, side(new) if new else None
    return Change(ChangeScope.DISPATCH, row.result.name, row.run.record.target, *sides, note="; ".join(notes))


def _of_runs(old: Run | None, new: Run | None) -> Iterator[Change]:
    """A program's end-to-end time, and the failures that left no result."""
    run = new or old
    assert run
    target, sides = run.record.target, (_end_to_end(old), _end_to_end(new))
    if any(side and (side.time_us or side.fault) for side in sides):
        note = "; ".join(_differences(old, new)) if old and new else ""
        yield Change(ChangeScope.END_TO_END, run_stem(run.name), target, *sides, note=note)
    failed_before = {own.name: own.reason for own in old.record.skipped if own.failed} if old else {}
    for skipped in new.record.skipped if new else ():
        if skipped.failed:
            before = Side(old.name, fault=failed_before.get(skipped.name, "")) if old else None
            yield Change(
                ChangeScope.DISPATCH, skipped.name, target, before, Side(run.name, fault=skipped.reason)
            )


def _end_to_end(run: Run | None) -> Side | None:
    if not (run and (whole := run.record.end_to_end)):
        return None
    broken = whole.failed or whole.outputs_match is False
    fault = (whole.note or "its outputs are wrong") if broken else ""
    return Side(run.name, Source.MEASURED, whole.tuned_us, whole.default_us, fault)


def _unreadable(before: Results, after: Results) -> Iterator[Change]:
    """Runs that could be read before, and have now left no record. A search that stops early does that."""
    earlier = {run_stem(run.name): run for run in reversed(before.runs)}
    readable = {run_stem(run.name) for run in after.runs}
    for skipped in after.skipped:
        stem = run_stem(skipped.name)
        if stem in earlier and stem not in readable:
            old = earlier[stem]
            yield Change(
                ChangeScope.RUN,
                stem,
                old.record.target,
                Side(old.name),
                Side(skipped.name, fault=skipped.reason),
            )


def _differences(before: Run, after: Run) -> list[str]:
    old, new = before.record, after.record
    facts = (("IREE", old.iree_version, new.iree_version), ("device", old.device, new.device))
    return [f"{name} {was or 'none'} before, {now or 'none'} now" for name, was, now in facts if was != now]
