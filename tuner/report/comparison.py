"""What got faster or slower between two folders of runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from tuner.report.csv_text import csv_text
from tuner.report.folders import Results, Row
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
)


class Trend(StrEnum):
    """In the order in which they are shown."""

    SLOWER = "slower"
    FASTER = "faster"
    SAME = "same"
    NOT_COMPARABLE = "not comparable"
    NEW = "new"
    GONE = "gone"


@dataclass(frozen=True)
class Change:
    """`row` is `after`, or `before` if the dispatch is gone. A ratio is after over before."""

    row: Row
    before: Row | None
    after: Row | None
    trend: Trend
    ratio: float | None = None
    default_ratio: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Comparison:
    before: Results
    changes: tuple[Change, ...]

    @property
    def counts(self) -> dict[Trend, int]:
        trends = [change.trend for change in self.changes]
        return {trend: trends.count(trend) for trend in Trend if trend in trends}


def compare(before: Results, after: Results) -> Comparison:
    """Pairs the newest run of each dispatch on each side. An estimate is never set against a measurement."""
    old, new = _newest(before), _newest(after)
    changes = []
    for key in new | old:
        earlier, later = old.get(key, {}), new.get(key, {})
        pairs = [(earlier.pop(s), later.pop(s)) for s in Source if s in earlier and s in later]
        if earlier and later:
            pairs.append((earlier.popitem()[1], later.popitem()[1]))
        changes += [_change(*pair) for pair in pairs]
        changes += [Change(row, None, row, Trend.NEW) for row in later.values()]
        changes += [Change(row, row, None, Trend.GONE) for row in earlier.values()]
    changes.sort(key=lambda c: (list(Trend).index(c.trend), -max(c.ratio or 1, 1 / (c.ratio or 1))))
    return Comparison(before, tuple(changes))


def change_cells(change: Change) -> dict[str, object]:
    before, after = change.before, change.after
    sources = dict.fromkeys(row.result.source for row in (before, after) if row)
    return {
        "workload": change.row.result.name,
        "target": change.row.run.record.target,
        "source": " then ".join(sources),
        "change": change.trend,
        "before_us": before and before.result.best_us,
        "after_us": after and after.result.best_us,
        "ratio": change.ratio,
        "default_before_us": before and before.result.default_us,
        "default_after_us": after and after.result.default_us,
        "default_ratio": change.default_ratio,
        "run_before": before and before.run.name,
        "run_after": after and after.run.name,
        "note": change.note,
    }


def comparison_csv(changes: Iterable[Change]) -> bytes:
    return csv_text(COLUMNS, map(change_cells, changes))


def _newest(results: Results) -> dict[tuple[object, ...], dict[Source, Row]]:
    newest: dict[tuple[object, ...], dict[Source, Row]] = {}
    for row in results.rows:
        result = row.result
        key = (result.name, result.layout, result.dtype, result.flops, row.run.record.target)
        newest.setdefault(key, {}).setdefault(result.source, row)
    return newest


def _change(before: Row, after: Row) -> Change:
    old, new = before.result, after.result
    if old.source is not new.source:
        return Change(
            after, before, after, Trend.NOT_COMPARABLE, note=f"{old.source} before, {new.source} now"
        )
    if not (old.best_us and new.best_us):
        note = "no time " + ("now" if old.best_us else "before" if new.best_us else "before or now")
        return Change(after, before, after, Trend.NOT_COMPARABLE, note=note)
    ratio = new.best_us / old.best_us
    trend = Trend.SLOWER if ratio > 1 + NOISE else Trend.FASTER if ratio < 1 - NOISE else Trend.SAME
    default_ratio = new.default_us / old.default_us if new.default_us and old.default_us else None
    return Change(after, before, after, trend, ratio, default_ratio, _differences(before, after))


def _differences(before: Row, after: Row) -> str:
    old, new = before.run.record, after.run.record
    facts = (
        ("IREE", old.iree_version, new.iree_version),
        ("device", old.device, new.device),
        ("trials", len(before.result.trials), len(after.result.trials)),
    )
    notes = [f"{name} {was} before, {now} now" for name, was, now in facts if was != now]
    if before.result.config != after.result.config:
        notes.append("another winner")
    return "; ".join(notes)
