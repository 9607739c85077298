"""Matrix products, and general contractions given by an equation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tuner.errors import InputError
from tuner.values.dtypes import accumulator
from tuner.values.problem import Problem
from tuner.values.target import Target
from tuner.workloads.lengths import with_lengths
from tuner.workloads.payloads import Spread, product_payload
from tuner.workloads.request import Request
from tuner.workloads.shapes import check_size, loop, operand, parse_shape, size_name
from tuner.workloads.workload import Workload

# By whether a letter is in the left operand, the right one and the result.
_ROLES = {
    (True, True, True): "batch",
    (True, False, True): "m",
    (False, True, True): "n",
    (True, True, False): "k",
}


def matmul(request: Request, dtype: str, target: Target) -> Workload:
    sizes = parse_shape(request.shape, "MxNxK", "BxMxNxK", dynamic_anywhere=True)
    batch = "b" if len(sizes) == 4 else ""
    if request.broadcast_rhs and not batch:
        raise InputError("--broadcast-rhs needs a batch: the shape is BxMxNxK")
    lhs = batch + ("km" if request.transpose_a else "mk")
    rhs = ("" if request.broadcast_rhs else batch) + ("nk" if request.transpose_b else "kn")
    options = [
        option for option in ("broadcast_rhs", "transpose_a", "transpose_b") if getattr(request, option)
    ]
    workload = _workload("_".join(["matmul", *options]), request, dtype, (lhs, rhs, f"{batch}mn"), sizes)
    if None not in sizes[1:]:
        return workload
    # Without a batch, a dynamic M is the same length as the others.
    size_of = dict(zip(f"{batch}mnk", sizes, strict=True))
    batched = [term for term in (lhs, rhs) if "b" in term and size_of["b"] is None]
    return with_lengths(workload, request.batch, [[size_of[letter] for letter in term] for term in batched])


def contraction(request: Request, dtype: str, target: Target) -> Workload:
    """The shape has a size for each letter of the result, then for each summed letter."""
    parts = re.fullmatch(r"([a-z]+),([a-z]+)->([a-z]+)", "".join(request.equation.split()))
    if parts is None:
        raise InputError(f"contraction needs an --equation such as 'bmk,hnk->bhmn', not {request.equation!r}")
    lhs, rhs, result = parts.groups()
    letters = dict.fromkeys(result + lhs + rhs)
    for letter in letters:
        if any(term.count(letter) > 1 for term in parts.groups()) or (lhs + rhs + result).count(letter) < 2:
            raise InputError(
                f"in {request.equation!r}, {letter!r} must stand once in each of two or three terms"
            )
    if len(letters) == len(result):
        raise InputError(f"{request.equation!r} sums over no letter")
    sizes = parse_shape(request.shape, "x".join(letter.upper() for letter in letters), dynamic_anywhere=True)
    return _workload(f"contraction_{lhs}_{rhs}_{result}", request, dtype, (lhs, rhs, result), sizes)


def linalg_workload(
    name: str, request: Request, problem: Problem, sizes: Sequence[int | None], spread: Spread | None = None
) -> Workload:
    check_size(problem)
    shape = "x".join(map(size_name, sizes))
    result = request.result_for(problem.dtype)
    types = problem.dtype if result == problem.output.dtype else f"{problem.dtype}_to_{result}"
    problem = replace(problem, fusion=replace(problem.fusion, stored_dtype=result))
    payload = product_payload(problem, spread)
    return Workload(f"{name}_{shape}_{types}", payload, request.timed_batch)


def _workload(
    name: str, request: Request, dtype: str, equation: tuple[str, str, str], sizes: Sequence[int | None]
) -> Workload:
    lhs, rhs, result = equation
    loops = {
        letter: loop(_ROLES[letter in lhs, letter in rhs, letter in result], size, request.timed_batch)
        for letter, size in zip(dict.fromkeys(result + lhs), sizes, strict=True)
    }
    inputs = (operand(dtype, loops, lhs), operand(dtype, loops, rhs))
    problem = Problem(
        "contraction", tuple(loops.values()), inputs, operand(accumulator(dtype), loops, result)
    )
    return linalg_workload(name, request, problem, sizes)
