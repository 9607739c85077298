"""Renders the matcher of an entry."""

from collections.abc import Mapping

from tuner.resources import render
from tuner.schedules.tiling import indices
from tuner.specs.reading.pattern import SizeLimit
from tuner.values.naming import affine_map, mask_layouts, tensor_type
from tuner.values.problem import Problem

# Limits on sizes that the problem leaves dynamic: by operand, then by axis.
Guards = Mapping[int, Mapping[int, SizeLimit]]


def render_matcher(name: str, problem: Problem, guards: Guards | None = None) -> str:
    return MATCHERS[problem.op.family](name, problem, guards or {})


def _linalg(name: str, problem: Problem, guards: Guards) -> str:
    sizes: dict[str, list[int]] = {}
    for loop in problem.loops:
        sizes.setdefault(loop.role, []).append(-1 if loop.dynamic else loop.size)
    maps = [affine_map(problem, operand.indices) for operand in (*problem.inputs, problem.output)]
    return render(
        "specs/match_linalg.mlir.j2", name=name, problem=problem, maps=maps, sizes=sizes, guards=guards
    )


def _attention(name: str, problem: Problem, guards: Guards) -> str:
    inputs = [affine_map(problem, operand.indices) for operand in problem.inputs]
    output = affine_map(problem, problem.output.indices)
    values = {f"d{index}" for index in indices(problem.loops, "n")}
    per_row = affine_map(problem, tuple(index for index in problem.output.indices if index not in values))
    masks = [[affine_map(problem, layout)] for layout in mask_layouts(problem)] or [[]]
    return render(
        "specs/match_attention.mlir.j2",
        name=name,
        layouts=[[*inputs, affine_map(problem, ()), *mask, output, per_row, per_row] for mask in masks],
        types=[tensor_type(operand) for operand in problem.inputs],
        guards=guards,
    )


# By the family of an op.
MATCHERS = {"contraction": _linalg, "convolution": _linalg, "attention": _attention}
