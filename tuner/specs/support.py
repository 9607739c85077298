"""Finds the kinds of schedule that the installed IREE can build."""

from collections.abc import Callable

from tuner.errors import ChildCrashError, ChildTimeoutError, CompileError, EmptySpaceError
from tuner.schedules.kinds import CONFIG, Choice, kinds_of
from tuner.schedules.space import legal_configs
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.installation import installed_release, iree_version
from tuner.values.problem import Problem
from tuner.values.target import Target

_SAMPLES = 3


def buildable_kinds(
    problem: Problem,
    target: Target,
    choice: Choice,
    build: Callable[[str], object],
    warn: Callable[[str], None],
) -> tuple[str, ...]:
    """`build` compiles the problem's dispatch with a spec. Raises EmptySpaceError if no kind is left."""
    release, reasons = installed_release(), {}
    for kind in kinds_of(choice):
        reason = release.cannot_build.get(kind)
        # A config only sets attributes. Other kinds name IREE's passes, which come and go.
        if reason is None and not release.tested and kind != CONFIG:
            reason = _refusal(problem, target, kind, build)
        if reason:
            reasons[kind] = f"IREE {iree_version()} cannot build a {kind} for {problem.op.title}: {reason}"
    kinds = tuple(kind for kind in kinds_of(choice) if kind not in reasons)
    if not kinds:
        raise EmptySpaceError("; ".join(reasons.values()))
    for kind, reason in reasons.items():
        warn(f"{kind}s are left out, because {reason}")
    return kinds


def _refusal(problem: Problem, target: Target, kind: str, build: Callable[[str], object]) -> str | None:
    """The compiler's error, if it refuses each of a few configs from across the space."""
    try:
        configs = legal_configs(problem, target, kind)
    except EmptySpaceError:
        return None
    errors = []
    for config in configs[:: -(-len(configs) // _SAMPLES)]:
        try:
            build(marked_entry(render_entry(problem, target, config)).text)
        except (CompileError, ChildCrashError) as error:
            errors.append(str(error))
        except ChildTimeoutError:
            return None
        else:
            return None
    return errors[0]
