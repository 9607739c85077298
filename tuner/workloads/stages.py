"""Renders a dispatch with the same generics as a problem's. Each but a product adds up its inputs."""

from collections.abc import Sequence
from dataclasses import replace

from tuner.resources import render
from tuner.values.dtypes import bits, is_float, zero
from tuner.values.naming import stage_maps, tensor_type
from tuner.values.problem import FusedStage, Operand, Problem

_GAP = 16


def stages_payload(problem: Problem, permutation: Sequence[int], *, one_dispatch: bool = True) -> str:
    """It is always one dispatch, since IREE would otherwise fuse or part the ops anew."""
    arguments = [f"%x{at}" for at in range(len(problem.reads))]
    stages = [
        {
            "inputs": _inputs(problem, stage, arguments),
            "operands": stage.inputs,
            "results": stage.results,
            "maps": stage_maps(problem, stage),
            "combiner": stage.combiner,
            "family": stage.family,
            "widening": next((name for name in stage.body if name.startswith("arith.ext")), ""),
            "iterators": [
                "parallel" if f"d{loop}" in stage.results[0].indices else "reduction" for loop in stage.loops
            ],
        }
        for stage in problem.stages
    ]
    return render(
        "payloads/stages.mlir.j2",
        arguments=arguments,
        reads=problem.reads,
        types=[tensor_type(_passed(operand)) for operand in problem.reads],
        stages=stages,
        stored=[
            _result(problem, at, index)
            for at, stage in enumerate(problem.stages)
            if stage.stored
            for index in range(len(stage.results))
        ],
        writes=problem.writes,
        sizes={f"d{at}": _size(problem, at) for at, loop in enumerate(problem.loops) if loop.dynamic},
        tensor_type=tensor_type,
        conversions=_conversions,
        is_float=is_float,
        zero=zero,
    )


def copy_payload(problem: Problem, permutation: Sequence[int], *, one_dispatch: bool = True) -> str:
    """Into longer rows, or IREE would need no dispatch."""
    (source,) = problem.inputs
    *outer, inner = source.shape
    whole = replace(source, shape=(*outer, inner and inner + _GAP))
    return render(
        "payloads/copy.mlir.j2", source=tensor_type(source), whole=tensor_type(whole), shape=source.shape
    )


def _passed(operand: Operand) -> Operand:
    """A function cannot take floats that are narrower than a byte, so they come as bytes."""
    if not is_float(operand.dtype) or bits(operand.dtype) >= 8:
        return operand
    *outer, inner = operand.shape
    return replace(operand, dtype="i8", shape=(*outer, inner and inner * bits(operand.dtype) // 8))


def _inputs(problem: Problem, stage: FusedStage, arguments: Sequence[str]) -> list[str]:
    free = {
        name if _passed(read) == read else f"{name}_unpacked": read
        for name, read in zip(arguments, problem.reads, strict=True)
    }
    names = []
    for operand, source in zip(stage.inputs, stage.producers, strict=True):
        if source is None:
            names.append(next(name for name, read in free.items() if read == operand))
            del free[names[-1]]
        else:
            alike = (at for at, result in enumerate(problem.stages[source].results) if result == operand)
            names.append(_result(problem, source, next(alike, 0)))
    return names


def _result(problem: Problem, stage: int, index: int) -> str:
    return f"%op{stage}#{index}" if len(problem.stages[stage].results) > 1 else f"%op{stage}"


def _size(problem: Problem, loop: int) -> tuple[int, int] | None:
    """The (argument, axis) that has a dynamic loop's size. If none does, the size is an argument itself."""
    index, reads = f"d{loop}", enumerate(problem.reads)
    found = ((at, read.indices.index(index)) for at, read in reads if index in read.indices)
    return next(found, None)


def _conversions(operand: Operand, wanted: str) -> list[tuple[str, str, str]]:
    """Each op with the types that it converts between. Any two types meet in f32."""
    steps = []
    for before, after in ((operand.dtype, "f32"), ("f32", wanted)):
        if before != after and operand.dtype != wanted:
            if is_float(before) and is_float(after):
                steps.append(("arith.extf" if bits(before) < bits(after) else "arith.truncf", before, after))
            else:
                steps.append(("arith.sitofp" if is_float(after) else "arith.fptosi", before, after))
    return steps
