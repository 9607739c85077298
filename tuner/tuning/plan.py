"""Finds a workload's dispatches, and groups those that one entry would configure."""

import fnmatch
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tuner.errors import InputError
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dense_masks import dense_mask_advice, dense_mask_bytes
from tuner.toolchain.dispatches import program_reader
from tuner.tuning.lengths import read_spread, sizing_of
from tuner.values.dispatch import Dispatch, Program
from tuner.values.measurement import Source
from tuner.values.naming import general_name, problem_name
from tuner.values.numbers import figure
from tuner.values.problem import Problem
from tuner.values.result import Skipped
from tuner.workloads.masks import Mask
from tuner.workloads.shapes import MOST_OPERAND_BYTES, check_size
from tuner.workloads.workload import Workload


@dataclass(frozen=True)
class DispatchGroup:
    """The trials run on the first of `dispatches`, and the finals on all.

    `other_matches` have static sizes where the entry's are dynamic, or a band where it takes any mask. It may
    configure them, so it must be right there too. `mask` is the one that attention is timed with.
    """

    problem: Problem
    dispatches: tuple[Dispatch, ...]
    labels: tuple[str, ...]
    other_matches: tuple[Dispatch, ...] = ()
    mask: Mask | None = None


@dataclass(frozen=True)
class Listing:
    """A line of `--list`. A dispatch has an `entry` that would configure it, or a `reason` why none would.

    `share` is its calls' part of the untuned time, from 0 to 1, and `source` says how that was found.
    """

    name: str
    calls: int | None = None
    entry: str = ""
    reason: str = ""
    share: float | None = None
    source: Source | None = None


@dataclass(frozen=True)
class Plan:
    """`programs` has a dynamic program at each ranked length, and `program` is it at the longest."""

    workload: Workload
    program: Program
    groups: tuple[DispatchGroup, ...]
    skipped: tuple[Skipped, ...]
    programs: Mapping[int, Program] = field(default_factory=dict)

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(self.programs)

    @property
    def is_single_op(self) -> bool:
        return self.workload.is_shape and bool(self.groups) and _is_whole(self.program)

    def label(self, dispatch: Dispatch) -> str:
        """The name under which users see it."""
        if not self.workload.is_shape:
            return dispatch.name
        if [own.name for own in self.program.dispatches if own.problem] == [dispatch.name]:
            return self.workload.name
        return f"{self.workload.name}/{dispatch.name.removeprefix('main_')}"

    def listing(self) -> list[Listing]:
        tuned = [
            Listing(label, dispatch.calls, problem_name(group.problem))
            for group in self.groups
            for label, dispatch in zip(group.labels, group.dispatches, strict=True)
        ]
        return [*tuned, *(Listing(skipped.name, reason=skipped.reason) for skipped in self.skipped)]


def program_of(compiler: Compiler, workload: Workload, *, runnable: bool = False) -> Program:
    with program_reader(compiler, workload.source, runnable=runnable) as read:
        return read(sizing_of(workload))


