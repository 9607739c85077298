"""Where a program's time goes, before tuning and after."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tuner.report.folders import Results, Row, Run
from tuner.schedules.registry import kind_of
from tuner.values.measurement import Source
from tuner.values.result import DispatchResult, Unsearched
from tuner.values.roofline import Roofline

# What runs a dispatch, besides the kinds of schedule. An `ENTRY` is one whose knobs the run does not record.
DEFAULT, ENTRY = "default", "entry"


@dataclass(frozen=True)
class Part:
    """One dispatch of a program. The times are those of one call, and the shares those of all its calls.

    It has a `row` if it was searched, and a `reason` if it is still untuned.
    """

    name: str
    calls: int | None
    kind: str
    limits: Roofline
    before_us: float | None = None
    after_us: float | None = None
    row: Row | None = None
    reason: str = ""
    share_before: float | None = None
    share_after: float | None = None

    def total(self, time_us: float | None) -> float | None:
        return self.calls * time_us if self.calls and time_us else None

    @property
    def headroom_us(self) -> float | None:
        """What all its calls would save at the card's limit. It takes both limits to know."""
        if not (self.calls and self.after_us and self.limits.bandwidth_us):
            return None
        return self.calls * max(self.after_us - (self.limits.limit_us or 0), 0)


@dataclass(frozen=True)
class Profile:
    """`parts` are the slowest after tuning first. The totals leave out those that have no time."""

    run: Run
    source: Source
    parts: tuple[Part, ...]
    before_us: float
    after_us: float

    @property
    def untuned(self) -> list[Part]:
        return [part for part in self.parts if part.kind == DEFAULT]

    @property
    def untuned_share(self) -> float:
        return sum(part.share_after or 0 for part in self.untuned)

    @property
    def untimed(self) -> list[Part]:
        return [part for part in self.parts if not (part.before_us and part.after_us)]

    @property
    def outside_us(self) -> float | None:
        """The end-to-end time that the dispatches leave unexplained. Over several lengths, it is unknown."""
        record = self.run.record
        whole_us = record.end_to_end and record.end_to_end.tuned_us
        if not whole_us or self.untimed or len(record.lengths) > 1 or self.source is not Source.MEASURED:
            return None
        return whole_us - self.after_us if whole_us > self.after_us else None

    @property
    def most_headroom(self) -> Part | None:
        parts = (part for part in self.parts if part.headroom_us)
        return max(parts, key=lambda part: part.headroom_us or 0, default=None)


def winner_kind(result: DispatchResult) -> str:
    """What gives the best time."""
    return kind_of(result.config) if result.config else ENTRY if result.entry else DEFAULT


def profiles(results: Results) -> list[Profile]:
    return [_profile(run) for run in results.runs if run.is_program]


def parts_by_row(programs: Iterable[Profile]) -> dict[Row, Part]:
    return {part.row: part for profile in programs for part in profile.parts if part.row}


def _profile(run: Run) -> Profile:
    record = run.record
    parts = [*map(_searched, run.rows), *map(_unsearched, record.unsearched)]
    if not (record.unsearched or any(result.roofline for result in record.results)):
        # The first release stored only the names of these.
        parts += [Part(own.name, None, DEFAULT, Roofline(0), reason=own.reason) for own in record.skipped]
    before_us = _sum(part.total(part.before_us) for part in parts)
    after_us = _sum(part.total(part.after_us) for part in parts)

    def with_shares(part: Part) -> Part:
        before, after = part.total(part.before_us), part.total(part.after_us)
        return replace(
            part, share_before=before and before / before_us, share_after=after and after / after_us
        )

    ranked = sorted(map(with_shares, parts), key=lambda part: -(part.share_after or 0))
    sources = {own.source for own in record.results} | {own.source for own in record.unsearched}
    source = Source.ESTIMATED if Source.ESTIMATED in sources else Source.MEASURED
    return Profile(run, source, tuple(ranked), before_us, after_us)


def _searched(row: Row) -> Part:
    result = row.result
    part = Part(result.name, result.calls, DEFAULT, result.limits, result.default_us, result.default_us, row)
    if row.in_spec:
        return replace(part, kind=winner_kind(result), after_us=result.best_us)
    if result.kept_us and result.kept_us != result.default_us:
        return replace(part, kind=ENTRY, after_us=result.kept_us)
    return replace(part, reason=row.lost or result.verdict)


def _unsearched(own: Unsearched) -> Part:
    kind, reason = (ENTRY, "") if own.entry_us else (DEFAULT, own.reason)
    limits = own.roofline or Roofline(0)
    return Part(
        own.name, own.calls, kind, limits, own.default_us, own.entry_us or own.default_us, reason=reason
    )


def _sum(times: Iterable[float | None]) -> float:
    return sum(filter(None, times), 0.0)
