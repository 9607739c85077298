"""Finds each run's and each dispatch's counterpart in an earlier folder of runs."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from tuner.report.folders import Row, Run
from tuner.report.profile import winner_kind

_Item = TypeVar("_Item")

# Both change with the release of IREE: the digest that ends a run's folder, and a dispatch's number.
_DIGEST = re.compile(r"-[0-9a-f]{8}(?=(-flags)?$)")
_NUMBER = re.compile(r"(?<=dispatch)_\d+")


def run_stem(name: str) -> str:
    return _DIGEST.sub("", name)


def paired_rows(before: Sequence[Row], after: Sequence[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """Those of one op and target. A measurement takes a measurement if it can, and then the most alike."""
    sides: dict[Hashable, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in ((1, after), (0, before)):
        for row in rows:
            sides[_op(row)][side].append(row)

    def likeness(old: Row, new: Row) -> tuple[float, ...]:
        return (
            old.result.source is new.result.source,
            *_run_likeness(old.run, new.run),
            old.result.name == new.result.name,
            winner_kind(old.result) == winner_kind(new.result),
        )

    for earlier, later in sides.values():
        yield from _paired(earlier, later, likeness)


def paired_runs(before: Sequence[Run], after: Sequence[Run]) -> Iterator[tuple[Run | None, Run | None]]:
    """Two runs are of one workload if their folders are named alike, or if they share most of their ops."""
    ops = {run: set(map(_op, run.rows)) for run in (*before, *after)}

    def likeness(old: Run, new: Run) -> tuple[float, ...] | None:
        shared = len(ops[old] & ops[new]) / max(len(ops[old] | ops[new]), 1)
        related = shared > 0.5 or run_stem(old.name) == run_stem(new.name)
        if not related or (old.record.target, old.is_program) != (new.record.target, new.is_program):
            return None
        return bool(old.record.device) == bool(new.record.device), *_run_likeness(old, new), shared

    return _paired(before, after, likeness)


def _paired(
    before: Sequence[_Item],
    after: Sequence[_Item],
    likeness: Callable[[_Item, _Item], tuple[float, ...] | None],
) -> Iterator[tuple[_Item | None, _Item | None]]:
    """The most alike first, and then the newest. If `after` has more, they share their counterparts."""
    scored = [(score, old, new) for new in after for old in before if (score := likeness(old, new))]
    scored.sort(key=lambda entry: entry[0], reverse=True)
    partners: dict[_Item, _Item] = {}
    taken: set[_Item] = set()
    for may_share in (False, True):
        for _, old, new in scored:
            if new not in partners and (may_share or old not in taken):
                partners[new] = old
                taken.add(old)
    yield from ((partners.get(new), new) for new in after)
    yield from ((old, None) for old in before if old not in taken)


def _op(row: Row) -> Hashable:
    result = row.result
    return _NUMBER.sub("", result.name), result.layout, result.dtype, result.flops, row.run.record.target


def _run_likeness(old: Run, new: Run) -> tuple[bool, ...]:
    return (
        old.name == new.name,
        run_stem(old.name) == run_stem(new.name),
        old.record.device == new.record.device,
        _flags(old) == _flags(new),
    )


def _flags(run: Run) -> set[str]:
    """Those that name no file."""
    return {flag for flag in run.record.iree_flags if "/" not in flag}
