"""Entries for ranges of an op's sizes, and the sequences that have IREE compile a kernel for each.

They are named `NAME.2` and on, and are listed before the op's general entry `NAME`. They match only under
the flag that runs those sequences. Without it, `NAME` serves every size.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from tuner.ops.attention import ATTENTION
from tuner.resources import render
from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.blocks import find_blocks, ownership, with_entries, without_entries
from tuner.specs.entries import RenderedEntry, render_entry
from tuner.specs.notes import Note, read_note
from tuner.specs.ownership import COMMENT
from tuner.specs.reading.library import Library
from tuner.specs.reading.pattern import SizeLimit
from tuner.toolchain import guardian
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import compilable
from tuner.toolchain.ranges import input_types, range_attribute
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.ranges import SizeRange
from tuner.values.target import Target

# IREE's transform interpreter starts at this sequence, for a spec's size ranges and in a preprocessing spec.
INTERPRETER_ENTRY_POINT = "__transform_main"
RANGES_MARKER = "// TUNING_RANGES_BEGIN"
_BLOCK = re.compile(rf"^[ \t]*{RANGES_MARKER}\b.*?// TUNING_RANGES_END\b[^\n]*\n(?:\r?\n)?", re.M | re.S)
_PART = re.compile(
    rf"^[ \t]*// Ranges of (\S+)[ \t]*\n.*?(?=^[^\n]*(?:// Ranges of |@{INTERPRETER_ENTRY_POINT}))",
    re.M | re.S,
)


@dataclass(frozen=True)
class RangeChoice:
    """`op_names` are those that the op has in the program's sources."""

    sizes: SizeRange
    config: Config
    op_names: tuple[str, ...]
    note: Note | None = None


def obstacle_to_ranges(text: str, path: Path) -> str:
    if f"@{INTERPRETER_ENTRY_POINT}" in COMMENT.sub("", _BLOCK.sub("", text)):
        return f"the spec has a @{INTERPRETER_ENTRY_POINT} of its own"
    return "IREE cannot take the spec's path as a pass option" if re.search(r'["\\]', str(path)) else ""


def range_entry(problem: Problem, target: Target, choice: RangeChoice, name: str) -> RenderedEntry:
    """Raises IllegalConfigError as `render_entry` does."""
    sizes = choice.sizes
    # On a GPU, IREE finds no bound of a size through a load from a buffer, so the accumulator comes first.
    operands = [(_accumulator(problem), problem.output), *enumerate(problem.inputs)]
    operand, axis = next(
        (at, own.indices.index(f"d{sizes.loop}")) for at, own in operands if f"d{sizes.loop}" in own.indices
    )
    note = choice.note and replace(choice.note, range=f"{sizes.least}..{sizes.most or ''}")
    guards = {operand: {axis: SizeLimit(1, sizes.least, sizes.bound)}}
    return render_entry(problem, target, choice.config, note, name, guards=guards)


def range_names(text: str, name: str) -> list[str]:
    """Those of the tuner's entries for ranges of this entry's op."""
    own = ownership(text)
    forms = (matcher.removeprefix("match_") for matcher, _ in own.pairs)
    return sorted(
        form
        for form in forms
        if re.fullmatch(rf"{re.escape(name)}\.\d+", form)
        and (note := read_note(own.body(form) or ""))
        and note.range
    )


def with_ranges(
    text: str, name: str, problem: Problem, target: Target, choices: Sequence[RangeChoice]
) -> str:
    """They take the place of those that the entry `name` had."""
    text = without_entries(text, range_names(text, name))
    own, newline = ownership(text), "\r\n" if "\r\n" in text else "\n"
    free = (form for number in count(2) if f"match_{(form := f'{name}.{number}')}" not in own.code)
    entries = [
        range_entry(problem, target, choice, form) for choice, form in zip(choices, free, strict=False)
    ]
    text = with_entries(text, entries)
    for entry in entries:
        text = _moved_before(text, entry.pair, RenderedEntry(name, "").pair)

    block = _BLOCK.search(text)
    parts = {part[1]: part[0] for part in _PART.finditer(block[0].replace("\r\n", "\n"))} if block else {}
    if not (choices or name in parts):
        return text
    parts.pop(name, None)
    if choices:
        parts[name] = render(
            "specs/ranges_of_op.mlir.j2",
            name=name,
            op_names=choices[0].op_names,
            types=input_types(problem),
            attribute=range_attribute([choice.sizes for choice in choices]),
        )
    new = render("specs/ranges.mlir.j2", parts=parts).replace("\n", newline) if parts else ""
    start, stop = block.span() if block else (find_blocks(text).spec.stop,) * 2
    return text[:start] + new + text[stop:]


def unspecialized(text: str) -> str:
    """Without the marker that calls for the flag. A dispatch's harness can run only one kernel."""
    return text.replace(RANGES_MARKER, "//")


def entries_applied(compiler: Compiler, source: str | Path, library: Library) -> set[str]:
    """The names of the entries that match. IREE annotates ranges only when it compiles a whole program."""
    with guardian.scratch_folder() as scratch:
        folder = Path(scratch)
        (folder / "spec.mlir").write_text(instrumented(library), encoding="utf-8")
        compiler.run(
            compilable(source, folder),
            "--compile-to=executable-configurations",
            "--mlir-elide-elementsattrs-if-larger=8",
            "--mlir-elide-resource-strings-if-larger=8",
            "-o",
            folder / "configured.mlir",
            spec=folder / "spec.mlir",
        )
        configured = (folder / "configured.mlir").read_text(errors="replace")
    return {entry.name for entry in entries_seen(library, configured)}


def _accumulator(problem: Problem) -> int:
    """Its number among the op's operands. Attention has a scale before it, and may have a mask."""
    return len(problem.inputs) + (problem.op is ATTENTION) + bool(problem.mask)


def _moved_before(text: str, pair: str, other: str) -> str:
    """Only if each has a line to itself, as the tuner writes them."""
    line, place = (re.search(rf"^[ \t]*, {re.escape(own)}[ \t]*\r?\n", text, re.M) for own in (pair, other))
    if not (line and place and place.start() < line.start()):
        return text
    return text[: place.start()] + line[0] + text[place.start() : line.start()] + text[line.end() :]
