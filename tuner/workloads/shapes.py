"""Reads shapes as people type them, and builds problems from named loops."""

import re
from collections.abc import Mapping, Sequence
from math import prod

from tuner.errors import InputError
from tuner.values.dtypes import byte_size
from tuner.values.numbers import figure
from tuner.values.problem import Loop, Operand, Problem, terms
from tuner.workloads.request import split_sizes

MOST_OPERAND_BYTES = 16 << 30
MOST_FLOPS = 10**15

_DYNAMIC = ("?", "B", "b")


def parse_shape(
    text: str, *forms: str, dynamic_anywhere: bool = False, lengths: Sequence[str] = ()
) -> list[int | None]:
    """`forms` are such as BxHxSxD. None is a dynamic size, which the first one and the `lengths` may be."""
    parts = split_sizes(text)
    names = next((form.split("x") for form in forms if form.count("x") + 1 == len(parts)), None)
    if names is None:
        raise InputError(f"the shape {text!r} is not of the form {' or '.join(forms)}")
    sizes: list[int | None] = []
    for index, part in enumerate(parts):
        if part in _DYNAMIC and (index == 0 or dynamic_anywhere or names[index] in lengths):
            sizes.append(None)
        elif part in _DYNAMIC:
            allowed = " and ".join(["the first size", *(name for name in lengths if name in names)])
            raise InputError(f"in the shape {text!r}, only {allowed} may be dynamic")
        elif re.fullmatch(r"[0-9]{1,30}", part) and int(part) > 0:
            sizes.append(int(part))
        else:
            raise InputError(f"in the shape {text!r}, {part!r} is not a positive whole number")
    return sizes


def size_name(size: int | None) -> str:
    return str(size or "B")


def loop(role: str, size: int | None, batch: int) -> Loop:
    return Loop(role, batch, dynamic=True) if size is None else Loop(role, size)


def operand(dtype: str, loops: Mapping[str, Loop], names: Sequence[str]) -> Operand:
    order = list(loops)
    shape = tuple(None if loops[name].dynamic else loops[name].size for name in names)
    return Operand(dtype, shape, tuple(f"d{order.index(name)}" for name in names))


def timed_shape(problem: Problem, tensor: Operand) -> tuple[int, ...]:
    """Each dynamic size is that of its loop, or the extent that its expression reaches."""
    return tuple(
        size or 1 + sum((problem.loops[index].size - 1) * step for index, step in terms(expression))
        for size, expression in zip(tensor.shape, tensor.indices, strict=True)
    )


def check_bytes(tensors: str, needed: int) -> None:
    if needed > MOST_OPERAND_BYTES:
        raise InputError(
            f"the shape is too large: its {tensors} take {figure(needed / (1 << 30))} GiB,"
            f" and the limit is {MOST_OPERAND_BYTES >> 30} GiB"
        )


def check_size(problem: Problem) -> None:
    tensors = (*problem.inputs, problem.output)
    check_bytes("operands", sum(prod(timed_shape(problem, own)) * byte_size(own.dtype) for own in tensors))
    if problem.flops > MOST_FLOPS:
        raise InputError(
            f"the shape is too large: it takes {figure(problem.flops / 1e12)} TFLOP,"
            f" and the limit is {figure(MOST_FLOPS / 1e12)} TFLOP"
        )
