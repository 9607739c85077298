"""The space of the matmul script, which has a form for matrix instructions, for threads and for the CPU."""

from collections.abc import Iterator
from typing import Protocol

from tuner.spaces import script_matmul_cpu, script_matmul_intrinsic, script_matmul_threads, script_rules
from tuner.spaces.script_loops import Loops
from tuner.values.config import Config, KnobValue
from tuner.values.problem import Problem
from tuner.values.target import Target


class _Form(Protocol):
    def check(self, problem: Problem, target: Target, config: Config) -> None:
        """Raises IllegalConfigError with the rule that the config breaks."""

    def tried(self, problem: Problem, target: Target) -> Iterator[dict[str, KnobValue]]:
        """The knobs worth trying. Illegal ones may be among them."""


def unsupported(problem: Problem, target: Target) -> str | None:
    """Why no config of the script can serve this op."""
    if problem.kind != "contraction":
        return f"there is no script for a {problem.kind}"
    loops = Loops(problem)
    if not loops.count("m") or not loops.count("n") or loops.count("k") != 1:
        return "the matmul script needs an M loop, an N loop and exactly one K loop"
    if any(loops[role].dynamic for role in "mnk"):
        return "the matmul script needs static sizes for M, N and K"
    lhs, rhs = problem.inputs
    if lhs.dtype != rhs.dtype:
        return "the matmul script needs operands of one type"
    ends = ["".join(loops.roles(operand)[-2:]) for operand in (lhs, rhs, problem.output)]
    if ends[0] not in ("mk", "km") or ends[1] not in ("kn", "nk") or ends[2] != "mn":
        return "the matmul script needs each operand to end in its matrix, and a row-major result"
    return None


def configs(problem: Problem, target: Target) -> list[Config]:
    def of(form: _Form) -> list[Config]:
        return script_rules.keep_legal(form.check, problem, target, form.tried(problem, target))

    if not target.is_gpu:
        return of(script_matmul_cpu)
    found = of(script_matmul_intrinsic)
    # Threads can rival matrix instructions only in f32.
    return found if found and problem.dtype != "f32" else found + of(script_matmul_threads)


def violation(problem: Problem, target: Target, config: Config) -> str | None:
    form: _Form = script_matmul_cpu
    if target.is_gpu:
        form = script_matmul_intrinsic if "intrinsic" in config else script_matmul_threads
    return script_rules.violation_of(form.check, problem, target, config)