def make_plan(
    compiler: Compiler,
    workload: Workload,
    only: Sequence[str] = (),
    warn: Callable[[str], None] | None = None,
    *,
    runnable: bool = False,
    advise: bool = True,
) -> Plan:
    """To `advise` is to warn of a flag that would remove a dense mask, which takes a second reading to find.

    With `runnable`, the dispatches that cannot be tuned get a harness too.
    """
    with program_reader(compiler, workload.source, runnable=runnable) as read:
        spread = read_spread(read, workload, compiler.target, warn or (lambda _: None))
    program = spread.program
    workload = replace(workload, lengths=tuple(spread.programs))
    if not program.dispatches:
        raise InputError(f"{workload.name} has no dispatch: it is empty, or computes nothing")
    for dispatch in program.dispatches if workload.is_shape else ():
        if dispatch.problem and dispatch.length and not dispatch.problem.op.auxiliary:
            check_size(dispatch.problem)
    if workload.is_shape and (dense := sum(dense_mask_bytes(program))) > MOST_OPERAND_BYTES:
        raise InputError(
            f"the shape is too large: its dense mask takes {figure(dense / (1 << 30))} GiB, and the limit is"
            f" {MOST_OPERAND_BYTES >> 30} GiB; with `-- --iree-opt-level=O3` the mask is never stored"
        )
    if (
        warn
        and advise
        and (advice := dense_mask_advice(compiler, program, lambda other: program_of(other, workload)))
    ):
        warn(f"in {workload.name}, {advice}")
    tunable = [dispatch for dispatch in program.dispatches if dispatch.problem]

    plan = Plan(workload, program, (), (), spread.programs)
    members: dict[str, list[Dispatch]] = {}
    skipped = []
    for dispatch in sorted(program.dispatches, key=lambda dispatch: -dispatch.calls):
        if dispatch.problem is None:
            skipped.append(Skipped(plan.label(dispatch), dispatch.reason))
        else:
            members.setdefault(problem_name(dispatch.problem), []).append(dispatch)
    groups = []
    for name, dispatches in members.items():
        labels = tuple(map(plan.label, dispatches))
        if only and not any(_selects(pattern, text) for pattern in only for text in (name, *labels)):
            skipped += [Skipped(text, "--only leaves it out") for text in labels]
        elif not dispatches[0].calls:
            skipped += [Skipped(text, "it runs only while the program loads") for text in labels]
        else:
            problem = shared_problem({d.name: d.problem for d in dispatches if d.problem})
            problem = _at_lengths(problem, dispatches[0])
            covered = (
                d for d in tunable if d not in dispatches and d.problem and _covers(problem, d.problem)
            )
            groups.append(DispatchGroup(problem, tuple(dispatches), labels, tuple(covered), workload.mask))
    return replace(plan, groups=tuple(groups), skipped=tuple(skipped))


def _at_lengths(problem: Problem, dispatch: Dispatch) -> Problem:
    ranked = (replace(own.problem, fusion=problem.fusion) for own in dispatch.ranked if own.problem)
    return replace(problem, at_lengths=tuple(ranked)) if dispatch.shorter else problem


def _selects(pattern: str, name: str) -> bool:
    return pattern in name or fnmatch.fnmatchcase(name, pattern)


def shared_problem(problems: Mapping[str, Problem]) -> Problem:
    """The first dispatch's, with an obstacle unless one kernel would serve them all."""
    first = next(iter(problems.values()))
    for name, other in problems.items():
        if not first.fusion.obstacle and (cause := _difference(first, other)):
            obstacle = f"the entry also serves {name}, where {cause}"
            return replace(first, fusion=replace(first.fusion, obstacle=obstacle))
    return first


def _difference(first: Problem, other: Problem) -> str:
    """What keeps a kernel for the first from the other, which has the same name."""
    if other.fusion.obstacle:
        return other.fusion.obstacle
    if other.sources != first.sources or other.fusion.padding != first.fusion.padding:
        return f"the {first.op.operands[0]} has another size or padding"
    same = (other.mask, other.fusion) == (first.mask, first.fusion)
    return "" if same else "the mask has another type or layout"


def _covers(general: Problem, other: Problem) -> bool:
    if len(general.loops) != len(other.loops):
        return False
    loops = tuple(
        replace(theirs, dynamic=True) if ours.dynamic else theirs
        for ours, theirs in zip(general.loops, other.loops, strict=True)
    )
    opened = replace(other, loops=loops)
    return problem_name(general) in (problem_name(opened), general_name(opened))


def _is_whole(program: Program) -> bool:
    """Whether one dispatch reads the program's arguments and writes its one result."""
    if len(program.dispatches) != 1:
        return False
    buffers = program.dispatches[0].buffers
    others = [buffer.access for buffer in buffers if buffer.access != "read" or buffer.argument is None]
    return others == ["write"]
