"""Turns the choice of a split into changes to the two specs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tuner.specs.blocks import own_body, with_entries, without_entries
from tuner.specs.entries import RenderedEntry
from tuner.specs.notes import Note, read_note, read_notes
from tuner.specs.splits.entries import render_split
from tuner.tuning.splits.result import SplitResult


@dataclass(frozen=True)
class SplitChange:
    """The entries that enter the preprocessing spec, and the names of those that leave it."""

    added: tuple[RenderedEntry, ...] = ()
    removed: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)


def change_for(result: SplitResult, note: Note) -> SplitChange:
    """`note` is for a new split."""
    if result.chosen is None:
        return SplitChange(removed=tuple(name for name, body in result.held.items() if body))
    variant = result.chosen.variant
    if not result.chosen.is_new:
        return SplitChange()
    note = replace(
        note,
        splits=variant.splits,
        default_us=note.default_us and note.default_us + result.chosen.removed_us,
        tuned_us=result.chosen.time_us,
        checked_on=result.chosen.checked_on,
    )
    return SplitChange(tuple(render_split(op, variant.splits, note) for op in variant.ops))


def has_changed(result: SplitResult, splits: str) -> bool:
    return any(own_body(splits, name) != body for name, body in result.held.items())


def held_sources(result: SplitResult) -> list[str | None]:
    """How the times of the splits in the file were found. None if an entry no longer says."""
    return [note.source if (note := read_note(body)) else None for body in result.held.values() if body]


def staged_splits(splits: str, changes: Sequence[SplitChange]) -> str:
    if not any(changes):
        return splits
    kept = without_entries(splits, [name for change in changes for name in change.removed])
    return with_entries(kept, [entry for change in changes for entry in change.added])


def orphans(before: str, after: str) -> Iterable[str]:
    """The tuning spec's entries for partial results that no split makes any more."""
    return sorted(
        {note.partial for note in read_notes(before)} - {note.partial for note in read_notes(after)} - {""}
    )
