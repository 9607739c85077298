"""Rewrites a spec of any era for the installed IREE, and accounts for each of its entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tuner.errors import COMPILE_FAILURES, TunerError
from tuner.specs import entries
from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.blocks import render_library
from tuner.specs.notes import read_note
from tuner.specs.porting.arrangement import Slot, arranged, named
from tuner.specs.porting.porter import Port, Porter
from tuner.specs.reading.library import Library, read_library
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compile_pool import CompilePool
from tuner.values.measurement import CheckedOn
from tuner.values.target import Target
from tuner.workers.emulated import local_checker, no_emulator_for


class PortStatus(StrEnum):
    PORTED = "ported"
    ADJUSTED = "adjusted"
    DROPPED = "dropped"


@dataclass(frozen=True)
class UpgradedEntry:
    """`name` is the old matcher's. `new_name` is what `check` calls the entry, and None if it was dropped."""

    name: str
    status: PortStatus
    reason: str
    new_name: str | None
    checked_on: CheckedOn | None = None


@dataclass(frozen=True)
class Upgrade:
    text: str
    entries: tuple[UpgradedEntry, ...]


def upgrade(
    pool: CompilePool, library: Library, progress: Callable[[int], None] = lambda done: None
) -> Upgrade:
    # A bad flag must stop the run here, or it would be the reason for dropping every entry.
    verify_spec(pool.compiler, render_library())
    ports = []
    with local_checker(pool.compiler, pool.jobs) as check:
        for port in pool.each(Porter(pool, library, check).port, library.entries):
            ports.append(port)
            progress(len(ports))
    is_current = (
        all(port.kept for port in ports) and "TUNING_SPEC_BEGIN" in library.text and _parses(pool, library)
    )
    if not is_current:
        _leave_out_ranges(library, ports)
    slots = arranged(ports)
    written = named(slots, pool.compiler.target)
    text = library.text if is_current else render_library(written)
    if not is_current:
        _prove_whole(pool, text, slots)

    names: dict[Port, str] = {}
    for (port, _), entry in zip(slots, written, strict=True):
        names[port] = min(names.get(port, entry.matcher), entry.matcher)
    by_entry = {port.old: port for port in ports}
    families = [[by_entry[entry] for entry in family] for family in library.families()]
    return Upgrade(text, tuple(_report(family, names, pool.compiler.target) for family in families))


def _leave_out_ranges(library: Library, ports: Sequence[Port]) -> None:
    """A rewritten spec lacks the block that declares the size ranges, so their entries could never match."""
    for port in ports:
        if (note := read_note(library.comment_of(port.old))) and note.range:
            least, _, most = note.range.partition("..")
            sizes = f"{least} to {most}" if most else f"of {least} or more"
            change = f"its separate config for sizes {sizes} is left out: search with --at to restore it"
            port.kept, port.drafts, port.changes, port.remarks = None, [], {change: ""}, [change]


def _parses(pool: CompilePool, library: Library) -> bool:
    try:
        verify_spec(pool.compiler, library.text)
    except COMPILE_FAILURES:
        return False
    return True


def _prove_whole(pool: CompilePool, text: str, slots: Sequence[Slot]) -> None:
    """Each entry has compiled alone. This shows that it also matches its op among all the others."""
    try:
        library = read_library(text)
        verify_spec(pool.compiler, text)
    except (SpecSyntaxError, *COMPILE_FAILURES) as error:
        # Its line would be one of the new text, which the user never sees.
        cause = error.problem if isinstance(error, SpecSyntaxError) else error
        raise TunerError(
            f"the ported entries conflict in one spec, so nothing was written: {cause}"
        ) from None
    traced = instrumented(library)
    drafted = [
        (port, draft, entry)
        for (port, draft), entry in zip(slots, library.entries, strict=True)
        if draft and draft.form.stated == draft.form.problem
    ]
    configured = pool.each(lambda item: pool.configure(item[1].form.executable, traced), drafted)
    for (port, _, entry), ir in zip(drafted, configured, strict=True):
        seen = entries_seen(library, ir)
        if not seen:
            raise TunerError(f"{port.old.name} applied alone, but not in the whole spec; nothing was written")
        if entry not in seen:
            port.remarks.append(
                f"{seen[0].name} comes earlier in the new spec, and matches some of the same ops"
            )


def _report(family: Sequence[Port], names: dict[Port, str], target: Target) -> UpgradedEntry:
    new_name = next((names[port] for port in family if port in names), None)
    causes = {change: cause for port in family for change, cause in port.changes.items()} if new_name else {}
    changes = [f"{change} ({cause})" if cause else change for change, cause in causes.items()]
    remarks = [remark for port in family for remark in port.remarks]
    drafts = [draft for port in family for draft in port.drafts]
    remarks += [
        f"it now applies only where {draft.conditions()}" for draft in drafts[:1] if draft.conditions()
    ]
    if any(draft.form.folded and not draft.form.static for draft in drafts):
        remarks.append("IREE now merges some loops of this op, and the new entry matches the merged form")
    remarks += [
        "IREE merges a static batch into another loop, so it also matches "
        + entries.entry_name(draft.form.pattern)
        + (f" where {draft.conditions()}" if draft.conditions() else "")
        for draft in drafts
        if draft.form.static
    ][:1]
    checks = [check for port in family for check in port.checks]
    remarks += [
        f"its numbers were {check}" for check in checks if check.reason and not no_emulator_for(target)
    ]
    checked_on = checks[0].on if checks and all(check.on for check in checks) else None
    status = PortStatus.DROPPED if not new_name else PortStatus.ADJUSTED if changes else PortStatus.PORTED
    return UpgradedEntry(
        family[0].old.name, status, "; ".join(dict.fromkeys(changes + remarks)), new_name, checked_on
    )
