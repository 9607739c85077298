"""Instruments a copy of a spec, so that the compiler's output shows which entry matched which op."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from tuner.resources import render
from tuner.specs.edits import Edit, edited
from tuner.specs.reading.library import Entry, Library
from tuner.specs.syntax.tokens import spell

# Set on the op's function, since a full script replaces the op itself.
FUNCTION_MARK = "tuner.entry_"
_FUNCTION_MARKS = re.compile(rf"\b{re.escape(FUNCTION_MARK)}(\d+)\b")
_COMMA = re.compile(r"(?:\s|//.*+)*+,(?:\s|//.*+)*+")


def instrumented(library: Library, only: Collection[Entry] | None = None) -> str:
    """A copy in which each action also leaves a mark that `entries_seen` finds.

    Lines keep their numbers. With `only`, those entries just leave their mark, and no other matches.
    """
    edits = [] if only is None else list(_leaving_out(library, only))
    # A failed trial keeps its instrumented copy, which may come back as a candidate.
    stem = "tuner.traced"
    while f"@{stem}_" in library.text:
        stem += ".again"
    for index, entry in enumerate(library.entries):
        wanted = _is_pair(entry) and (only is None or entry in only)
        if wanted and (added := _traced_action(library, entry, stem, index, dry=only is not None)):
            matcher = library.text[entry.start : entry.end].rpartition("->")[0]
            edits.append((entry.start, entry.end, f"{matcher}-> @{stem}_{index}"))
            edits.append((entry.module.end, entry.module.end, added))
    return _edited(library.text, edits)


def narrowed(library: Library, only: Collection[Entry]) -> str:
    """A copy without the other entries, which IREE would parse again for each dispatch."""
    return _edited(library.text, _leaving_out(library, only))


def entries_seen(library: Library, compiled: str) -> list[Entry]:
    """The entries that left their mark in IR compiled with an instrumented copy of `library`."""
    indices = {int(index) for index in _FUNCTION_MARKS.findall(compiled)}
    return [library.entries[index] for index in sorted(indices) if index < len(library.entries)]


def _is_pair(entry: Entry) -> bool:
    return bool(entry.listed and entry.matcher and entry.action)


def _leaving_out(library: Library, kept: Collection[Entry]) -> Iterator[Edit]:
    """Replaces each run of other entries with a pair that never matches, and drops their sequences."""
    others = [entry for entry in library.entries if _is_pair(entry) and entry not in kept]
    runs: list[list[Entry]] = []
    for entry in others:
        if runs and _COMMA.fullmatch(library.text, runs[-1][-1].end, entry.start):
            runs[-1].append(entry)
        else:
            runs.append([entry])
    for index, run in enumerate(runs):
        end = run[0].module.end
        yield run[0].start, run[-1].end, f"@tuner.never_{index} -> @tuner.nothing_{index}"
        yield end, end, _one_line("specs/silent_pair.mlir.j2", index=index)
    uses = Counter(sequence for entry in others for sequence in (entry.matcher, entry.action) if sequence)
    for sequence, count in uses.items():
        if library.mentions[sequence.name] == count + 1 and sequence not in library.entry_points:
            yield sequence.op.start, sequence.op.end, ""


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """Lines keep their numbers."""
    return edited(
        text,
        (
            (start, end, new + "\n" * (text.count("\n", start, end) - new.count("\n")))
            for start, end, new in edits
        ),
    )


def _traced_action(library: Library, entry: Entry, stem: str, index: int, *, dry: bool) -> str:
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
        symbol=f"{stem}_{index}",
        signature=spell([signature]),
        names=[name for name, _ in arguments],
        types=[spell(kind) for _, kind in arguments],
        results=result_types.split(",") if result_types else [],
        action=None
        if dry and not result_types
        else text[entry.start : entry.end].rpartition("->")[2].split()[-1],
        function_mark=f"{FUNCTION_MARK}{index}",
    )


def _one_line(template: str, **values: object) -> str:
    return " ".join(line.strip() for line in render(template, **values).splitlines()) + " "
