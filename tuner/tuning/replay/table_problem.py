"""The columns of a replay table that say which op was timed."""

import re
from collections.abc import Mapping
from math import prod

from tuner.ops.contraction import CONTRACTION
from tuner.ops.record import Op
from tuner.ops.registry import OPS
from tuner.schedules.demand.tiles import reduction_is_contiguous
from tuner.values.dtypes import accumulator, short_name
from tuner.values.problem import Loop, Operand, Problem

PROBLEM_COLUMNS = ("shape", "dtype", "op", "transposed", "kv_len", "value_dim", "mask")

_DTYPES = {
    name.lower(): name
    for name in ("f16", "bf16", "f32", "f8E4M3FN", "f8E4M3FNUZ", "i8", "f4E2M1FN", "i16", "i32", "i64")
}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def describe(problem: Problem) -> dict[str, object]:
    """A convolution is described as its implicit GEMM, and products side by side as one wide one."""
    batch, m, n = (problem.size(role) for role in ("batch", "m", "n"))
    transposed = "yes" if reduction_is_contiguous(problem, -1) else "no"
    cells = {"shape": "", "dtype": problem.dtype, "op": problem.op.table.name, "transposed": transposed}
    if not _has_keys(problem.op):
        wide = n * problem.results
        return {**cells, "shape": "x".join(map(str, [batch] * (batch > 1) + [m, wide, problem.size("k")]))}
    heads = prod([loop.size for loop in problem.loops if loop.role == "batch"][-1:])
    return {
        **cells,
        "shape": f"{batch // heads}x{heads}x{m}x{problem.size('k1')}",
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
    name = cells.get("op") or CONTRACTION.table.name
    op = next((op for op in OPS.values() if op.table.name == name), None)
    if op is None or len(sizes) not in ((4,) if _has_keys(op) else (3, 4)):
        products = ", ".join(op.table.name for op in OPS.values() if not _has_keys(op))
        raise ValueError(
            f"cannot read {name!r} of shape {cells['shape']!r}; {products} take MxNxK, attention BxHxSxD"
        )
    transposed = _YES_OR_NO.get(cells.get("transposed") or ("no" if _has_keys(op) else "yes"))
    if transposed is None:
        raise ValueError(f"transposed is {cells['transposed']!r}, not yes or no")
    op = op if op.table.inputs else CONTRACTION
    loops = _loops(op, sizes, cells)
    *first, last = op.table.inputs
    inputs = tuple(
        _operand(dtype, loops, roles) for roles in (*first, op.table.transposed if transposed else last)
    )
    rounded = op.rounds_to_input_type and short_name(dtype) != "f8"
    output = _operand(dtype if rounded else accumulator(dtype), loops, op.table.output)
    mask = cells.get("mask", "") if _has_keys(op) else ""
    if mask not in ("", "i1", *_DTYPES):
        raise ValueError(f"mask is {mask!r}, not the type of a mask")
    masking = _operand(_DTYPES.get(mask, mask), loops, "m k2") if mask else None
    return Problem(op.name, tuple(Loop(*loop) for loop in loops.items()), inputs, output, masking)


def _has_keys(op: Op) -> bool:
    """Such an op has a shape of BxHxSxD, and columns for its keys, its values and its mask."""
    return "k2" in op.roles


def _loops(op: Op, sizes: list[int], cells: Mapping[str, str]) -> dict[str, int]:
    """The size of each role. A product's batch may be left out."""
    if _has_keys(op):
        batch, heads, queries, head = sizes
        keys = _size("kv_len", cells.get("kv_len") or str(queries))
        sizes = [batch * heads, queries, _size("value_dim", cells.get("value_dim") or str(head)), head, keys]
    return dict(zip(op.table.loops.split()[-len(sizes) :], sizes, strict=True))


def _operand(dtype: str, loops: Mapping[str, int], roles: str) -> Operand:
    axes = [axis.split("+") for axis in roles.split() if axis in loops or "+" in axis]
    return Operand(
        dtype,
        tuple(1 + sum(loops[role] - 1 for role in axis) for axis in axes),
        tuple(" + ".join(f"d{[*loops].index(role)}" for role in axis) for axis in axes),
    )


def _size(column: str, text: str) -> int:
    size = re.fullmatch(r"([1-9]\d{0,8})(?:[.,]0{1,2})?", text, re.ASCII)
    if size is None:
        raise ValueError(f"{column} holds {text!r}, which is not a size")
    return int(size[1])
