"""Finds the dispatch that keeps a whole program from compiling with a spec."""

from tuner.errors import COMPILE_FAILURES, InputError, TunerError
from tuner.toolchain.builds import PATIENT_CPU_SECONDS, BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.tuning.messages import shortened
from tuner.tuning.plan import Plan, program_of
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch


def compile_failure(testbed: Testbed, plan: Plan, compiler: Compiler, spec: str, error: TunerError) -> str:
    """Words the `error` of the whole program, with the first dispatch that also fails when compiled alone.

    A crash names no dispatch, and an error may quote several, so the compiler's text only sets the order.
    `compiler` differs from the testbed's if it splits reductions, which gives other dispatches.
    """
    try:
        program = plan.program if compiler is testbed.compiler else program_of(compiler, plan.workload)
    except (InputError, *COMPILE_FAILURES):
        return f"IREE cannot cut it into dispatches: {shortened(error)}"

    def failure(dispatch: Dispatch) -> str:
        try:
            testbed.workers.build(
                BuildJob(compiler, dispatch.executable, spec, "kernel", PATIENT_CPU_SECONDS)
            )
        except COMPILE_FAILURES as own:
            return f"{dispatch.name} does not compile: {shortened(own)}"
        return ""

    suspects = sorted(
        (dispatch for dispatch in program.dispatches if dispatch.executable),
        key=lambda dispatch: (dispatch.name not in error.details, dispatch.problem is None),
    )
    with testbed.threads(testbed.workers.slots) as threads:
        found = next(filter(None, threads.map(failure, suspects)), "")
        threads.shutdown(wait=False, cancel_futures=True)
    return found or f"it does not compile, though each of its dispatches does alone: {shortened(error)}"
