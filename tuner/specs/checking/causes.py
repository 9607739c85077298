"""Explains an entry that matched nothing: the op that is nearest to it, and what differs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from tuner.errors import InputError
from tuner.specs.reading.evaluate import read_entry
from tuner.specs.reading.library import Entry, Library
from tuner.specs.reading.matched import Matched, matched_ops
from tuner.specs.reading.pattern import Pattern
from tuner.values.fusion import Fusion
from tuner.values.naming import band_text
from tuner.values.numbers import counted
from tuner.values.problem import FusedStage, Operand, Problem

_ROOT_LINE = re.compile(r"= ((?:linalg|iree_linalg_ext)\.\w+) .*lowering_config = .*")
_ELEMENTWISE = re.compile(r'iterator_types = \[(?:"parallel"(?:, )?)*\]')
_SCALE_TYPE = re.compile(r"tensor<[^>]*>, (\w+)[,)]")
_FUSE_PADDING = "--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops"


@dataclass(frozen=True)
class ConfiguredOp:
    """A tunable dispatch. `configured` is its IR after the spec has run."""

    name: str
    problem: Problem
    configured: str

    @cached_property
    def root(self) -> re.Match[str] | None:
        """The line of the root op, with its name as group 1. On the CPU, other ops have a config too."""
        found = (line for line in _ROOT_LINE.finditer(self.configured) if line[1] != "linalg.fill")
        return min(found, key=lambda line: _ELEMENTWISE.search(line[0]) is not None, default=None)

    @cached_property
    def has_ukernel(self) -> bool:
        return "ukernel" in self.configured.partition("func.func")[2]


def why_unmatched(
    library: Library,
    family: Sequence[Entry],
    ops: Sequence[ConfiguredOp],
    command_for: Callable[[Problem], str] = lambda problem: "",
) -> str:
    """`command_for` gives the `tuner search` command that tunes an op, or nothing."""
    try:
        patterns = [read_entry(library, entry).pattern for entry in family]
        wanted = [(pattern, matched) for pattern in patterns for matched in matched_ops(pattern)]
    except InputError:
        return "it matches no op, and the tuner cannot read enough of its matcher to name the nearest"
    compared = [
        (
            op,
            [*_spelling(pattern, op), *_differences(pattern, matched, op.problem)],
            _distance(matched, op.problem),
            matched,
        )
        for op in ops
        for pattern, matched in wanted
        if matched.op is op.problem.op
    ]
    if not compared:
        return f"it matches no op: the inputs hold no {wanted[0][1].op.name}"
    op, differences, _, matched = min(
        compared, key=lambda item: (not _is_same_work(item[3], item[0].problem), len(item[1]), item[2])
    )
    if not differences:
        differences = ["types, sizes and layout agree, so another condition of the matcher fails"]
    is_respelled = _is_same_work(matched, op.problem) and not _has_same_loops(matched, op.problem)
    if is_respelled and (command := command_for(op.problem)):
        differences.append(f"`{command}` tunes that op, given the same target and flags")
    return f"it matches no op; the nearest is {op.name}, where {'; '.join(differences)}"


def _is_same_work(matched: Matched, problem: Problem) -> bool:
    """Whether the types and the amounts agree, however the loops are folded, ordered and laid out."""
    theirs = [(loop.role, None if loop.dynamic else loop.size) for loop in problem.loops]
    ours = list(zip(matched.roles, matched.sizes, strict=True))
    rows = ("batch", "m")
    for roles in (rows, *((role,) for role in problem.op.roles if role not in rows)):
        wanted, actual = ([size for role, size in loops if role in roles] for loops in (ours, theirs))
        a, b = (prod(size or 1 for size in sizes) for sizes in (wanted, actual))
        if not (a == b or (None in wanted and b % a == 0) or (None in actual and a % b == 0)):
            return False
    return matched.dtypes[0] == problem.dtype


def _has_same_loops(matched: Matched, problem: Problem) -> bool:
    sizes = tuple(None if loop.dynamic else loop.size for loop in problem.loops)
    maps = zip(matched.maps, problem.inputs, strict=False)
    return sizes == matched.sizes and all(ours.indices == theirs.indices for ours, theirs in maps)


def _spelling(pattern: Pattern, op: ConfiguredOp) -> Iterator[str]:
    """Differences that a Problem does not show."""
    root = op.root
    if root and pattern.names and root[1] not in pattern.names:
        yield f"the op is {root[1]}, not {' or '.join(pattern.names)} (`tuner upgrade` ports such a matcher)"
    if root and pattern.scale and (scale := _SCALE_TYPE.search(root[0])) and scale[1] != pattern.scale:
        yield f"the scale is {scale[1]}, not {pattern.scale}"
    if pattern.refuses_masks and op.problem.mask:
        yield "the op has a mask, and match.online_attention never matches masked attention"
    if op.has_ukernel:
        yield "IREE chose one of its built-in kernels (a ukernel) before it read the spec"


def _differences(pattern: Pattern, matched: Matched, problem: Problem) -> Iterator[str]:
    operands = dict(zip(problem.op.operands, problem.inputs, strict=True))
    typed = {
        **dict(enumerate(operands.items())),
        -1 if pattern.wants_attention else 2: ("result", problem.output),
    }
    for position, (name, operand) in typed.items():
        if pattern.dtypes.get(position, operand.dtype) != operand.dtype:
            yield f"the {name} is {operand.dtype}, not {pattern.dtypes[position]}"
    if len(matched.maps) == 5 and problem.mask is None:
        yield "the op has no mask"
    elif matched.stages:
        yield from _stages(matched.stages, problem.stages)
    elif matched.is_exact:
        yield from _fused(matched.problem(), problem, kernel=matched.kernel)
    for role in dict.fromkeys([*matched.roles, *(loop.role for loop in problem.loops)]):
        yield from _sizes(role, matched, problem)
    if pattern.maps and sorted(matched.roles) == sorted(loop.role for loop in problem.loops):
        layouts = [
            *zip(operands.items(), matched.maps, strict=False),
            (("result", problem.output), matched.maps[-1]),
        ]
        for (name, operand), indexing in layouts:
            if operand.indices != indexing.indices:
                actual, wanted = (", ".join(side.indices) for side in (operand, indexing))
                yield f"the {name} is indexed by ({actual}), not ({wanted})"


def _stages(wanted: Sequence[FusedStage], actual: Sequence[FusedStage]) -> Iterator[str]:
    if len(wanted) != len(actual):
        yield f"the dispatch has {counted(len(actual), 'linalg.generic op')}, not {len(wanted)}"
        return
    for number, (ours, theirs) in enumerate(zip(wanted, actual, strict=True), start=1):
        stated, found = (
            ", ".join(f"{own.dtype}({', '.join(own.indices)})" for own in (*stage.inputs, *stage.results))
            for stage in (ours, theirs)
        )
        if stated != found:
            yield f"linalg.generic op {number} has the operands {found}, not {stated}"
        elif ours.combiner != theirs.combiner:
            yield f"linalg.generic op {number} reduces with {theirs.combiner}, not {ours.combiner}"
        elif (ours.producers, ours.stored, ours.body) != (theirs.producers, theirs.stored, theirs.body):
            yield f"linalg.generic op {number} differs in its producers, its body or its store"


def _fused(wanted: Problem, problem: Problem, *, kernel: bool) -> Iterator[str]:
    ours, theirs = wanted.fusion, problem.fusion
    if kernel and theirs.obstacle:
        yield f"a whole kernel cannot replace the op, since {theirs.obstacle}"
    elif kernel and ours.partial != theirs.partial:
        yield f"the attention {'is' if theirs.partial else 'is not'} split along its keys, unlike the entry's"
    elif ours.padding != theirs.padding:
        hint = "" if theirs.padding else f" (IREE fuses a pad with a convolution under {_FUSE_PADDING})"
        yield f"the input has {_padding(theirs)}, but the entry expects {_padding(ours)}{hint}"
    elif _differs_in_image_alone(wanted, problem):
        actual, stated = (_spelled(each.sources[0].shape) for each in (problem, wanted))
        yield f"the input is {actual}, not {stated}"
    elif not (wanted.mask and problem.mask):
        yield from ["the op has a mask"] if problem.mask else []
    elif ours.formula != theirs.formula:
        if theirs.band is None:
            hint = "" if theirs.obstacle else " (IREE fuses a mask with attention at --iree-opt-level=O3)"
            yield f"the dispatch does not compute the mask by the entry's formula{hint}"
        else:
            other = "another formula" if ours.formula else "a formula, not read from memory"
            yield f"the mask is computed by {other}: {band_text(theirs.band)}"
    elif wanted.mask.dtype != problem.mask.dtype:
        yield f"the mask is {problem.mask.dtype}, not {wanted.mask.dtype}"
    elif (wanted.mask.indices, ours.stored_indices) != (problem.mask.indices, theirs.stored_indices):
        yield f"the mask is {_storage(problem.mask, theirs)}, not {_storage(wanted.mask, ours)}"


def _padding(fusion: Fusion) -> str:
    if not fusion.padding:
        return "no padding"
    before, after = (list(side) for side in zip(*fusion.padding, strict=True))
    return f"padding of {before} before and {after} after"


def _differs_in_image_alone(wanted: Problem, problem: Problem) -> bool:
    ours, theirs = wanted.inputs[0], problem.inputs[0]
    if ours.indices != theirs.indices or len(wanted.loops) != len(problem.loops):
        return False
    loops = zip(wanted.loops, problem.loops, strict=True)
    sizes = zip(ours.shape, theirs.shape, strict=True)
    return all(a.dynamic or a == b for a, b in loops) and any(a not in (None, b) for a, b in sizes)


def _storage(mask: Operand, fusion: Fusion) -> str:
    if fusion.stored_indices is None:
        return f"indexed by ({', '.join(mask.indices)})"
    return f"broadcast from ({', '.join(fusion.stored_indices)})"


def _sizes(role: str, matched: Matched, problem: Problem) -> Iterator[str]:
    actual = [None if loop.dynamic else loop.size for loop in problem.loops if loop.role == role]
    loops = [loop for loop, its_role in enumerate(matched.roles) if its_role == role]
    wanted = [matched.sizes[loop] for loop in loops]
    if len(actual) != len(wanted) or any(b not in (a, None) for a, b in zip(actual, wanted, strict=True)):
        found, stated = ("dynamic" if sizes == [None] else _spelled(sizes) for sizes in (actual, wanted))
        yield f"{role} is {found}, not {stated}"
        return
    for size, loop in zip(actual, loops, strict=True):
        if size and not matched.limits[loop].allows(size):
            yield f"{role} is {size}, not {matched.limits[loop]}"


def _distance(matched: Matched, problem: Problem) -> tuple[int, float]:
    """Breaks a tie between ops that differ in as many ways: by the number of loops, then by their sizes."""
    pairs = zip(matched.sizes, problem.loops, strict=False)
    gap = sum(abs(size - loop.size) / max(size, loop.size) for size, loop in pairs if size)
    return abs(len(matched.sizes) - len(problem.loops)), gap


def _spelled(sizes: Sequence[int | None]) -> str:
    return "x".join("?" if size is None else str(size) for size in sizes) or "absent"
