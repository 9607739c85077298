"""Builds the payloads on which a ported entry is checked, and reads how IREE presents its op today."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import lcm, prod

from tuner.errors import InputError
from tuner.specs.porting.families import rules_for
from tuner.specs.reading.matched import Matched
from tuner.specs.reading.pattern import SizeLimit
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.dispatches import DEFAULT_DYNAMIC_SIZE
from tuner.toolchain.executables import Executable
from tuner.values.problem import Operand, Problem
from tuner.workloads.payloads import fused_payload, payload_for

HEAD_SIZES = (128, 64)

# Sizes for loops that a matcher leaves open. Every usual tile divides the first.
_TILED_SIZE = 7680
_STAND_INS = {"batch": 2, "filter": 3, "image": 480}
# For queries and keys that stay dynamic: several tiles, and a part of one.
_DYNAMIC_LENGTH = 300


@dataclass(frozen=True)
class Form:
    """One way in which a spec sees an op. `problem` has the sizes of the payload, `executable`.

    The matcher accepts any size within its limit for each of the `open` loops. A `folded` form is not the
    op as the old matcher states it, but what IREE now makes of that op by merging or dropping loops. A
    `static` one is folded only because sizes that the matcher leaves open are known in the model.
    An `exact` matcher also checks what is fused around the op.
    """

    problem: Problem
    open: Mapping[int, SizeLimit]
    executable: Executable
    folded: bool
    static: bool = False
    exact: Matched | None = None

    @property
    def stated(self) -> Problem:
        """With the matcher's own formula for its band, which IREE may spell otherwise in the payload."""
        if self.exact is None:
            return self.problem
        return replace(self.problem, fusion=replace(self.problem.fusion, formula=self.exact.fusion.formula))

    @property
    def sizes(self) -> list[int | None]:
        loops = enumerate(self.problem.loops)
        return [None if index in self.open or loop.dynamic else loop.size for index, loop in loops]

    @property
    def pattern(self) -> Problem:
        """The problem with every open loop dynamic, which is how a matcher is told to accept any size."""
        problem, loose = self.stated, {f"d{index}" for index in self.open}

        def opened(operand: Operand) -> Operand:
            axes = zip(operand.shape, operand.indices, strict=True)
            return replace(
                operand, shape=tuple(None if loose & {*index.split()} else size for size, index in axes)
            )

        sizes = zip(problem.loops, self.sizes, strict=True)
        loops = tuple(replace(loop, dynamic=size is None) for loop, size in sizes)
        stages = tuple(
            replace(stage, inputs=tuple(map(opened, stage.inputs)), results=tuple(map(opened, stage.results)))
            for stage in problem.stages
        )
        return replace(problem, loops=loops, inputs=tuple(map(opened, problem.inputs)), stages=stages)

    def overlaps(self, other: "Form") -> bool:
        """Whether some op could match both, limits aside."""
        return _layout(self.problem) == _layout(other.problem) and all(
            None in (ours, theirs) or ours == theirs
            for ours, theirs in zip(self.sizes, other.sizes, strict=True)
        )

    def covers(self, other: "Form") -> bool:
        """Whether it matches every op that `other` does."""
        if not self.overlaps(other) or (self.exact and _assumed(self.exact) != _assumed(other.exact)):
            return False
        for loop, (ours, theirs) in enumerate(zip(self.sizes, other.sizes, strict=True)):
            limit, narrower = self.open.get(loop, SizeLimit()), other.open.get(loop, SizeLimit())
            if not (limit.allows(theirs) if theirs else ours is None and limit & narrower == narrower):
                return False
        return True


def stand_ins(matched: Matched, head_size: int) -> dict[int, int]:
    """A size for each open loop that a config tiles or a matcher limits. The others can stay dynamic."""
    rules = rules_for(matched.op)
    roles = [loop.role for loop in matched.problem().gemm_loops]
    fixed_heads = [
        size for role, size in zip(roles, matched.sizes, strict=True) if role in rules.head_roles and size
    ]
    chosen = {}
    for loop, (role, size, limit) in enumerate(zip(roles, matched.sizes, matched.limits, strict=True)):
        outer = role == "batch" or (role != "k" and role in roles[loop + 1 :])
        # An exact entry was made for a dynamic op, and both its formula and its kernel depend on that.
        tiled = not matched.is_exact and not (rules.proves_dynamic_loops and outer)
        if size is None and (tiled or limit != SizeLimit()):
            wanted = 2 if outer else _STAND_INS.get(matched.roles[loop], _TILED_SIZE)
            if role in rules.head_roles:
                wanted = limit.most or max(fixed_heads, default=head_size)
            chosen[loop] = _allowed(wanted, limit)
    return chosen


def forms_of(pool: CompilePool, matched: Matched, chosen: Mapping[int, int]) -> list[Form]:
    """The op as stated, if a dispatch can still hold it so, and what IREE folds it to, if that differs."""
    stated = matched.problem(chosen)
    limits = {loop: matched.limits[loop] for loop in chosen}
    if matched.is_exact:
        return [_exact_form(pool, matched, stated, limits)]
    payload = payload_for(stated)
    with _compiling():
        executables = pool.split(payload)
    natural = _only_op(executables, stated)
    if _same_loops(natural[0], stated):
        return [Form(natural[0], limits, natural[1], folded=False)]
    forms = []
    # A model's other ops may keep IREE from folding this one.
    if not any(loop.dynamic for loop in stated.loops):
        try:
            problem, executable = _only_op(pool.split(payload, unfolded=True), stated)
        except InputError:
            problem = natural[0]
        if _same_loops(problem, stated):
            forms.append(Form(problem, limits, executable, folded=False))
    if (moved := _moved_limits(stated, limits, natural[0])) is not None:
        forms.append(Form(natural[0], moved, natural[1], folded=True))
    return forms


