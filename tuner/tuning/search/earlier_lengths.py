"""Keeps the results of a run at other lengths, whose folder a search is about to take over."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import read_bytes
from tuner.files.writing import write_atomically
from tuner.report.records import RUN_FILE, SIZE_LIMIT, read_run
from tuner.tuning.plan import Plan
from tuner.values.result import lengths_text
from tuner.values.split import splits_beside

_MOST_NAMED = 8


def keep_earlier_lengths(folder: Path, plans: Sequence[Plan], warn: Callable[[str], None]) -> None:
    """Copies its records, and a spec that is in the folder, to a folder beside it. The studies stay."""
    try:
        earlier = read_run(folder)
    except InputError:
        return
    lengths = {n for plan in plans for group in plan.groups for d in group.dispatches for n in d.lengths}
    if set(earlier.lengths) in (set(), lengths):
        return
    kept = folder.with_name(f"{folder.name}-at-{'-'.join(map(str, earlier.lengths[:_MOST_NAMED]))}")
    kept.mkdir(exist_ok=True)
    for path in (earlier.spec, splits_beside(earlier.spec), earlier.csv, folder / RUN_FILE):
        if path.parent == folder and path.is_file():
            write_atomically(kept / path.name, read_bytes(path, SIZE_LIMIT))
    former = lengths_text(earlier.lengths)
    warn(f"the previous run was tuned for other lengths ({former}), so its results were copied to {kept}")
