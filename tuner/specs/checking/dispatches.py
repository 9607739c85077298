"""Compiles one dispatch under a spec, to learn which entries take it and whether it then builds."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from tuner.errors import COMPILE_FAILURES, CompileError
from tuner.specs.attribution import entries_seen, instrumented, narrowed
from tuner.specs.blocks import render_library
from tuner.specs.reading.library import Entry, Library
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.executables import Executable
from tuner.values.kernel import KernelStats


@dataclass(frozen=True)
class CheckedDispatch:
    """One dispatch under the spec. `taken` maps each entry that acted on it to its error, if it has one."""

    executable: Executable
    taken: dict[Entry, str]
    configured: str = ""
    kernel: KernelStats | None = None
    error: str = ""


class DispatchChecker:
    def __init__(self, pool: CompilePool, library: Library) -> None:
        self._pool = pool
        self._library = library
        self._traced = instrumented(library)
        self._scripts = [entry for entry in library.entries if not entry.listed]

    def outcome(self, executable: Executable) -> CheckedDispatch:
        try:
            configured = self._pool.configure(executable, self._traced)
        except COMPILE_FAILURES as error:
            blamed = self._blamed(executable, error)
            return CheckedDispatch(
                executable, dict.fromkeys(blamed, str(error)), error="" if blamed else str(error)
            )
        entries = entries_seen(self._library, configured)
        if self._scripts and not entries and self._differs_from_default(executable, configured):
            entries = self._scripts
        if not entries:
            return CheckedDispatch(executable, {}, configured)
        try:
            kernel = self._pool.build(executable, narrowed(self._library, entries)).kernel
        except COMPILE_FAILURES as error:
            return CheckedDispatch(executable, dict.fromkeys(entries, str(error)), configured)
        return CheckedDispatch(executable, dict.fromkeys(entries, ""), configured, kernel)

    def _blamed(self, executable: Executable, error: Exception) -> list[Entry]:
        """The entries that match the dispatch or, if matching itself fails, the one at the faulty line."""
        library = self._library
        with contextlib.suppress(*COMPILE_FAILURES):
            return _matching(self._pool, library, library.entries, executable) or self._scripts
        path, _, line = (error.place if isinstance(error, CompileError) else "").rpartition(":")
        entry = library.entry_at(int(line)) if path.endswith("spec.mlir") else None
        return [entry] if entry else self._scripts

    def _differs_from_default(self, executable: Executable, configured: str) -> bool:
        """A script with no matcher leaves no mark of its own."""
        with contextlib.suppress(*COMPILE_FAILURES):
            return self._pool.configure(executable, render_library()) != configured
        return True


def _matching(
    pool: CompilePool, library: Library, entries: Sequence[Entry], executable: Executable
) -> list[Entry]:
    """Those that would take an op of the dispatch if the spec had no other entries. No action runs."""
    spec = instrumented(library, only=set(entries))
    return entries_seen(library, pool.configure(executable, spec))


def shadowed_entries(
    pool: CompilePool, library: Library, idle: list[Entry], outcome: CheckedDispatch
) -> dict[Entry, str]:
    """The idle entries that match a dispatch which another entry took, each with the reason to report."""
    found: dict[Entry, str] = {}
    for first in list(outcome.taken)[:1]:
        reason = f"shadowed by {first.name} (line {first.line}), which takes {outcome.executable.name} first"
        with contextlib.suppress(*COMPILE_FAILURES):
            while (rest := [entry for entry in idle if entry not in found]) and (
                matching := _matching(pool, library, rest, outcome.executable)
            ):
                found |= dict.fromkeys(matching, reason)
    return found
