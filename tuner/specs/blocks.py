"""Puts entries between a spec's marker lines, and leaves every other character as it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tuner.errors import InputError
from tuner.resources import render
from tuner.specs.entries import RenderedEntry

_MARKERS = ("TUNING_SPEC_BEGIN", "TUNING_SPEC_END", "TUNING_MATCH_BEGIN", "TUNING_MATCH_END")
_MARKER_LINE = re.compile(rf"^[ \t]*//[ \t]*({'|'.join(_MARKERS)})\b.*\n?", re.MULTILINE)
_COMMENT = re.compile(r"//.*")
_OWN_PAIR = re.compile(r"^[ \t,]*@match_(\w+) -> @apply_\1\b.*\n", re.MULTILINE)
_SIZES = re.compile(r"_((?:\d+|B)(?:x(?:\d+|B))+)_")


@dataclass(frozen=True)
class Blocks:
    """The text between each pair of marker lines."""

    spec: slice
    match: slice


def find_blocks(text: str) -> Blocks:
    lines = list(_MARKER_LINE.finditer(text))
    for marker in _MARKERS:
        found = [text.count("\n", 0, line.start()) + 1 for line in lines if line[1] == marker]
        if not found:
            raise InputError(f"the marker line {marker} is missing")
        if len(found) > 1:
            raise InputError(f"the marker line {marker} is repeated, on lines {found[0]} and {found[1]}")
    order = tuple(line[1] for line in lines)
    if order not in (_MARKERS, _MARKERS[2:] + _MARKERS[:2]):
        raise InputError(f"the marker lines are out of order: {', '.join(order)}")
    spec_begin, spec_end, match_begin, match_end = sorted(lines, key=lambda line: _MARKERS.index(line[1]))
    return Blocks(slice(spec_begin.end(), spec_end.start()), slice(match_begin.end(), match_end.start()))


def render_library(entries: Iterable[RenderedEntry] = ()) -> str:
    """A whole spec that tries `entries` in the order given."""
    return render("specs/library.mlir.j2", entries=list(entries))


def own_body(text: str, name: str) -> str | None:
    """The entry that the tuner wrote under this name, with Unix line ends."""
    place = _own_place(text, name)
    return None if place is None else text[place].replace("\r\n", "\n")


def free_name(text: str, name: str) -> str:
    """`name`, numbered if a hand-written sequence has taken it."""
    code, candidate, number = _COMMENT.sub("", text), name, 1
    while _own_place(text, candidate) is None and re.search(rf"@(match|apply)_{candidate}\b", code):
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def with_entry(text: str, entry: RenderedEntry) -> str:
    """Replaces the tuner's entry of this name, or adds it ahead of the block's hand-written entries."""
    blocks = find_blocks(text)
    newline = "\r\n" if text[: blocks.spec.start].endswith("\r\n") else "\n"
    place, body = _own_place(text, entry.name), entry.body
    if place is None:
        place, body = slice(blocks.spec.stop, blocks.spec.stop), f"{body}\n"
    return _with_pair(text[: place.start] + body.replace("\n", newline) + text[place.stop :], entry, newline)


def _own_place(text: str, name: str) -> slice | None:
    block = find_blocks(text).spec
    first, last = (
        re.compile(rf"^[ \t]*// {words} {re.escape(name)}[ \t]*\r?\n", re.MULTILINE).search(
            text, block.start, block.stop
        )
        for words in ("Entry", "End of")
    )
    return slice(first.start(), last.end()) if first and last and first.start() < last.start() else None


def _with_pair(text: str, entry: RenderedEntry, newline: str) -> str:
    if re.search(rf"@{entry.matcher}\s*->\s*@", _COMMENT.sub("", text)):
        return text
    block = find_blocks(text).match
    # A dynamic size matches static ones too, so entries with fewer of them must be tried first.
    at = block.start
    for pair in _OWN_PAIR.finditer(text, block.start, block.stop):
        if _wildcards(pair[1]) > _wildcards(entry.name) or _own_place(text, pair[1]) is None:
            break
        if _COMMENT.sub("", text[at : pair.start()]).strip():
            break
        at = pair.end()
    before, after = _COMMENT.sub("", text[:at]).split()[-1], _COMMENT.sub("", text[at:]).lstrip()
    follows_a_pair = "@" in before and not before.endswith(",")
    line = f"        {', ' if follows_a_pair else ''}{entry.pair}{',' if after.startswith('@') else ''}"
    return text[:at] + line + newline + text[at:]


def _wildcards(name: str) -> int:
    sizes = _SIZES.search(name)
    return sizes[1].count("B") if sizes else 0
