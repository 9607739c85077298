"""Reads a dispatch that is a few generics over the same loops. `match_stages.mlir.j2` demands the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from iree.compiler import ir

from tuner.ops.registry import op_with
from tuner.toolchain.ir.bodies import product_body
from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.traversal import (
    ancestors,
    body_of,
    indexing_maps,
    operand_groups,
    producer,
    static_shape,
    users,
    walk,
    yielded,
)
from tuner.values.dtypes import bits
from tuner.values.numbers import counted
from tuner.values.problem import STORES, FusedStage, Loop, Operand, Problem, terms

_COMBINERS = re.compile(r"arith\.(?:(?:add|mul)[fi]|(?:max|min)(?:imumf|numf|si|ui)|(?:and|or|xor)i)")
_NUMBER = re.compile(r"(?:b?f|i)\d+\w*")
_WINDOW = re.compile(r"d\d+(?: \* \d+)?(?: \+ d\d+(?: \* \d+)?)*")
# Below this, the launch takes longer than the work, whatever the config.
_FEWEST_ELEMENTS = 1 << 16


class _UntunableError(Exception):
    pass


@dataclass(frozen=True, eq=False)
class _Generic:
    """`indices` are those of the inputs, then of the results, over the op's own loops."""

    op: ir.Operation
    rank: int
    inputs: list[ir.Value]
    indices: list[tuple[str, ...]]

    @property
    def values(self) -> list[ir.Value]:
        return [*self.inputs, *self.op.results]

    @property
    def reduced(self) -> list[int]:
        return [loop for loop in range(self.rank) if f"d{loop}" not in self.indices[-1]]


def read_stages(function: ir.Operation, scalars: Scalars) -> Problem | str:
    """The problem of a function that has generics and fills alone, or the reason why it has none."""
    try:
        problem = _problem([_generic(op) for op in walk(function, "linalg.generic")], scalars)
    except _UntunableError as error:
        return str(error)
    once = len(walk(function, *STORES)) == len(problem.writes)
    return problem if once else "it does not store each of its results once"


def too_small(problem: Problem, kind: str) -> str:
    elements = prod(loop.size for loop in problem.loops)
    if elements >= _FEWEST_ELEMENTS or any(loop.dynamic for loop in problem.loops):
        return ""
    return f"{kind}, and {counted(elements, 'element is', 'elements are')} too few to gain from a config"


def reducing_ops(function: ir.Operation) -> list[ir.Operation]:
    """The generics that reduce, and the named ops of linalg, but for fills."""
    named = (op for op in walk(function) if op.name.startswith("linalg.") and op.regions)
    return [
        op
        for op in named
        if op.name != "linalg.fill"
        and (op.name != "linalg.generic" or "reduction" in str(op.attributes["iterator_types"]))
    ]


def _problem(generics: Sequence[_Generic], scalars: Scalars) -> Problem:
    root = next((generic for generic in reversed(generics) if generic.reduced), generics[-1])
    placed = _placed(generics, root)
    stages = tuple(_stage(generic, placed[generic], generics) for generic in generics)
    own = stages[generics.index(root)]
    if any(stage.combiner and stage is not own for stage in stages) and any(stage.body for stage in stages):
        raise _UntunableError("it fuses a product with another reduction")
    loops = _loops(root, _product_roles(root) if own.body else _plain_roles(root), scalars)
    record = op_with(own.family, [loop.role for loop in loops])
    if record is None:
        raise _UntunableError("it computes a single element")
    problem = Problem.of_stages(record.name, loops, stages)
    _check_sinks(problem)
    if not root.reduced and (reason := too_small(problem, "it is elementwise")):
        raise _UntunableError(reason)
    return problem


def _generic(op: ir.Operation) -> _Generic:
    if op.parent.name != "func.func":
        raise _UntunableError("it is a part of a reduction that IREE has split")
    for value in op.operands:
        if not isinstance(value.type, ir.RankedTensorType):
            raise _UntunableError("one of its operands is not a tensor")
        if not _NUMBER.fullmatch(dtype := str(value.type.element_type)):
            raise _UntunableError(f"it computes on {dtype}")
    maps = indexing_maps(op)
    inputs, _ = operand_groups(op)
    generic = _Generic(op, maps[0].n_dims, inputs, [tuple(map(str, each.results)) for each in maps])
    windows = len(inputs) if generic.reduced else 0
    if not all(each.is_projected_permutation for each in maps[windows:]) or not all(
        _WINDOW.fullmatch(index) for indices in generic.indices for index in indices
    ):
        raise _UntunableError("it reads or writes with a stride or an offset")
    return generic


def _plain_roles(root: _Generic) -> dict[int, str]:
    return dict.fromkeys(root.reduced, "k") or {int(index[1:]): "n" for index in root.indices[-1][-1:]}


def _product_roles(root: _Generic) -> dict[int, str]:
    left, right = ({loop for index in indices for loop, _ in terms(index)} for indices in root.indices[:2])
    return {loop: "batch" if loop in left else "n" for loop in right} | dict.fromkeys(root.reduced, "k")


