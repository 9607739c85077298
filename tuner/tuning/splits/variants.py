"""Splits one op of a workload, and reads from the dispatches that result that nothing else was hit."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.specs.blocks import with_entries
from tuner.specs.splits.entries import render_split
from tuner.specs.splits.split_file import empty_splits, splitting
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_imported_ops
from tuner.tuning.plan import DispatchGroup, Plan, program_of, shared_problem
from tuner.tuning.splits.factors import depth_of
from tuner.values.auxiliary import primary_only
from tuner.values.dispatch import Dispatch, Program
from tuner.values.naming import problem_name
from tuner.values.problem import Problem
from tuner.values.split import ImportedOp

_NUMBERING = re.compile(r".*_dispatch_\d+")


@dataclass(frozen=True)
class SplitVariant:
    """A workload in which `ops` are split. `group` has the dispatches of the partial results.

    `added` are the other dispatches that the split brings, such as its final reduction, and `removed` those
    that it makes needless. Each has the calls by which the workload differs.
    """

    splits: int
    ops: tuple[ImportedOp, ...]
    group: DispatchGroup
    added: tuple[Dispatch, ...]
    removed: tuple[Dispatch, ...]


class VariantReader:
    """For one plan. What its groups share is read once, when the first needs it."""

    def __init__(self, compiler: Compiler, plan: Plan) -> None:
        self._compiler = compiler
        self._plan = plan
        self._lock = threading.Lock()

    def imported(self, problem: Problem) -> tuple[ImportedOp, ...]:
        """Those that may have become `problem`. IREE merges loops and folds transposes on the way."""
        return tuple(op for op in self._imported if _totals(op.problem) == _totals(problem))

    def variant(self, group: DispatchGroup, splits: int) -> SplitVariant | str:
        """Or the reason why there is none."""
        ops, name = self.imported(group.problem), problem_name(group.problem)
        text = with_entries(empty_splits(), [render_split(op, splits) for op in ops])
        try:
            with splitting(self._compiler, text) as compiler:
                program = primary_only(program_of(compiler, self._plan.workload, runnable=True))
        except (InputError, *COMPILE_FAILURES) as error:
            return str(error)
        before, after = _calls_by_problem(primary_only(self._plan.program)), _calls_by_problem(program)
        if name in after:
            return "the split does not reach all of its calls"
        if others := [other for other in before if other != name and before[other] != after[other]]:
            return f"the split would also change {others[0]}"
        parts = {
            d.name: d.problem
            for d in program.dispatches
            if d.problem and d.calls and problem_name(d.problem) not in before
        }
        new = after - before
        if list(new.values()) != [before[name]] or any(
            p.flops != group.problem.flops for p in parts.values()
        ):
            return "IREE does not make one tunable dispatch of its parts"
        dispatches = tuple(dispatch for dispatch in program.dispatches if dispatch.name in parts)
        labels = tuple(f"{group.labels[0]} split {splits} ways" for _ in dispatches)
        with self._lock:
            unsplit = self._unsplit
        added, removed = _surplus(program, unsplit), _surplus(unsplit, program)
        if not all(dispatch.harness for dispatch in added):
            return "a dispatch that the split adds cannot be run alone"
        partial = DispatchGroup(shared_problem(parts), dispatches, labels)
        return SplitVariant(splits, ops, partial, added, tuple(d for d in removed if d.harness))

    @cached_property
    def _unsplit(self) -> Program:
        if all(dispatch.harness for dispatch in self._plan.program.dispatches):
            return primary_only(self._plan.program)
        return primary_only(program_of(self._compiler, self._plan.workload, runnable=True))

    @cached_property
    def _imported(self) -> tuple[ImportedOp, ...]:
        return (
            () if self._plan.program.dump else read_imported_ops(self._compiler, self._plan.workload.source)
        )


def split_away(compiler: Compiler, plan: Plan, splits: str) -> list[DispatchGroup]:
    """The groups that the workload no longer has with this preprocessing spec."""
    with splitting(compiler, splits) as own:
        if own is compiler or plan.program.dump:
            return []
        left = _calls_by_problem(program_of(own, plan.workload))
    return [group for group in plan.groups if problem_name(group.problem) not in left]


def _totals(problem: Problem) -> tuple[object, ...]:
    rows = prod(map(problem.size, ("batch", "m", "n")))
    return problem.kind, problem.flops, depth_of(problem), rows


def _calls_by_problem(program: Program) -> Counter[str]:
    return _counted((problem_name(d.problem), d) for d in program.dispatches if d.problem)


def _surplus(program: Program, other: Program) -> tuple[Dispatch, ...]:
    """Of the dispatches that cannot be tuned."""

    def keyed(own: Program) -> Sequence[tuple[str, Dispatch]]:
        return [(_likeness(dispatch), dispatch) for dispatch in own.dispatches if dispatch.problem is None]

    examples = dict(keyed(program))
    more = _counted(keyed(program)) - _counted(keyed(other))
    return tuple(replace(examples[key], calls=calls) for key, calls in more.items())


def _likeness(dispatch: Dispatch) -> str:
    """A split renumbers the dispatches and moves their buffers, so their texts cannot be compared."""
    buffers = sorted((buffer.byte_size, buffer.dtype, buffer.access) for buffer in dispatch.buffers)
    return f"{_NUMBERING.sub('', dispatch.name)} {buffers}"


def _counted(keyed: Iterable[tuple[str, Dispatch]]) -> Counter[str]:
    calls: Counter[str] = Counter()
    for key, dispatch in keyed:
        calls[key] += dispatch.calls
    return +calls
