"""Orders and names the entries of the new spec."""

from collections.abc import Sequence

from tuner.specs import entries
from tuner.specs.porting.drafts import Draft
from tuner.specs.porting.porter import Port
from tuner.values.target import Target

# An entry of the new spec: the port that it belongs to, and its draft unless it is kept as it was.
Slot = tuple[Port, Draft | None]


def arranged(ports: Sequence[Port]) -> list[Slot]:
    """A draft that is left out goes from its port too, with a remark."""
    return _unshadowed(_ordered(ports))


def _ordered(ports: Sequence[Port]) -> list[Slot]:
    """The old order. A folded form goes last if it could shadow an entry that was written for that op."""
    slots: list[Slot] = []
    for port in ports:
        slots += [(port, None)] if port.kept else [(port, draft) for draft in port.drafts]
    stated = [draft.form for _, draft in slots if draft and not draft.form.folded]
    mixed = any(port.kept for port in ports)

    def rank(slot: Slot) -> int:
        form = slot[1] and slot[1].form
        if not (form and form.folded):
            return 0
        return 2 if form.static else int(mixed or any(map(form.overlaps, stated)))

    return sorted(slots, key=rank)


def _unshadowed(slots: list[Slot]) -> list[Slot]:
    """Leaves out each draft that an earlier one would always shadow."""
    left: list[Slot] = []
    for port, draft in slots:
        first = next(
            (p for p, earlier in left if draft and earlier and earlier.form.covers(draft.form)), None
        )
        if first is None or draft is None:
            left.append((port, draft))
            continue
        port.drafts.remove(draft)
        if first is not port and not draft.form.static:
            ops = "this op once IREE has merged its loops" if draft.form.folded else "the same ops"
            port.remarks.append(
                f"{first.old.name} (line {first.old.line}) comes earlier in the spec and matches {ops}"
            )
    return left


def named(slots: Sequence[Slot], target: Target) -> list[entries.RenderedEntry]:
    """An entry is named as a search would name it, so that tuning its op again replaces it."""
    taken = {port.kept.name for port, _ in slots if port.kept}
    names: dict[Draft, str] = {}
    for port in dict.fromkeys(port for port, draft in slots if draft):
        drafts = sorted(port.drafts, key=lambda draft: (draft.form.static, not draft.form.folded))
        stem = name = entries.entry_name(drafts[0].form.pattern)
        for number in range(2, len(slots) + 2):
            if name not in taken:
                break
            name = f"{stem}_{number}"
        taken.add(name)
        names |= {draft: f"{name}.{n}" if n > 1 else name for n, draft in enumerate(drafts, start=1)}
    rendered = (draft.rendered(names[draft], target) if draft else port.kept for port, draft in slots)
    return [entry for entry in rendered if entry]
