"""Compiles programs with a spec, and reports what became of each entry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from itertools import chain
from pathlib import Path

from tuner.files.reading import BYTE_ORDER_MARKS, read_bytes
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.checking.dispatches import CheckedDispatch, DispatchChecker, shadowed_entries
from tuner.specs.checking.shapes import command_for
from tuner.specs.checking.splits import SplitsInUse
from tuner.specs.checking.warnings import entry_warnings
from tuner.specs.reading.library import Entry
from tuner.specs.staleness import refuse_stale
from tuner.specs.syntax.tokens import MAX_BYTES
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.executables import Executable
from tuner.toolchain.installation import installation_warnings


class EntryStatus(StrEnum):
    APPLIED = "applied"
    UNMATCHED = "unmatched"
    FAILED = "failed"


@dataclass(frozen=True)
class CheckedEntry:
    """`dispatches` are those that it took, whether or not they then compiled.

    An unmatched entry is `superseded` if the preprocessing spec splits its op, which is no fault.
    """

    name: str
    status: EntryStatus
    dispatches: tuple[str, ...]
    reason: str
    warnings: tuple[str, ...]
    line: int
    superseded: bool = False


@dataclass(frozen=True)
class CheckResult:
    """`untuned` names the primary ops that no entry took. `warnings` concern no single entry."""

    entries: tuple[CheckedEntry, ...]
    untuned: tuple[str, ...]
    warnings: tuple[str, ...]

    def passed(self, *, allow_unmatched: bool = False) -> bool:
        allowed = {EntryStatus.APPLIED, EntryStatus.UNMATCHED} if allow_unmatched else {EntryStatus.APPLIED}
        return all(entry.status in allowed or entry.superseded for entry in self.entries)


def check(pool: CompilePool, spec: Path, programs: Sequence[Path]) -> CheckResult:
    library = refuse_stale(pool.compiler, spec)
    inputs = _inputs(pool, programs)
    outcomes = list(pool.each(DispatchChecker(pool, library).outcome, chain(*inputs.values())))
    taken: dict[Entry, list[CheckedDispatch]] = {}
    for outcome in outcomes:
        for entry in outcome.taken:
            taken.setdefault(entry, []).append(outcome)
    families = library.families()
    idle = [entry for family in families if not any(e in taken for e in family) for entry in family]
    shadows: dict[Entry, str] = {}
    for found in pool.each(partial(shadowed_entries, pool, library, idle), outcomes):
        shadows = found | shadows
    ops = [
        ConfiguredOp(o.executable.name, o.executable.problem, o.configured)
        for o in outcomes
        if o.executable.problem
    ]

    splits = SplitsInUse(pool.compiler, spec, [op.problem for op in ops])
    command = cache(partial(command_for, pool.compiler))
    entries = []
    for family in families:
        first = family[0]
        own = [(entry, outcome) for entry in family for outcome in taken.get(entry, ())]
        kernels = {outcome.executable.name: outcome.kernel for _, outcome in own}
        errors = [f"{o.executable.name}: {o.taken[entry]}" for entry, o in own if o.taken[entry]]
        superseded = False
        if own:
            status, reason = EntryStatus.FAILED if errors else EntryStatus.APPLIED, "; ".join(errors)
        else:
            shadow = next((shadows[entry] for entry in family if entry in shadows), "")
            split = splits.superseding(first)
            reason = (
                shadow
                or split
                or splits.missing(library, first)
                or why_unmatched(library, family, ops, command)
            )
            status, superseded = EntryStatus.UNMATCHED, bool(split and not shadow)
        warnings = entry_warnings(library, first, pool.compiler.target, kernels)
        entries.append(
            CheckedEntry(first.name, status, tuple(kernels), reason, warnings, first.line, superseded)
        )
    left = [outcome.executable for outcome in outcomes if not outcome.taken]
    untuned = tuple(each.name for each in left if each.problem and not each.problem.op.auxiliary)
    others = [f"{o.executable.name} fails though no entry takes it: {o.error}" for o in outcomes if o.error]
    others += [f"{path} holds no dispatch" for path, executables in inputs.items() if not executables]
    if read_bytes(spec, MAX_BYTES).startswith(BYTE_ORDER_MARKS):
        others.append(f"{spec} starts with a byte-order mark, which IREE refuses: save it as plain UTF-8")
    return CheckResult(tuple(entries), untuned, (*installation_warnings(), *others))


def _inputs(pool: CompilePool, programs: Sequence[Path]) -> dict[Path, list[Executable]]:
    paths = list(dict.fromkeys(programs))
    return {
        path: [replace(each, name=f"{each.name} in {path}") for each in found] if len(paths) > 1 else found
        for path, found in zip(paths, pool.each(pool.split, paths), strict=True)
    }
