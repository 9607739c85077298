"""What has gone missing beside a run since it was written."""

import os
import re
from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import read_text
from tuner.report.records import RUN_FILE, SIZE_LIMIT
from tuner.values.result import SearchResult
from tuner.values.split import splits_beside

_SEQUENCE = re.compile(r"named_sequence\s+@([\w$.]+)")


def missing_files(record: SearchResult) -> list[str]:
    """A warning for each file that the run's flags name, and that is gone."""
    return [
        f"{path.absolute()} is missing, so the flags for iree-compile do not work; the same search writes it"
        for path in (record.spec, splits_beside(record.spec))
        if _is_missing(path) and any(str(path.absolute()) in flag for flag in record.iree_flags)
    ]


def lost_entries(record: SearchResult) -> dict[str, str]:
    """By the name of the dispatch, what has become of each entry that the spec had after the run."""
    held = [own for own in record.results if own.has_entry]
    if _is_missing(record.spec):
        return {result.name: "spec missing" for result in held}
    try:
        defined = set(_SEQUENCE.findall(read_text(record.spec, SIZE_LIMIT))) if held else set()
    except InputError:
        return {result.name: "spec unreadable" for result in held}
    lost = {own.name: "entry removed" for own in held if not defined.issuperset(_SEQUENCE.findall(own.entry))}
    if _is_missing(splits_beside(record.spec)):
        lost |= {result.name: "splits missing" for result in held if result.splits > 1}
    return lost


def table_warnings(record: SearchResult) -> list[str]:
    """The report does not need `trials.csv`, but its owner should hear that it lost rows."""
    expected = sum(len(result.trials) for result in record.results)
    try:
        if record.csv.is_file():
            with record.csv.open("rb") as table:
                if sum(1 for _ in zip(range(expected + 1), table, strict=False)) > expected:
                    return []
    except OSError:
        pass
    return [f"{record.csv.name} is missing or cut short; the trials shown are those in {RUN_FILE}"]


def _is_missing(path: Path) -> bool:
    return not os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises on an unreadable parent
