"""Finds and reads the runs under a folder."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from tuner.errors import InputError
from tuner.report.lost_files import lost_entries, missing_files, table_warnings
from tuner.report.records import RUN_FILE, STUDIES, read_run
from tuner.values.result import DispatchResult, SearchResult, Skipped

_HALF_WRITTEN = (
    f"it has no {RUN_FILE}: its search was killed or is still running; the same command resumes it"
)


@dataclass(frozen=True, eq=False)
class Run:
    """`name` is the run's folder, relative to the one that was searched.

    `missing` names the files that its flags need, and that are gone. `lost` says what has become of each
    winner that has since left the spec, by the name of its dispatch.
    """

    name: str
    record: SearchResult
    missing: tuple[str, ...] = ()
    lost: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_program(self) -> bool:
        """Whether its dispatches are the parts of one program, as those of a suite are not."""
        return bool(self.record.model or self.record.end_to_end)

    @cached_property
    def rows(self) -> list["Row"]:
        return [Row(self, result) for result in self.record.results]


@dataclass(frozen=True, eq=False)
class Row:
    """One dispatch of one run."""

    run: Run
    result: DispatchResult

    @property
    def lost(self) -> str:
        return self.run.lost.get(self.result.name, "")

    @property
    def in_spec(self) -> bool:
        """Whether the spec still has the entry that gives the best time."""
        return self.result.has_entry and not self.lost


@dataclass(frozen=True)
class Results:
    """`runs` are newest first. `skipped` names the folders of damaged and half-written runs."""

    folder: Path
    runs: tuple[Run, ...]
    skipped: tuple[Skipped, ...]

    @property
    def rows(self) -> list[Row]:
        return [row for run in self.runs for row in run.rows]


def read_results(root: Path, *, without: Path | None = None) -> Results:
    """Raises InputError if no run can be read. The folder `without` is left out if it lies inside `root`."""
    if not os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises on an unreadable parent
        raise InputError(f"{root} is not a folder")
    runs, skipped = [], []
    for folder, fault in _run_folders(root, without):
        name = root.resolve().name if folder == root else folder.relative_to(root).as_posix()
        if not fault:
            try:
                runs.append(_run(name, read_run(folder)))
            except InputError as error:
                fault = str(error).replace(str(folder / RUN_FILE), RUN_FILE)
        if fault:
            skipped.append(Skipped(name, fault))
    if not runs and skipped:
        others = f" ({len(skipped) - 1} more cannot be read either)" if len(skipped) > 1 else ""
        raise InputError(f"{root} holds no usable run; {skipped[0].name}: {skipped[0].reason}{others}")
    if not runs:
        raise InputError(f"{root} holds no runs; `tuner search ... --out DIR` writes them")
    runs.sort(key=lambda run: run.record.date, reverse=True)
    return Results(root, tuple(runs), tuple(skipped))


def _run_folders(root: Path, without: Path | None) -> Iterator[tuple[Path, str]]:
    """Each folder that is or was meant to be a run, with its fault if that shows from outside."""
    seen = {without.resolve()} if without else set()
    unreadable: list[OSError] = []
    for name, children, files in os.walk(root, onerror=unreadable.append, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:
            children.clear()
            continue
        seen.add(folder.resolve())
        children[:] = sorted(child for child in children if not child.startswith("."))
        if RUN_FILE in files:
            yield folder, "" if (folder / RUN_FILE).is_file() else f"{RUN_FILE} is not a regular file"
        elif "trials.csv" in files or (STUDIES in children and not any(folder.glob(f"{STUDIES}/*/"))):
            yield folder, _HALF_WRITTEN
    for error in unreadable:
        yield Path(error.filename), f"cannot read it: {error.strerror}"


def _run(name: str, record: SearchResult) -> Run:
    record = replace(record, warnings=(*record.warnings, *table_warnings(record)))
    return Run(name, record, tuple(missing_files(record)), lost_entries(record))
