"""Names for a problem and its loops, as people read them in specs and summaries."""

import hashlib
import re
from collections import Counter

from tuner.values.problem import Operand, Problem

_LETTERS = {"batch": "b", "image": "o", "filter": "f", "depth": "g"}


def printable(text: str) -> str:
    """Names come from files, so they may hold terminal escapes and line breaks."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def loop_names(problem: Problem) -> list[str]:
    totals, seen = Counter(loop.role for loop in problem.loops), Counter[str]()
    names = []
    for loop in problem.loops:
        letter = _LETTERS.get(loop.role, loop.role)
        separator = "_" if letter[-1].isdigit() else ""
        names.append(f"{letter}{separator}{seen[loop.role]}" if totals[loop.role] > 1 else letter)
        seen[loop.role] += 1
    return names


def spelled(problem: Problem, indices: tuple[str, ...]) -> str:
    """`(d0, d2)` as `(m, k)`."""
    names = loop_names(problem)
    return "(" + re.sub(r"\bd(\d+)", lambda found: names[int(found[1])], ", ".join(indices)) + ")"


def affine_map(problem: Problem, indices: tuple[str, ...]) -> str:
    return f"affine_map<({', '.join(loop_names(problem))}) -> {spelled(problem, indices)}>"


def tensor_type(operand: Operand) -> str:
    return f"tensor<{''.join(f'{size}x' for size in operand.shape).replace('None', '?')}{operand.dtype}>"


def mask_layouts(problem: Problem) -> list[tuple[str, ...]]:
    """The masks that one entry serves. A config does not depend on whether heads share theirs."""
    if problem.mask is None:
        return []
    shared, per_head = (
        tuple(f"d{index}" for role in roles for index, loop in enumerate(problem.loops) if loop.role == role)
        for roles in (("m", "k2"), ("batch", "m", "k2"))
    )
    usual = list(dict.fromkeys([shared, per_head]))
    return usual if problem.mask.indices in usual else [problem.mask.indices]


def problem_name(problem: Problem) -> str:
    """A symbol that two problems share only if the same matcher serves both. A dynamic size is `B`."""
    op, operands = problem.op, (*problem.inputs, problem.output)
    layout = " ".join(spelled(problem, operand.indices) for operand in operands)
    order = "".join(loop_names(problem))
    sizes = "x".join("B" if loop.dynamic else str(loop.size) for loop in problem.loops)
    dtypes = dict.fromkeys(operand.dtype for operand in problem.inputs)
    parts = [op.layouts.get(layout, op.name), *(["masked"] if problem.mask else []), sizes, *dtypes]
    if op.matches_result:
        parts.append(problem.output.dtype)
    if layout not in op.layouts or order not in op.loop_orders or len(mask_layouts(problem)) == 1:
        parts.append(hashlib.sha256(f"{order} {layout} {mask_layouts(problem)}".encode()).hexdigest()[:6])
    return re.sub(r"\W", "", "_".join(parts))


def layout_text(problem: Problem) -> str:
    """Says which spelling of the op an entry covers."""
    parts = [
        f"{label}{spelled(problem, operand.indices)}"
        for label, operand in zip(problem.op.symbols, problem.inputs, strict=True)
    ]
    if problem.mask:
        parts.append(" or ".join(f"mask{spelled(problem, indices)}" for indices in mask_layouts(problem)))
    sizes = ", ".join(
        f"{name}={'any' if loop.dynamic else loop.size}"
        for name, loop in zip(loop_names(problem), problem.loops, strict=True)
    )
    return f"{', '.join(parts)} -> {spelled(problem, problem.output.indices)} with {sizes}"
