"""Renders the entry that splits one op: its matcher, and the rewrite into a batch and a final reduction."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tuner.resources import render
from tuner.specs.entries import RenderedEntry, assemble_entry
from tuner.specs.notes import Note, note_lines
from tuner.values.dtypes import is_float
from tuner.values.naming import (
    affine_map,
    axes_map,
    general_name,
    layout_text,
    loop_names,
    spelled,
    tensor_type,
)
from tuner.values.problem import Operand, Problem
from tuner.values.split import ImportedOp, Unmerged

# Of the final reduction of a product. More runs would be too many operands for IREE to fuse consumers in.
_STEPS_AT_ONCE, _MOST_RUNS = 4, 8


@dataclass(frozen=True)
class _CutInput:
    """An input is `given`, `expanded` along its keys, and then `merged` into its `split` form."""

    given: Operand
    expanded: Operand
    split: Operand
    expansion: list[list[int]] = field(default_factory=list)
    merged: list[list[int]] = field(default_factory=list)


def split_name(op: ImportedOp) -> str:
    """Two ops share it only if the same matcher serves both."""
    problem = op.problem
    unmerged = [own and own.shape for own in op.unmerged]
    matched = json.dumps([layout_text(problem), problem.output.dtype, op.scale, unmerged])
    stem = re.sub(r"_[0-9a-f]{6}$", "", general_name(problem))
    return f"split_{stem}_{hashlib.sha256(matched.encode()).hexdigest()[:6]}"


def can_split(problem: Problem) -> bool:
    return problem.op.family in _VALUES


def render_split(op: ImportedOp, splits: int, note: Note | None = None) -> RenderedEntry:
    problem, name = op.problem, split_name(op)
    sequences = render(
        f"splits/{problem.op.family}.mlir.j2",
        name=name,
        problem=problem,
        splits=splits,
        type=tensor_type,
        stacked=lambda operand, count=splits: replace(operand, shape=(count, *operand.shape)),
        maps=[affine_map(problem, operand.indices) for operand in (*problem.inputs, problem.output)],
        **_VALUES[problem.op.family](op, splits),
    )
    return assemble_entry(
        name, [layout_text(problem), *(note_lines(note, None)[:1] if note else [])], sequences, ""
    )


def _contraction(op: ImportedOp, splits: int) -> dict[str, object]:
    problem, axes = op.problem, op.problem.output.indices
    wanted = min(-(-splits // _STEPS_AT_ONCE), _MOST_RUNS)
    return {
        "is_float": is_float(problem.output.dtype),
        "runs": max(runs for runs in range(1, wanted + 1) if splits % runs == 0),
        "of_run": axes_map(problem, (*axes, "s"), ("s", *axes)),
        "of_result": axes_map(problem, (*axes, "s"), axes),
    }


def _attention(op: ImportedOp, splits: int) -> dict[str, object]:
    problem, keys = op.problem, f"d{op.depth_loop}"
    sums = replace(problem.output, dtype="f32")
    rows = problem.per_row(sums)
    inputs = [
        _cut(own, unmerged, keys, splits) for own, unmerged in zip(problem.inputs, op.unmerged, strict=True)
    ]
    layouts = [
        *(own.split.indices for own in inputs),
        (),
        *(("s", *own.indices) for own in (sums, rows, rows)),
    ]
    loops = ", ".join(["s", *loop_names(problem)])
    return {
        "scale": op.scale,
        "scalar_map": affine_map(problem, ()),
        "sums": sums,
        "rows": rows,
        "inputs": inputs,
        "split_maps": [f"affine_map<({loops}) -> {spelled(problem, indices)}>" for indices in layouts],
        "whole": axes_map(problem, sums.indices, sums.indices),
        "per_row": axes_map(problem, sums.indices, rows.indices),
    }


def _cut(operand: Operand, unmerged: Unmerged | None, keys: str, splits: int) -> _CutInput:
    if keys not in operand.indices:
        return _CutInput(operand, operand, operand)
    axis = operand.indices.index(keys)

    def halved(shape: Sequence[int | None], at: int) -> tuple[int | None, ...]:
        return (*shape[:at], splits, (shape[at] or 0) // splits, *shape[at + 1 :])

    split = Operand(
        operand.dtype, halved(operand.shape, axis), (*operand.indices[:axis], "s", *operand.indices[axis:])
    )
    given = replace(operand, shape=unmerged.shape) if unmerged else operand
    at = unmerged.groups[axis][0] if unmerged else axis
    lengths = [len(group) for group in unmerged.groups] if unmerged else []
    return _CutInput(
        given,
        replace(given, shape=halved(given.shape, at)),
        split,
        _groups([1 + (each == at) for each in range(len(given.shape))]),
        _groups([*lengths[:axis], 1, *lengths[axis:]]) if unmerged else [],
    )


def _groups(lengths: Sequence[int]) -> list[list[int]]:
    """Runs of consecutive axes."""
    return [list(range(sum(lengths[:at]), sum(lengths[: at + 1]))) for at in range(len(lengths))]


# By the family of an op: what its template needs.
_VALUES: dict[str, Callable[[ImportedOp, int], dict[str, object]]] = {
    "contraction": _contraction,
    "attention": _attention,
}
