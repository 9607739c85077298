"""Renders one entry: a matcher for a problem, and the action that gives its op a config or a script."""

from dataclasses import dataclass, replace

from tuner.resources import render
from tuner.spaces.legal import SCRIPT, lower
from tuner.spaces.loops import indices
from tuner.specs.notes import Note, note_lines
from tuner.specs.scripts import render_script
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.lowering import Lowering
from tuner.values.naming import affine_map, layout_text, mask_layouts, problem_name, tensor_type
from tuner.values.problem import Problem
from tuner.values.target import Target

entry_name = problem_name


@dataclass(frozen=True)
class RenderedEntry:
    """`body` goes into the TUNING_SPEC block, and `pair` into the TUNING_MATCH block."""

    name: str
    body: str

    @property
    def matcher(self) -> str:
        return f"match_{self.name}"

    @property
    def pair(self) -> str:
        return f"@{self.matcher} -> @apply_{self.name}"


def render_entry(
    problem: Problem, target: Target, config: Config, note: Note | None = None, name: str | None = None
) -> RenderedEntry:
    """Raises IllegalConfigError with the rule that `config` breaks."""
    name = name or entry_name(problem)
    action = render_script if config.get("pipeline") == SCRIPT else _action
    sequences = render_matcher(name, problem) + "\n" + action(name, problem, target, config)
    comments = [layout_text(problem), *(note_lines(note, config) if note else [])]
    return RenderedEntry(
        name, render("specs/entry.mlir.j2", name=name, comments=comments, sequences=sequences.strip())
    )


def render_matcher(name: str, problem: Problem) -> str:
    inputs = [affine_map(problem, operand.indices) for operand in problem.inputs]
    output = affine_map(problem, problem.output.indices)
    if problem.kind != "attention":
        sizes: dict[str, list[int]] = {}
        for loop in problem.loops:
            sizes.setdefault(loop.role, []).append(-1 if loop.dynamic else loop.size)
        return render(
            "specs/match_linalg.mlir.j2", name=name, problem=problem, maps=[*inputs, output], sizes=sizes
        )
    values = {f"d{index}" for index in indices(problem.loops, "n")}
    per_row = affine_map(problem, tuple(index for index in problem.output.indices if index not in values))
    masks = [[affine_map(problem, layout)] for layout in mask_layouts(problem)] or [[]]
    return render(
        "specs/match_attention.mlir.j2",
        name=name,
        layouts=[[*inputs, affine_map(problem, ()), *mask, output, per_row, per_row] for mask in masks],
        types=[tensor_type(operand) for operand in problem.inputs],
    )


def _is_batchless_convolution(problem: Problem) -> bool:
    return [len(indices(problem.loops, role)) for role in ("batch", "image", "filter")] == [0, 2, 2]


def _action(name: str, problem: Problem, target: Target, config: Config) -> str:
    lowering = lower(problem, target, config)
    if not target.is_gpu and _is_batchless_convolution(problem):
        levels = {
            level: (int(level != "vector_reduction"), *sizes)
            for level, sizes in lowering.tiling.levels.items()
        }
        kinds = ["reduction" if loop.role in ("filter", "ic") else "parallel" for loop in problem.loops]
        return render(
            "specs/apply_later.mlir.j2",
            name=name,
            lowering=replace(lowering, tiling=replace(lowering.tiling, levels=levels)),
            iterators=["parallel", *kinds],
            marker=APPLIED_MARKER,
        )
    return render_action(name, lowering, target)


def render_action(name: str, lowering: Lowering, target: Target) -> str:
    dialect = "iree_gpu" if target.is_gpu else "iree_cpu"
    return render("specs/apply.mlir.j2", name=name, lowering=lowering, dialect=dialect, marker=APPLIED_MARKER)
