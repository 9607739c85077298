"""Says what a spec gives a dispatch today, and whose entry that is."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.specs.blocks import ownership
from tuner.specs.notes import read_note
from tuner.specs.proof import matching_entries
from tuner.specs.reading.library import Entry, read_library
from tuner.specs.spec_file import loadable
from tuner.toolchain.compiler import Compiler
from tuner.values.dispatch import Dispatch

HAND_WRITTEN = "hand-written"


@dataclass(frozen=True)
class Holder:
    """An entry that configures a dispatch. `source` is its note's if it is the tuner's, or HAND_WRITTEN."""

    name: str
    source: str
    sequences: str

    def stays(self) -> str:
        return f"the {self.source} entry @{self.name} configures this op, and stays in force"


def holders(compiler: Compiler, text: str, groups: Sequence[Sequence[Dispatch]]) -> list[list[Holder]]:
    """For each group, the entries that match any of its dispatches. `text` is from `SpecFile.read`."""
    library, own = read_library(loadable(text)), ownership(text)

    def holder(entry: Entry) -> Holder:
        name = entry.name.removeprefix("match_")
        note = read_note(own.body(name) or "") if own.owns(name) else None
        ops = [s.op for sequence in (entry.matcher, entry.action) if sequence for s in sequence.reach()]
        sequences = "".join(library.text[op.start : op.end] for op in ops)
        return Holder(entry.name, note.source if note else HAND_WRITTEN, sequences)

    matched = matching_entries(compiler, library, [dispatch for group in groups for dispatch in group])
    return [
        [holder(entry) for entry in dict.fromkeys(e for d in group for e in matched[d.executable])]
        for group in groups
    ]
