"""Compiles one dispatch with a spec, to learn which entries match it and whether it then builds."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tuner.errors import COMPILE_FAILURES
from tuner.specs.attribution import entries_seen, instrumented, narrowed
from tuner.specs.blocks import render_library
from tuner.specs.diagnostics import compiler_message, spec_line, unusable
from tuner.specs.notes import read_note
from tuner.specs.reading.library import Entry, Library
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.executables import Executable
from tuner.values.kernel import KernelStats


@dataclass(frozen=True)
class CheckedDispatch:
    """`matches` maps each entry that matched the dispatch to the compiler's error, which may be empty.

    `error` is set if no entry matched, and the dispatch fails to compile with or without the spec.
    """

    executable: Executable
    matches: dict[Entry, str]
    configured: str = ""
    kernel: KernelStats | None = None
    error: str = ""


class DispatchChecker:
    def __init__(self, pool: CompilePool, library: Library, path: Path) -> None:
        self._pool = pool
        self._path = path
        self._library = library
        self._traced = instrumented(library)
        self._scripts = [entry for entry in library.entries if not entry.listed]
        self._ranges = {
            family[0]: [e for e in family[1:] if (note := read_note(library.comment_of(e))) and note.range]
            for family in library.families()
        }

    def outcome(self, executable: Executable) -> CheckedDispatch:
        """Raises InputError if the spec breaks the compile, and no single entry is at fault."""
        try:
            configured = self._pool.configure(executable, self._traced)
        except COMPILE_FAILURES as error:
            if blamed := self._blamed(executable, error):
                return CheckedDispatch(executable, dict.fromkeys(blamed, compiler_message(error)))
            if self._default(executable) is not None:
                raise unusable(self._path, error) from None
            return CheckedDispatch(executable, {}, error=str(error))
        entries = entries_seen(self._library, configured)
        # A script with no matcher leaves no mark of its own.
        if self._scripts and not entries and self._default(executable) != configured:
            entries = self._scripts
        if not entries:
            return CheckedDispatch(executable, {}, configured)
        # Entries for size ranges match only in a full build, in which IREE specialises the dispatch.
        built = [*entries, *(ranged for entry in entries for ranged in self._ranges.get(entry, ()))]
        try:
            kernel = self._pool.build(executable, narrowed(self._library, built)).kernel
        except COMPILE_FAILURES as error:
            return CheckedDispatch(executable, dict.fromkeys(entries, str(error)), configured)
        return CheckedDispatch(executable, dict.fromkeys(entries, ""), configured, kernel)

    def _blamed(self, executable: Executable, error: Exception) -> list[Entry]:
        """The entries that match the dispatch or, if matching itself fails, the one at the faulty line."""
        library = self._library
        with contextlib.suppress(*COMPILE_FAILURES):
            return _matching(self._pool, library, library.entries, executable) or self._scripts
        entry = library.entry_at(line) if (line := spec_line(error)) else None
        return [entry] if entry else self._scripts

    def _default(self, executable: Executable) -> str | None:
        """The dispatch as IREE configures it with an empty spec, or None if that fails too."""
        with contextlib.suppress(*COMPILE_FAILURES):
            return self._pool.configure(executable, render_library())
        return None


def _matching(
    pool: CompilePool, library: Library, entries: Sequence[Entry], executable: Executable
) -> list[Entry]:
    """Those that would match an op of the dispatch if the spec had no other entries. No action runs."""
    spec = instrumented(library, only=set(entries))
    return entries_seen(library, pool.configure(executable, spec))


def shadowed_entries(
    pool: CompilePool, library: Library, unmatched: list[Entry], outcome: CheckedDispatch
) -> dict[Entry, str]:
    """The `unmatched` entries that would match this dispatch but for an earlier one, with the reason."""
    found: dict[Entry, str] = {}
    for first in list(outcome.matches)[:1]:
        reason = (
            f"shadowed by {first.name} (line {first.line}), which comes earlier in the spec and also matches"
            f" {outcome.executable.name}"
        )
        with contextlib.suppress(*COMPILE_FAILURES):
            while (rest := [entry for entry in unmatched if entry not in found]) and (
                matching := _matching(pool, library, rest, outcome.executable)
            ):
                found |= dict.fromkeys(matching, reason)
    return found
