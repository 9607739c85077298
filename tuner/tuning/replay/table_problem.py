"""The columns of a replay table that say which op was timed."""

import re
from collections.abc import Mapping
from math import prod

from tuner.cost.tiles import reduction_is_contiguous
from tuner.values.dtypes import accumulator, short_name
from tuner.values.problem import Loop, Operand, Problem

PROBLEM_COLUMNS = ("shape", "dtype", "op", "transposed", "kv_len", "value_dim", "mask")

_DTYPES = {name.lower(): name for name in ("f16", "bf16", "f32", "f8E4M3FN", "f8E4M3FNUZ", "i8")}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def describe(problem: Problem) -> dict[str, object]:
    """A convolution is described as its implicit GEMM."""
    batch, m, n = (problem.size(role) for role in ("batch", "m", "n"))
    transposed = "yes" if reduction_is_contiguous(problem, -1) else "no"
    if problem.kind != "attention":
        sizes = [batch] * (batch > 1) + [m, n, problem.size("k")]
        op = "matmul" if problem.kind == "contraction" else "conv"
        return {
            "shape": "x".join(map(str, sizes)),
            "dtype": problem.dtype,
            "op": op,
            "transposed": transposed,
        }
    heads = prod([loop.size for loop in problem.loops if loop.role == "batch"][-1:])
    return {
        "shape": f"{batch // heads}x{heads}x{m}x{problem.size('k1')}",
        "dtype": problem.dtype,
        "op": "attention",
        "transposed": transposed,
        "kv_len": problem.size("k2"),
        "value_dim": n,
        "mask": problem.mask.dtype if problem.mask else "",
    }


def problem_from(cells: Mapping[str, str], f8: str) -> Problem:
    """`cells` are in lower case, and `f8` is the type that the plain name stands for. Raises ValueError."""
    dtype = {**_DTYPES, "f8": f8}.get(cells["dtype"])
    if dtype is None:
        raise ValueError(f"unknown dtype {cells['dtype']!r}; choose {', '.join(_DTYPES.values())}")
    sizes = [_size("shape", size) for size in re.split(r"\s*[x×]\s*", cells["shape"])]
    op = cells.get("op") or "matmul"
    transposed = _YES_OR_NO.get(cells.get("transposed") or ("no" if op == "attention" else "yes"))
    if transposed is None:
        raise ValueError(f"transposed is {cells['transposed']!r}, not yes or no")
    if op in ("matmul", "conv") and len(sizes) in (3, 4):
        return _matmul(sizes, dtype, transposed)
    if op == "attention" and len(sizes) == 4:
        return _attention(sizes, cells, dtype, transposed)
    raise ValueError(
        f"cannot read {op!r} of shape {cells['shape']!r}; matmul and conv take MxNxK, attention BxHxSxD"
    )


def _matmul(sizes: list[int], dtype: str, transposed: bool) -> Problem:
    loops = dict(zip(("batch", "m", "n", "k")[-len(sizes) :], sizes, strict=True))
    inputs = (_operand(dtype, loops, "m k"), _operand(dtype, loops, "n k" if transposed else "k n"))
    return Problem("contraction", _loops(loops), inputs, _operand(accumulator(dtype), loops, "m n"))


def _attention(sizes: list[int], cells: Mapping[str, str], dtype: str, transposed: bool) -> Problem:
    batch, heads, queries, head = sizes
    keys = _size("kv_len", cells.get("kv_len") or str(queries))
    width = _size("value_dim", cells.get("value_dim") or str(head))
    loops = {"batch": batch * heads, "m": queries, "n": width, "k1": head, "k2": keys}
    inputs = tuple(
        _operand(dtype, loops, roles) for roles in ("m k1", "k2 k1", "n k2" if transposed else "k2 n")
    )
    mask = cells.get("mask", "")
    if mask not in ("", "i1", *_DTYPES):
        raise ValueError(f"mask is {mask!r}, not the type of a mask")
    output = _operand("f32" if short_name(dtype) == "f8" else dtype, loops, "m n")
    masking = _operand(_DTYPES.get(mask, mask), loops, "m k2") if mask else None
    return Problem("attention", _loops(loops), inputs, output, masking)


def _loops(sizes: Mapping[str, int]) -> tuple[Loop, ...]:
    return tuple(Loop(role, size) for role, size in sizes.items())


def _operand(dtype: str, loops: Mapping[str, int], roles: str) -> Operand:
    used = [role for role in ("batch", *roles.split()) if role in loops]
    return Operand(
        dtype, tuple(loops[role] for role in used), tuple(f"d{[*loops].index(role)}" for role in used)
    )


def _size(column: str, text: str) -> int:
    size = re.fullmatch(r"([1-9]\d{0,8})(?:[.,]0{1,2})?", text, re.ASCII)
    if size is None:
        raise ValueError(f"{column} holds {text!r}, which is not a size")
    return int(size[1])
