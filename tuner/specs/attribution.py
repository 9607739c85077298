"""Instruments a copy of a spec, so that the compiler's output shows which entry took which op."""

import re
from collections.abc import Collection

from tuner.resources import render
from tuner.specs.reading.library import Entry, Library
from tuner.specs.syntax.tokens import spell

# Set on the op's function, since a full script replaces the op itself.
_FUNCTION_MARK = "tuner.entry_"
_FUNCTION_MARKS = re.compile(rf"\b{re.escape(_FUNCTION_MARK)}(\d+)\b")


def instrumented(library: Library, only: Collection[Entry] | None = None) -> str:
    """A copy in which each action also leaves a mark that `entries_seen` finds.

    Lines keep their numbers. With `only`, those entries just leave their mark, and no other matches.
    """
    text = library.text
    edits: list[tuple[int, int, str]] = []
    for index, entry in enumerate(library.entries):
        if not (entry.listed and entry.matcher and entry.action):
            continue
        if only is not None and entry not in only:
            pair = f"@tuner.never_{index} -> @tuner.nothing_{index}"
            added = _one_line("specs/silent_pair.mlir.j2", index=index)
        elif added := _traced_action(library, entry, index, dry=only is not None):
            pair = f"{text[entry.start : entry.end].rpartition('->')[0]}-> @tuner.traced_{index}"
        else:
            continue
        edits.append((entry.module.end, entry.module.end, added))
        lost_lines = text.count("\n", entry.start, entry.end) - pair.count("\n")
        edits.append((entry.start, entry.end, pair + "\n" * lost_lines))
    pieces, copied = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[copied:start], replacement]
        copied = end
    return "".join(pieces) + text[copied:]


def entries_seen(library: Library, compiled: str) -> list[Entry]:
    """The entries that left their mark in IR compiled with an instrumented copy of `library`."""
    indices = {int(index) for index in _FUNCTION_MARKS.findall(compiled)}
    return [library.entries[index] for index in sorted(indices) if index < len(library.entries)]


def _traced_action(library: Library, entry: Entry, index: int, *, dry: bool) -> str:
    """A sequence with the action's signature that marks the op's function, then includes the action."""
    assert entry.action
    op, text = entry.action.op, library.text
    arguments = [(name, [node for node in kind if node.text != "{"]) for name, kind in op.arguments()]
    if not arguments or not spell(arguments[0][1]).startswith(("!transform.any_op", "!transform.op<")):
        return ""
    results = [node for node in op.after("->")[:1] if node.kind == "type" or node.text == "("]
    result_types = spell(results).removeprefix("(").removesuffix(")")
    signature = op.groups("(")[0]
    return _one_line(
        "specs/traced_action.mlir.j2",
        index=index,
        signature=spell([signature]),
        names=[name for name, _ in arguments],
        types=[spell(kind) for _, kind in arguments],
        results=result_types.split(",") if result_types else [],
        action=None
        if dry and not result_types
        else text[entry.start : entry.end].rpartition("->")[2].split()[-1],
        function_mark=f"{_FUNCTION_MARK}{index}",
    )


def _one_line(template: str, **values: object) -> str:
    return " ".join(line.strip() for line in render(template, **values).splitlines()) + " "