def _loops(root: _Generic, roles: dict[int, str], scalars: Scalars) -> tuple[Loop, ...]:
    """A loop that has none of the `roles` counts rows."""
    loops: dict[int, Loop] = {}
    for value, indices in zip(root.op.operands, root.indices, strict=True):
        for index, static, timed in zip(indices, static_shape(value.type), scalars.shape(value), strict=True):
            if index[1:].isdigit() and ((at := int(index[1:])) not in loops or static is not None):
                loops[at] = Loop(roles.get(at, "m"), timed, dynamic=static is None)
    return tuple(loops[at] for at in range(root.rank))


def _placed(generics: Sequence[_Generic], root: _Generic) -> dict[_Generic, tuple[int, ...]]:
    """The root's loop for each loop of each op. Ops that share a tensor share the loops along its axes."""
    placed = {root: tuple(range(root.rank))}
    while len(placed) < len(generics):
        axes = {
            value: _moved(indices, loops)
            for generic, loops in reversed(placed.items())
            for value, indices in zip(generic.values, generic.indices, strict=True)
        }
        found = {g: loops for g in generics if g not in placed and (loops := _shared(g, axes)) is not None}
        if not found:
            raise _UntunableError("its ops do not run over the same loops")
        placed |= found
    return placed


def _shared(generic: _Generic, axes: dict[ir.Value, tuple[str, ...]]) -> tuple[int, ...] | None:
    loops = {
        own: int(theirs[1:])
        for value, indices in zip(generic.values, generic.indices, strict=True)
        for own, theirs in zip(indices, axes.get(value, ()), strict=False)
        if own[1:].isdigit() and theirs[1:].isdigit()
    }
    if len(set(loops.values())) < generic.rank:
        return None
    return tuple(loops[f"d{loop}"] for loop in range(generic.rank))


def _moved(indices: tuple[str, ...], loops: Sequence[int]) -> tuple[str, ...]:
    return tuple(re.sub(r"d(\d+)", lambda found: f"d{loops[int(found[1])]}", index) for index in indices)


def _stage(generic: _Generic, loops: tuple[int, ...], generics: Sequence[_Generic]) -> FusedStage:
    ops = [each.op for each in generics]
    if any(_reaches_indirectly(result, generics) for result in generic.op.results):
        raise _UntunableError("its ops do not run over the same loops")
    operands = tuple(
        Operand(str(value.type.element_type), static_shape(value.type), _moved(indices, loops))
        for value, indices in zip(generic.values, generic.indices, strict=True)
    )
    count, sources = len(generic.inputs), map(producer, generic.inputs)
    producers = tuple(ops.index(op) if op is not None and op in ops else None for op in sources)
    takers = [user for result in generic.op.results for user in users(result) if user.name != "tensor.dim"]
    # A last result may be reshaped on its way to the store.
    last = bool(takers) and not any(user in ops for user in takers)
    stored = last or any(user.name in STORES for user in takers)
    body = product_body(generic.op) if generic.reduced else ()
    combiner = next((name for name in body if name.startswith("arith.add")), "") or _combiner(generic)
    return FusedStage(loops, operands[:count], operands[count:], producers, combiner, stored, body)


def _reaches_indirectly(value: ir.Value, generics: Sequence[_Generic], *, direct: bool = True) -> bool:
    """Whether some generic has it otherwise than as an input: reshaped, indexed in its body or as a start."""
    for user in users(value):
        taker = next((each for each in generics if each.op in (user, *ancestors(user))), None)
        if user.name == "tensor.dim":
            continue
        if taker is None:
            if any(_reaches_indirectly(result, generics, direct=False) for result in user.results):
                return True
        elif not (direct and taker.op == user and value in taker.inputs):
            return True
    return False


def _combiner(generic: _Generic) -> str:
    if not generic.reduced:
        return ""
    if len(generic.op.results) > 1:
        raise _UntunableError("it reduces to several results at once, as an argmax does")
    last, total = producer(yielded(generic.op)), body_of(generic.op).arguments[-1]
    if last is None or not _COMBINERS.fullmatch(last.name) or users(total) != [last]:
        raise _UntunableError("its reduction is no plain sum, product, maximum or minimum")
    return str(last.name)


def _check_sinks(problem: Problem) -> None:
    """A workgroup takes whole rows, so every op must keep them apart."""
    rows = {at for at, loop in enumerate(problem.loops) if loop.role != "k"}
    # An op that is merely computed where it is used may be read along any loops.
    tied: set[int] = set()
    for at, stage in enumerate(problem.stages):
        if stage.combiner or stage.stored or tied.intersection(stage.producers):
            tied.add(at)
        wired = zip(stage.inputs, stage.producers, strict=True)
        same = (
            own.indices in (result.indices for result in problem.stages[source].results)
            for own, source in wired
            if source is not None and source in tied
        )
        kept = {loop for index in stage.results[0].indices for loop, _ in terms(index)}
        if not all(same) or ((stage.combiner or stage.stored) and not rows <= kept):
            raise _UntunableError("its ops do not run over the same loops")
    if any(1 < bits(result.dtype) < 8 for result in problem.writes):
        raise _UntunableError("it packs several results into each byte")
