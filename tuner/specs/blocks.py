"""Puts entries between a spec's marker lines, and leaves every other character as it is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from tuner.errors import InputError
from tuner.resources import render
from tuner.specs.edits import Edit, edited
from tuner.specs.entries import RenderedEntry
from tuner.specs.notes import read_note
from tuner.specs.ownership import PAIR, Ownership
from tuner.values.naming import without_band

_MARKERS = ("TUNING_SPEC_BEGIN", "TUNING_SPEC_END", "TUNING_MATCH_BEGIN", "TUNING_MATCH_END")
_MARKER_LINE = re.compile(rf"^[ \t]*//[ \t]*({'|'.join(_MARKERS)})\b.*\n?", re.MULTILINE)
_SIZES = re.compile(r"_((?:\d+|B)(?:x(?:\d+|B))+)_")


@dataclass(frozen=True, order=True)
class _Breadth:
    """Narrower entries are tried first: a general one matches bands too, and a dynamic size static ones."""

    general: bool
    wildcards: int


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


@lru_cache(maxsize=4)
def ownership(text: str) -> Ownership:
    return Ownership(text, find_blocks(text).spec)


def own_body(text: str, name: str) -> str | None:
    """The entry that the tuner wrote under this name, with Unix line ends."""
    return ownership(text).body(name)


def free_name(text: str, name: str) -> str:
    """`name`, numbered if a hand-written sequence has taken it."""
    return ownership(text).free_name(name)


def with_entries(text: str, entries: Iterable[RenderedEntry]) -> str:
    """Adds each, or replaces the tuner's entry of that name. A user's text in the old one moves after it."""
    blocks, own = find_blocks(text), ownership(text)
    newline = "\r\n" if text[: blocks.spec.start].endswith("\r\n") else "\n"
    latest = list({entry.name: entry for entry in entries}.values())
    edits: list[Edit] = []
    for entry in latest:
        body = entry.body.replace("\n", newline)
        if (old := own.entry(entry.name)) is None:
            edits.append((blocks.spec.stop, blocks.spec.stop, body + newline))
            continue
        first, *rest = old.pieces()
        edits.append((first.start, first.stop, body))
        edits += [(p.start, p.stop, "" if text[p.start - 1] == "\n" else newline) for p in rest]
    listed = {matcher for matcher, _ in own.pairs}
    unlisted = [entry for entry in latest if entry.matcher not in listed]
    return edited(text, [*edits, *_new_pairs(own, blocks.match, unlisted, newline)])


def without_entries(text: str, names: Iterable[str]) -> str:
    """Removes each that is the tuner's, if its pair has a line to itself. A user's text in it stays."""
    for name in names:
        own, pair = ownership(text), re.escape(RenderedEntry(name, "").pair)
        line = re.search(rf"^[ \t]*, {pair}[ \t]*\r?\n", text, re.MULTILINE)
        if line and own.owns(name) and (entry := own.entry(name)):
            blank = re.compile(r"(?:\r?\n)?").match(text, entry.span.stop)
            spans = [
                line.span(),
                *((piece.start, piece.stop) for piece in entry.pieces()),
                *([blank.span()] if blank else []),
            ]
            text = edited(text, [(*span, "") for span in spans])
    return text


def _new_pairs(
    own: Ownership, block: slice, entries: Sequence[RenderedEntry], newline: str
) -> Iterator[Edit]:
    lines = list(_lines(own, block))
    ranks = {entry.name: _rank(entry) for entry in entries}
    by_rank = {rank: _place(lines, block.start, *rank) for rank in set(ranks.values())}
    # A user's pair may stand above our entry for a band, which the general one must still not shadow.
    bands = {without_band(name): end for name, end in lines if name and without_band(name) != name}
    places = {name: max(by_rank[rank], bands.get(name, 0)) for name, rank in ranks.items()}
    ordered = sorted(entries, key=lambda entry: (places[entry.name], ranks[entry.name][0]))
    for at, together in groupby(ordered, key=lambda entry: places[entry.name]):
        before, after = own.code[:at].rsplit(maxsplit=1)[-1], own.code[at:].lstrip()
        lead = ", " if "@" in before and not before.endswith(",") else ""
        pairs = f"{newline}        , ".join(entry.pair for entry in together)
        yield at, at, f"        {lead}{pairs}{',' if after.startswith('@') else ''}{newline}"


def _lines(own: Ownership, block: slice) -> Iterator[tuple[str, int]]:
    """For each line of code, the name of the tuner's entry that it lists, if any, and where it ends."""
    for line in re.finditer(r".*\n", own.code[block]):
        pair = PAIR.fullmatch(line[0].strip(" \t\r\n,"))
        name = pair[1].removeprefix("match_") if pair else ""
        if line[0].strip():
            yield name if own.owns(name) else "", block.start + line.end()


def _rank(entry: RenderedEntry) -> tuple[_Breadth, bool]:
    """Its breadth, and whether it goes after a user's entries, whose ops it could match unmeasured."""
    note, breadth = read_note(entry.body), _breadth(entry.name)
    return breadth, breadth.wildcards > 0 and note is not None and note.source != "measured"


def _place(lines: Sequence[tuple[str, int]], at: int, breadth: _Breadth, gives_way: bool) -> int:
    for name, end in lines:
        if _breadth(name) > breadth if name else not gives_way:
            break
        at = end
    return at


def _breadth(name: str) -> _Breadth:
    sizes = _SIZES.search(name)
    return _Breadth(without_band(name) == name, sizes[1].count("B") if sizes else 0)