def dynamic_forms(pool: CompilePool, matched: Matched) -> list[Form]:
    """The op with all its open loops dynamic, if the matcher limits none and IREE keeps them as they are."""
    if matched.is_exact or None not in matched.sizes or set(matched.limits) != {SizeLimit()}:
        return []
    with contextlib.suppress(InputError):
        return [form for form in forms_of(pool, matched, {}) if not form.folded]
    return []


def static_form(pool: CompilePool, matched: Matched, chosen: Mapping[int, int]) -> Form | None:
    """A matcher for any batch matched static ones too, and IREE now merges those into a neighbouring loop."""
    dynamic = [loop for loop, size in enumerate(matched.sizes) if size is None and loop not in chosen]
    if not rules_for(matched.op).folds_static_batch or not dynamic:
        return None
    sizes = {**chosen, **dict.fromkeys(dynamic, _STAND_INS["batch"])}
    stated = matched.problem(sizes)
    problem, executable = _only_op(pool.split(payload_for(stated)), stated)
    moved = _moved_limits(stated, {loop: matched.limits[loop] for loop in sizes}, problem)
    if moved is None or _same_loops(problem, stated):
        return None
    return Form(problem, moved, executable, folded=True, static=True)


def _exact_form(
    pool: CompilePool, matched: Matched, stated: Problem, limits: Mapping[int, SizeLimit]
) -> Form:
    roles = [loop.role for loop in stated.loops]
    lengths = all(
        loop.role != "batch" and loop.role not in roles[at + 1 :]
        for at, loop in enumerate(stated.loops)
        if loop.dynamic
    )
    size = _DYNAMIC_LENGTH if lengths else DEFAULT_DYNAMIC_SIZE
    with _compiling():
        executables = pool.split(fused_payload(stated), unfolded=True, dynamic_size=size)
    problem, executable = _only_op(executables, stated)
    found, wanted = problem.fusion, stated.fusion
    if (
        not _same_loops(problem, stated)
        or (matched.kernel and found.obstacle)
        or found.stored_indices != wanted.stored_indices
        or found.padding != wanted.padding
        or found.partial != wanted.partial
        or problem.stages != stated.stages
        or (found.band is None) != (wanted.formula is None)
    ):
        raise InputError(
            found.obstacle or "IREE no longer fuses the ops that its matcher expects in one dispatch"
        )
    return Form(problem, limits, executable, folded=False, exact=matched)


@contextlib.contextmanager
def _compiling() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"IREE cannot compile its op: {str(error).partition(': ')[2]}") from None


def _assumed(exact: Matched | None) -> object:
    return exact and (exact.fusion, exact.kernel, exact.dtypes, exact.image, exact.stages)


def _only_op(executables: list[Executable], stated: Problem) -> tuple[Problem, Executable]:
    found = [(executable.problem, executable) for executable in executables if executable.problem]
    found = [each for each in found if each[0].op.auxiliary == stated.op.auxiliary]
    if len(found) != 1:
        raise InputError(f"IREE no longer compiles its op as one {stated.kind}")
    return found[0]


def _moved_limits(
    stated: Problem, limits: Mapping[int, SizeLimit], folded: Problem
) -> dict[int, SizeLimit] | None:
    """The open loops of the folded op. None if no matcher could state their limits."""
    moved: dict[int, SizeLimit] = {}
    for role in {stated.loops[loop].role for loop in limits}:
        before, after = ([i for i, loop in enumerate(p.loops) if loop.role == role] for p in (stated, folded))
        if len(before) == len(after):
            moved |= {new: limits[old] for old, new in zip(before, after, strict=True) if old in limits}
        elif role == "batch":
            moved |= dict.fromkeys(after, SizeLimit())
        elif len(after) == 1 and not any(limits[old].bounded for old in before if old in limits):
            factors = (limits[old].multiple if old in limits else stated.loops[old].size for old in before)
            moved[after[0]] = SizeLimit(prod(factors))
        else:
            return None
    return dict(sorted(moved.items()))


def _allowed(wanted: int, limit: SizeLimit) -> int:
    step = lcm(wanted, limit.multiple)
    size = -(-limit.least // step) * step
    if limit.most and size > limit.most:
        size = limit.most // limit.multiple * limit.multiple
    if not limit.allows(size):
        raise InputError(f"it can never match: it asks for a size that is {limit}")
    return size


def _layout(problem: Problem) -> object:
    inputs = [(operand.dtype, operand.indices) for operand in problem.inputs]
    return inputs, problem.output.indices, len(problem.loops), problem.mask and problem.mask.indices


def _same_loops(first: Problem, second: Problem) -> bool:
    sizes = [[None if loop.dynamic else loop.size for loop in problem.loops] for problem in (first, second)]
    return _layout(first) == _layout(second) and sizes[0] == sizes[1]
