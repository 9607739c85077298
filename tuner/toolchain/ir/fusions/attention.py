"""Reads what IREE has fused around an attention op.

`templates/specs/match_attention_kernel.mlir.j2` and the templates for masks demand the same of a dispatch.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from iree.compiler import ir

from tuner.toolchain.ir.bands import read_band
from tuner.toolchain.ir.formulas import read_formula
from tuner.toolchain.ir.fusions.consumers import BROADCAST, GENERIC, LOAD, STORE, chain_obstacles
from tuner.toolchain.ir.traversal import (
    body_of,
    is_constant,
    loop_positions,
    made_by,
    producer,
    users,
    walk,
    yielded,
)
from tuner.values.fusion import Fusion
from tuner.values.problem import Operand, Problem

ATTENTION = "iree_linalg_ext.online_attention"

_SCALE, _MASK = 3, 4  # among the operands
_FLOATS = ("f16", "bf16", "f32")
_STARTS = (0.0, float(np.finfo(np.float32).min), 0.0)


def attention_fusion(function: ir.Operation, op: ir.Operation, problem: Problem) -> Fusion:
    masked = _mask(op.operands[_MASK], problem, problem.mask) if problem.mask else Fusion()
    partial = all([user.name for user in users(result)] == [STORE] for result in op.results)
    after = _parts(function, problem) if partial else chain(_division(op, problem), _consumers(function, op))
    obstacles = (*_producers(op, problem), masked.obstacle, *after)
    return replace(masked, partial=partial, obstacle=next(filter(None, obstacles), ""))


def _mask(value: ir.Value, problem: Problem, mask: Operand) -> Fusion:
    if not all(index[1:].isdigit() for index in mask.indices):
        return Fusion("the mask is not indexed by the op's loops alone")
    generic = made_by(value, GENERIC)
    *read, written = loop_positions(generic) if generic else [None]
    in_order = written == list(range(len(mask.indices)))
    if generic and in_order and not read:
        formula = read_formula(generic, problem, mask)
        if formula and (band := read_band(generic, problem, mask)):
            return Fusion(band=band, formula=formula)
        return Fusion("the dispatch computes a mask that is not provably causal, a window or padding")
    if mask.dtype not in ("i8", *_FLOATS):
        return Fusion(f"the mask is {mask.dtype}, not i8, f16, bf16 or f32")
    if made_by(value, LOAD):
        return Fusion()
    if generic and in_order and len(read) == 1 and read[0] is not None and _copies_from_memory(generic):
        return Fusion(stored_indices=tuple(mask.indices[axis] for axis in read[0]))
    return Fusion("the dispatch computes the mask from other data")


def _copies_from_memory(generic: ir.Operation) -> bool:
    """IREE narrows a boolean's byte to its bit, and widens it again."""
    element = yielded(generic)
    while cast := made_by(element, "arith.extui") or made_by(element, "arith.trunci"):
        element = cast.operands[0]
    return bool(element == body_of(generic).arguments[0] and made_by(generic.operands[0], LOAD))


def _producers(op: ir.Operation, problem: Problem) -> Iterator[str]:
    for name, operand in zip(problem.op.operands, op.operands, strict=False):
        if not made_by(operand, LOAD):
            yield f"the {name} has a fused producer, and does not come straight from memory"
    if (scale := str(op.operands[_SCALE].type)) not in _FLOATS:
        yield f"the scale is {scale}, not f16, bf16 or f32"
    yields = walk(op, "iree_linalg_ext.yield")
    if len(yields) != 1 or producer(yields[0].operands[0]) is not None:
        yield "the op modifies its scores"
    for init, start in zip(list(op.operands)[-len(_STARTS) :], _STARTS, strict=True):
        fill = made_by(init, "linalg.fill")
        if fill is None or not is_constant(fill.operands[0], start, "f32"):
            yield "the result, the maximum and the sum do not start from their usual values in f32"


def _parts(function: ir.Operation, problem: Problem) -> Iterator[str]:
    if problem.mask or problem.dtype not in _FLOATS:
        yield "the op hands on its maximum, and has a mask or 8-bit inputs"
    if len(walk(function, STORE)) != len(_STARTS):
        yield "the dispatch stores more than the result, the maximum and the sum"


def _division(op: ir.Operation, problem: Problem) -> Iterator[str]:
    of_result, of_maximum, of_sum = (users(result) for result in op.results)
    if of_maximum or len(of_sum) != 1 or of_result != of_sum:
        yield "the maximum or the sum of the scores is used for more than dividing the result"
    elif not _divides(of_sum[0], problem):
        yield "the result is not simply divided by the sum of the scores"


def _divides(op: ir.Operation, problem: Problem) -> bool:
    axes = list(range(len(problem.output.indices)))
    values = {f"d{at}" for at, loop in enumerate(problem.loops) if loop.role == "n"}
    rows = [axis for axis in axes if problem.output.indices[axis] not in values]
    if op.name != GENERIC or loop_positions(op) != [rows, axes, axes]:
        return False
    steps = [step.operation for step in body_of(op).operations]
    names = [step.name for step in steps]
    return (
        names[:2] == ["arith.divf", "arith.mulf"]
        and set(names[2:]) <= {"arith.truncf", "linalg.yield"}
        and is_constant(steps[0].operands[0], 1.0, "f32")
        and steps[1].operands[0] == steps[0].results[0]
        and all(str(step.attributes["fastmath"]) == "#arith.fastmath<none>" for step in steps[:2])
    )


def _consumers(function: ir.Operation, op: ir.Operation) -> Iterator[str]:
    stores = walk(function, STORE)
    yield from chain_obstacles(function, walk(function, GENERIC), [ATTENTION])
    if len(walk(function, ATTENTION)) != 1 or not stores:
        yield "the dispatch is not one attention with one store"
    elif not made_by(stored := stores[0].operands[0], GENERIC) or stored.type.rank != op.results[0].type.rank:
        yield BROADCAST
