"""Compiles programs with a spec, and reports what became of each entry."""

import codecs
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from tuner.errors import COMPILE_FAILURES, CompileError
from tuner.files.reading import read_bytes
from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.blocks import render_library
from tuner.specs.check_causes import Op, why_unmatched
from tuner.specs.check_warnings import entry_warnings
from tuner.specs.reading.library import Entry, Library
from tuner.specs.staleness import refuse_stale
from tuner.specs.syntax.tokens import MAX_BYTES
from tuner.toolchain.executables import Executable, Workshop
from tuner.values.kernel import KernelStats

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class EntryStatus(StrEnum):
    APPLIED = "applied"
    UNMATCHED = "unmatched"
    FAILED = "failed"


@dataclass(frozen=True)
class CheckedEntry:
    """`dispatches` are those that it took, whether or not they then compiled."""

    name: str
    status: EntryStatus
    dispatches: tuple[str, ...]
    reason: str
    warnings: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class CheckResult:
    """`untuned` names the tunable dispatches that no entry took. `warnings` concern no single entry."""

    entries: tuple[CheckedEntry, ...]
    untuned: tuple[str, ...]
    warnings: tuple[str, ...]

    def passed(self, *, allow_unmatched: bool = False) -> bool:
        allowed = {EntryStatus.APPLIED, EntryStatus.UNMATCHED} if allow_unmatched else {EntryStatus.APPLIED}
        return all(entry.status in allowed for entry in self.entries)


@dataclass(frozen=True)
class _Outcome:
    """One dispatch under the spec. `taken` maps each entry that acted on it to its error, if it has one."""

    executable: Executable
    taken: dict[Entry, str]
    configured: str = ""
    kernel: KernelStats | None = None
    error: str = ""


def check(workshop: Workshop, spec: Path, programs: Sequence[Path]) -> CheckResult:
    library = refuse_stale(workshop.compiler, spec)
    executables = _executables(workshop, programs)
    outcomes = list(workshop.each(_Trial(workshop, library).outcome, executables))
    taken: dict[Entry, list[_Outcome]] = {}
    for outcome in outcomes:
        for entry in outcome.taken:
            taken.setdefault(entry, []).append(outcome)
    families = library.families()
    idle = [entry for family in families if not any(e in taken for e in family) for entry in family]
    shadows: dict[Entry, str] = {}
    for found in workshop.each(partial(_shadowed, workshop, library, idle), outcomes):
        shadows = found | shadows
    ops = [
        Op(o.executable.name, o.executable.problem, o.configured) for o in outcomes if o.executable.problem
    ]

    entries = []
    for family in families:
        first = family[0]
        own = [(entry, outcome) for entry in family for outcome in taken.get(entry, ())]
        kernels = {outcome.executable.name: outcome.kernel for _, outcome in own}
        errors = [f"{o.executable.name}: {o.taken[entry]}" for entry, o in own if o.taken[entry]]
        if own:
            status, reason = EntryStatus.FAILED if errors else EntryStatus.APPLIED, "; ".join(errors)
        else:
            shadow = next((shadows[entry] for entry in family if entry in shadows), "")
            status, reason = EntryStatus.UNMATCHED, shadow or why_unmatched(library, family, ops)
        warnings = entry_warnings(library, first, workshop.compiler.target, kernels)
        entries.append(CheckedEntry(first.name, status, tuple(kernels), reason, warnings, first.line))
    untuned = tuple(o.executable.name for o in outcomes if o.executable.problem and not o.taken)
    others = [f"{o.executable.name} fails though no entry takes it: {o.error}" for o in outcomes if o.error]
    if read_bytes(spec, MAX_BYTES).startswith(_MARKS):
        others.append(f"{spec} starts with a byte-order mark, which IREE refuses: save it as plain UTF-8")
    return CheckResult(tuple(entries), untuned, tuple(others))


def _executables(workshop: Workshop, programs: Sequence[Path]) -> list[Executable]:
    programs = list(dict.fromkeys(programs))
    return [
        replace(executable, name=f"{executable.name} in {path}") if len(programs) > 1 else executable
        for path, executables in zip(programs, workshop.each(workshop.split, programs), strict=True)
        for executable in executables
    ]


class _Trial:
    def __init__(self, workshop: Workshop, library: Library) -> None:
        self._workshop = workshop
        self._library = library
        self._traced = instrumented(library)
        self._scripts = [entry for entry in library.entries if not entry.listed]

    def outcome(self, executable: Executable) -> _Outcome:
        try:
            configured = self._workshop.configure(executable, self._traced)
        except COMPILE_FAILURES as error:
            blamed = self._blamed(executable, error)
            return _Outcome(executable, dict.fromkeys(blamed, str(error)), error="" if blamed else str(error))
        entries = entries_seen(self._library, configured)
        if self._scripts and not entries and self._differs_from_default(executable, configured):
            entries = self._scripts
        try:
            kernel = self._workshop.build(executable, self._library.text).kernel if entries else None
        except COMPILE_FAILURES as error:
            return _Outcome(executable, dict.fromkeys(entries, str(error)), configured)
        return _Outcome(executable, dict.fromkeys(entries, ""), configured, kernel)

    def _blamed(self, executable: Executable, error: Exception) -> list[Entry]:
        """The entries that match the dispatch or, if matching itself fails, the one at the faulty line."""
        library = self._library
        with contextlib.suppress(*COMPILE_FAILURES):
            return _matching(self._workshop, library, library.entries, executable) or self._scripts
        path, _, line = (error.place if isinstance(error, CompileError) else "").rpartition(":")
        entry = library.entry_at(int(line)) if path.endswith("spec.mlir") else None
        return [entry] if entry else self._scripts

    def _differs_from_default(self, executable: Executable, configured: str) -> bool:
        """A script with no matcher leaves no mark of its own."""
        with contextlib.suppress(*COMPILE_FAILURES):
            return self._workshop.configure(executable, render_library()) != configured
        return True


def _matching(
    workshop: Workshop, library: Library, entries: Sequence[Entry], executable: Executable
) -> list[Entry]:
    """Those that would take an op of the dispatch if the spec had no other entries. No action runs."""
    spec = instrumented(library, only=set(entries))
    return entries_seen(library, workshop.configure(executable, spec))


def _shadowed(workshop: Workshop, library: Library, idle: list[Entry], outcome: _Outcome) -> dict[Entry, str]:
    """The idle entries that match a dispatch which another entry took, each with the reason to report."""
    found: dict[Entry, str] = {}
    for first in list(outcome.taken)[:1]:
        reason = f"shadowed by {first.name} (line {first.line}), which takes {outcome.executable.name} first"
        with contextlib.suppress(*COMPILE_FAILURES):
            while (rest := [entry for entry in idle if entry not in found]) and (
                matching := _matching(workshop, library, rest, outcome.executable)
            ):
                found |= dict.fromkeys(matching, reason)
    return found
