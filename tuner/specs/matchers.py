"""Renders the matcher of an entry."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from tuner.ops.registry import STAGED_FAMILIES
from tuner.resources import render
from tuner.schedules.tiling import indices
from tuner.specs.reading.pattern import SizeLimit
from tuner.values.dtypes import bits, product_ops, zero
from tuner.values.naming import affine_map, axes_map, band_text, mask_layouts, stage_maps, tensor_type
from tuner.values.problem import STORES, Operand, Problem

# Limits on sizes that the problem leaves dynamic: by operand, then by axis.
Guards = Mapping[int, Mapping[int, SizeLimit]]


def render_matcher(name: str, problem: Problem, guards: Guards | None = None, *, kernel: bool = False) -> str:
    """A whole `kernel` assumes more than a config does, so its matcher checks more."""
    return MATCHERS[problem.op.family](name, problem, guards or {}, kernel)


def _linalg(name: str, problem: Problem, guards: Guards, kernel: bool) -> str:
    sizes: dict[str, list[int]] = {}
    for loop in problem.loops:
        sizes.setdefault(loop.role, []).append(-1 if loop.dynamic else loop.size)
    maps = [affine_map(problem, operand.indices) for operand in (*problem.inputs, problem.output)]
    # The loops do not settle an image's size, since a stride may leave its last rows unread.
    types = [tensor_type(operand) for operand in problem.inputs]
    return render(
        "specs/match_linalg.mlir.j2",
        name=name,
        problem=problem,
        maps=maps,
        sizes=sizes,
        guards=guards,
        kernel=kernel and {"types": types, "ops": product_ops(problem.output.dtype), "zero": zero},
    )


def _attention(name: str, problem: Problem, guards: Guards, kernel: bool) -> str:
    inputs = [affine_map(problem, operand.indices) for operand in problem.inputs]
    output = affine_map(problem, problem.output.indices)
    values = {f"d{index}" for index in indices(problem.loops, "n")}
    rows = tuple(index for index in problem.output.indices if index not in values)
    per_row = affine_map(problem, rows)
    masks = [[affine_map(problem, layout)] for layout in mask_layouts(problem, kernel=kernel)] or [[]]
    return render(
        "specs/match_attention.mlir.j2",
        name=name,
        layouts=[[*inputs, affine_map(problem, ()), *mask, output, per_row, per_row] for mask in masks],
        types=[tensor_type(operand) for operand in problem.inputs],
        guards=guards,
        kernel=kernel,
        partial=problem.fusion.partial,
        mask=_mask(problem, problem.mask) if problem.mask and (kernel or problem.fusion.formula) else None,
        rank=len(problem.output.indices),
        division=[
            axes_map(problem, problem.output.indices, kept)
            for kept in (rows, problem.output.indices, problem.output.indices)
        ],
    )


def _mask(problem: Problem, mask: Operand) -> dict[str, object]:
    fusion = problem.fusion
    read = [] if fusion.stored_indices is None else [fusion.stored_indices]
    # A ported entry may leave some sizes open.
    dynamic = {f"d{at}" for at, loop in enumerate(problem.loops) if loop.dynamic}
    shape = tuple(None if i in dynamic else size for i, size in zip(mask.indices, mask.shape, strict=True))
    return {
        "type": tensor_type(replace(mask, shape=shape)),
        "maps": [axes_map(problem, mask.indices, kept) for kept in (*read, mask.indices)],
        "broadcast": bool(read),
        "is_boolean": mask.dtype == "i8",
        "formula": fusion.formula,
        "rule": band_text(fusion.band) if fusion.band else "",
        "dynamic_axes": [axis for axis, size in enumerate(mask.shape) if size is None],
    }


def _stages(name: str, problem: Problem, guards: Guards, kernel: bool) -> str:
    stages = [
        {
            "maps": stage_maps(problem, stage),
            "types": [tensor_type(operand) for operand in (*stage.inputs, *stage.results)],
            "producers": stage.producers,
            "combiner": "" if stage.body else stage.combiner,
            "body": Counter(stage.body),
        }
        for stage in problem.stages
    ]
    handles = [f"%op{at}" for at in range(len(stages))]
    return render(
        "specs/match_stages.mlir.j2",
        name=name,
        stages=stages,
        handles=handles,
        root=problem.root,
        guards=_on_root(problem, guards),
        stores=STORES,
        writes=len(problem.writes),
        stored_feeders=[handles[at] for at in sorted(problem.feeders) if problem.stages[at].stored],
    )


def _copy(name: str, problem: Problem, guards: Guards, kernel: bool) -> str:
    return render(
        "specs/match_copy.mlir.j2",
        name=name,
        maps=stage_maps(problem, problem.stages[0]),
        sizes=[-1 if loop.dynamic else loop.size for loop in problem.loops],
        width=bits(problem.dtype),
        guards=guards,
    )


def _on_root(problem: Problem, guards: Guards) -> Guards:
    """A staged op's input need not be an operand of its root, but the root has the same loops."""
    root, moved = problem.stages[problem.root], defaultdict[int, dict[int, SizeLimit]](dict)
    layouts = [operand.indices for operand in (*root.inputs, *root.results)]
    for operand, axes in guards.items():
        for axis, limit in axes.items():
            index = (*problem.inputs, problem.output)[operand].indices[axis]
            own = next(at for at, layout in enumerate(layouts) if index in layout)
            moved[own][layouts[own].index(index)] = limit
    return moved


# By the family of an op.
MATCHERS = {
    "contraction": _linalg,
    "convolution": _linalg,
    "attention": _attention,
    **dict.fromkeys(STAGED_FAMILIES, _stages),
    "copy": _copy,
}
