"""Reads back the sequences in which one of our matchers checks what is fused around its op."""

import re
from dataclasses import replace

from tuner.specs.reading.dags import indexing_maps
from tuner.specs.reading.library import Library
from tuner.specs.reading.modules import NamedSequence
from tuner.specs.reading.pattern import Pattern
from tuner.specs.reading.stages import read_copy, read_stages
from tuner.specs.syntax.attributes import TensorType, Value, read_value
from tuner.specs.syntax.tokens import spell
from tuner.values.fusion import Formula
from tuner.values.periods import PERIOD

_MASK = 4  # among the operands
_OF_A_KERNEL = ("plain", "consumers", "parts")
_PAD_SIDE = re.compile(r"static_(low|high)\s*=\s*array\s*<\s*i64\s*:(\s*\d{1,9}(?:\s*,\s*\d{1,9})*)\s*>")


def read_assumption(library: Library, sequence: NamedSequence, pattern: Pattern) -> bool:
    """Adds to `pattern` what the sequence requires. False if it is not one of those."""
    part = sequence.name.rpartition("_")[2]
    if part in ("stages", "copy"):
        pattern.staged = (read_copy if part == "copy" else read_stages)(library, sequence)
        return pattern.staged is not None
    if part in _OF_A_KERNEL:
        pattern.kernel = True
        if part == "parts":
            pattern.fusion = replace(pattern.fusion, partial=True)
        if padding := _padding(sequence):
            pattern.fusion = replace(pattern.fusion, padding=padding)
        return True
    typed = [op for op in sequence.body if op.name.endswith(".cast_compatible_type")]
    if part not in ("band", "mask") or len(typed) != 1:
        return False
    mask = read_value(typed[0].after("="), library.aliases, typed[0].line)
    formula = _formula(library, sequence) if part == "band" else None
    if not isinstance(mask, TensorType) or (part == "band" and formula is None):
        return False
    pattern.demand(_MASK, mask)
    maps = indexing_maps(_attributes(library, sequence, "indexing_maps").get("%generic"))
    pattern.fusion = replace(pattern.fusion, formula=formula)
    if len(maps) == 2 and len(pattern.maps) > _MASK and maps[0].loops == len(pattern.maps[_MASK].indices):
        stored = tuple(pattern.maps[_MASK].indices[axis] for index in maps[0].results for axis, _ in index)
        pattern.fusion = replace(pattern.fusion, stored_indices=stored)
    return True


def _padding(sequence: NamedSequence) -> tuple[tuple[int, int], ...]:
    demands = (spell(op.after("attributes")) for op in sequence.body)
    sides = {found[1]: found[2].split(",") for text in demands if (found := _PAD_SIDE.search(text))}
    amounts = zip(sides.get("low", ()), sides.get("high", ()), strict=False)
    return tuple((int(before), int(after)) for before, after in amounts)


def _formula(library: Library, sequence: NamedSequence) -> Formula | None:
    dags = [op.region() for op in sequence.body if op.name.endswith(".cast_compatible_dag_from_root")]
    if len(dags) != 1 or len(dags[0]) < 2:
        return None
    label, *steps = dags[0]
    arguments = [name for name, _ in label.arguments()]
    axes = {
        name: axis for name, axis in _attributes(library, sequence, "dim").items() if isinstance(axis, int)
    }
    indices = tuple((name, axes[name]) for name in arguments if name in axes)
    sizes = tuple((f"{name}_size", axis) for name, axis in indices if f"{name}_size" in arguments)
    if PERIOD in arguments and indices:
        sizes += ((PERIOD, max(axis for _, axis in indices)),)
    if len(indices) + len(sizes) != len(arguments):
        return None
    return Formula(tuple(library.text[step.start : step.end] for step in steps), indices, sizes)


def _attributes(library: Library, sequence: NamedSequence, key: str) -> dict[str, Value]:
    """The value that this attribute must have, by the handle of the op that is asked for it."""
    found = {}
    for op in sequence.body:
        if op.name == "transform.structured.match" and op.after("attributes") and op.operands:
            attributes = read_value(op.after("attributes"), library.aliases, op.line)
            if isinstance(attributes, dict) and key in attributes:
                found[op.operands[0]] = attributes[key]
    return found
