"""Names for a problem and its loops, as people read them in specs and summaries."""

import hashlib
import re
from collections import Counter

from tuner.values.fusion import Band
from tuner.values.problem import FusedStage, Operand, Problem

_LETTERS = {"batch": "b", "image": "o", "filter": "f", "depth": "g"}
_BAND_SUFFIX = re.compile(r"_(?:causal|band|window\d+|padding\d+)_[0-9a-f]{6}(?:_\d+)?$")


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


def axes_map(problem: Problem, axes: tuple[str, ...], kept: tuple[str, ...]) -> str:
    """The map of an op that loops over these axes of an operand only."""
    return f"affine_map<{spelled(problem, axes)} -> {spelled(problem, kept)}>"


def stage_maps(problem: Problem, stage: FusedStage) -> list[str]:
    loops = tuple(f"d{loop}" for loop in stage.loops)
    return [axes_map(problem, loops, operand.indices) for operand in (*stage.inputs, *stage.results)]


def tensor_type(operand: Operand) -> str:
    return f"tensor<{''.join(f'{size}x' for size in operand.shape).replace('None', '?')}{operand.dtype}>"


def mask_layouts(problem: Problem, *, kernel: bool = False) -> list[tuple[str, ...]]:
    """The masks that one entry serves. A `kernel` and a band's formula are each for one layout."""
    exact = kernel or problem.fusion.formula
    return [problem.mask.indices] if problem.mask and exact else _config_layouts(problem)


def _config_layouts(problem: Problem) -> list[tuple[str, ...]]:
    """A config does not depend on whether heads share their mask."""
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
    band, formula = problem.fusion.band, problem.fusion.formula
    if not (band and formula and problem.mask):
        return general_name(problem)
    proven = (problem.mask.indices, formula.lines, formula.indices, formula.sizes)
    return f"{general_name(problem)}_{band_name(band)}_{_digest(repr(proven))}"


def without_band(name: str) -> str:
    """The `general_name` behind a `problem_name`, which may have been numbered since."""
    return _BAND_SUFFIX.sub("", name)


def band_name(band: Band) -> str:
    """As `--mask` would call it, or `band`."""
    match band.lowest, band.highest, band.limit:
        case None, 0, None:
            return "causal"
        case None, None, int(limit) if limit > 0:
            return f"padding{limit}"
        case int(lowest), int(highest), None if -lowest == highest >= 0:
            return f"window{highest}"
    return "band"


def band_text(band: Band) -> str:
    """What holds where query i sees key j."""
    parts = {
        f"j - i >= {band.lowest}": band.lowest,
        f"j - i <= {band.highest}": band.highest,
        f"j < {band.limit}": band.limit,
    }
    rule = " and ".join(text for text, bound in parts.items() if bound is not None) or "j >= 0"
    return f"{rule}, with i counted modulo {band.period}" if band.period else rule


def general_name(problem: Problem) -> str:
    """The name of an entry that assumes nothing about what a mask holds."""
    op, operands = problem.op, (*problem.inputs, problem.output)
    layout = " ".join(spelled(problem, operand.indices) for operand in operands)
    order = "".join(loop_names(problem))
    sizes = "x".join("B" if loop.dynamic else str(loop.size) for loop in problem.loops)
    dtypes = dict.fromkeys(operand.dtype for operand in problem.inputs)
    parts = [op.layouts.get(layout, op.name), *(["masked"] if problem.mask else []), sizes, *dtypes]
    if op.matches_result:
        parts.append(problem.output.dtype)
    if problem.stages:
        parts.append(_digest(_stages_text(problem)))
    elif layout not in op.layouts or order not in op.loop_orders or len(_config_layouts(problem)) == 1:
        parts.append(_digest(f"{order} {layout} {_config_layouts(problem)}"))
    return re.sub(r"\W", "", "_".join(parts))


def _stages_text(problem: Problem) -> str:
    """All that a matcher demands of them but the loops' sizes. Those do not settle an image's."""
    lines = []
    for stage in problem.stages:
        operands = (*stage.inputs, *stage.results)
        axes = (axis for operand in operands for axis in zip(operand.indices, operand.shape, strict=True))
        windows = [size for index, size in axes if not index[1:].isdigit()]
        dtypes = [operand.dtype for operand in operands]
        wiring = f"{stage.producers} {stage.combiner} {stage.stored}{''.join(stage.body)}"
        lines.append(f"{stage_maps(problem, stage)} {dtypes} {windows} {wiring}")
    return "\n".join(lines)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def layout_text(problem: Problem, *, kernel: bool = False) -> str:
    """Says which spelling of the op an entry covers."""
    parts = [
        f"{label}{spelled(problem, operand.indices)}"
        for label, operand in zip(problem.op.symbols, problem.inputs, strict=True)
    ]
    if problem.mask:
        layouts = mask_layouts(problem, kernel=kernel)
        parts.append(" or ".join(f"mask{spelled(problem, indices)}" for indices in layouts))
    sizes = ", ".join(
        f"{name}={'any' if loop.dynamic else loop.size}"
        for name, loop in zip(loop_names(problem), problem.loops, strict=True)
    )
    return f"{', '.join(parts)} -> {spelled(problem, problem.output.indices)} with {sizes}"
