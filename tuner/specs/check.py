"""Compiles programs with a spec, and reports what became of each entry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, partial
from itertools import chain
from pathlib import Path

from tuner.errors import InputError
from tuner.specs.checking.causes import ConfiguredOp, why_unmatched
from tuner.specs.checking.dispatches import CheckedDispatch, DispatchChecker, shadowed_entries
from tuner.specs.checking.shapes import command_for
from tuner.specs.checking.splits import SplitsInUse
from tuner.specs.checking.warnings import entry_warnings
from tuner.specs.reading.library import Entry, Library
from tuner.specs.splits.split_file import SplitFile, refuse_unloadable
from tuner.specs.staleness import refuse_stale
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.executables import Executable
from tuner.toolchain.flags import preprocessing_spec
from tuner.toolchain.installation import installation_warnings
from tuner.values.split import splits_beside


class EntryStatus(StrEnum):
    APPLIED = "applied"
    UNMATCHED = "unmatched"
    FAILED = "failed"


@dataclass(frozen=True)
class CheckedEntry:
    """`dispatches` are those that it matched, whether or not they then compiled.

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
    """`untuned` names the tunable ops that no entry matched. `warnings` concern no single entry."""

    entries: tuple[CheckedEntry, ...]
    untuned: tuple[str, ...]
    warnings: tuple[str, ...]

    def passed(self, *, allow_unmatched: bool = False) -> bool:
        allowed = {EntryStatus.APPLIED, EntryStatus.UNMATCHED} if allow_unmatched else {EntryStatus.APPLIED}
        return all(entry.status in allowed or entry.superseded for entry in self.entries)


def check(pool: CompilePool, spec: Path, programs: Sequence[Path]) -> CheckResult:
    library = refuse_stale(pool.compiler, spec, as_saved=True)
    pool.compiler.flags(spec)  # refuses a path that IREE cannot load
    SplitFile(splits_beside(spec), pool.compiler).verify()
    inputs = _inputs(pool, programs)
    outcomes = list(pool.each(DispatchChecker(pool, library, spec).outcome, chain(*inputs.values())))
    entries = tuple(_entries(pool, spec, library, outcomes))
    left = [outcome.executable for outcome in outcomes if not outcome.matches]
    untuned = tuple(each.name for each in left if each.problem and not each.problem.op.auxiliary)
    others = [
        f"{o.executable.name} fails to compile even without the spec: {o.error}" for o in outcomes if o.error
    ]
    others += [f"{path} holds no dispatch" for path, executables in inputs.items() if not executables]
    return CheckResult(entries, untuned, (*installation_warnings(), *others))


def _entries(
    pool: CompilePool, spec: Path, library: Library, outcomes: Sequence[CheckedDispatch]
) -> Iterator[CheckedEntry]:
    matched: dict[Entry, list[CheckedDispatch]] = {}
    for outcome in outcomes:
        for entry in outcome.matches:
            matched.setdefault(entry, []).append(outcome)
    families = library.families()
    unmatched = [entry for family in families if not any(e in matched for e in family) for entry in family]
    shadows: dict[Entry, str] = {}
    for found in pool.each(partial(shadowed_entries, pool, library, unmatched), outcomes):
        shadows = found | shadows
    ops = [
        ConfiguredOp(o.executable.name, o.executable.problem, o.configured)
        for o in outcomes
        if o.executable.problem
    ]

    splits = SplitsInUse(pool.compiler, spec, [op.problem for op in ops])
    command = cache(partial(command_for, pool.compiler))
    for family in families:
        first = family[0]
        own = [(entry, outcome) for entry in family for outcome in matched.get(entry, ())]
        kernels = {outcome.executable.name: outcome.kernel for _, outcome in own}
        errors = [f"{o.executable.name}: {o.matches[entry]}" for entry, o in own if o.matches[entry]]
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
        yield CheckedEntry(first.name, status, tuple(kernels), reason, warnings, first.line, superseded)


def _inputs(pool: CompilePool, programs: Sequence[Path]) -> dict[Path, list[Executable]]:
    paths = list(dict.fromkeys(programs))
    try:
        executables = list(pool.each(pool.split, paths))
    except InputError:
        # The error names the program, though the preprocessing spec in the flags may be at fault.
        if given := preprocessing_spec(pool.compiler.user_flags):
            refuse_unloadable(pool.compiler, given)
        raise
    return {
        path: [replace(each, name=f"{each.name} in {path}") for each in found] if len(paths) > 1 else found
        for path, found in zip(paths, executables, strict=True)
    }
