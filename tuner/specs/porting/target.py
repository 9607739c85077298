"""Tells from a spec which target it was written for."""

from collections import Counter

from tuner.files.targets import DEFAULT_TARGET, shipped_targets
from tuner.specs.notes import read_notes
from tuner.specs.reading.annotations import current_intrinsic
from tuner.specs.reading.library import Library
from tuner.specs.syntax.tokens import walk


def written_for(library: Library) -> str | None:
    """The target that our own entries name, or else the card that has most of the spec's intrinsics."""
    shipped = shipped_targets()
    if notes := Counter((note.target, note.arch) for note in read_notes(library.text)):
        (name, arch), _ = notes.most_common(1)[0]
        cards = [card for card in shipped.values() if card.arch == arch]
        return name if any(card.name == name for card in cards) else arch if cards else None
    words = {token.text for token in walk(library.nodes) if token.kind in ("word", "attribute")}
    if any(word.startswith(("#iree_cpu.", "CPU")) for word in words):
        return "cpu"
    intrinsics = {current_intrinsic(word) for word in words}
    known = {name: sum(i.name in intrinsics for i in card.intrinsics) for name, card in shipped.items()}
    best = max(known, key=lambda name: (known[name], name == DEFAULT_TARGET))
    return best if known[best] else None
