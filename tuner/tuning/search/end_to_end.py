"""The last check of a workload: all of it, compiled with the final spec, and run if it can be."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace

from tuner.errors import COMPILE_FAILURES, ChildCrashError, CompileError, InternalError, TunerError
from tuner.log import log
from tuner.specs.blocks import render_library
from tuner.specs.proof import compile_program
from tuner.specs.splits.split_file import splitting
from tuner.tuning.messages import shortened
from tuner.tuning.plan import Plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.search.blame import compile_failure
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.testbed import Testbed
from tuner.values.numbers import figure
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase

_NO_DEFAULT = "IREE's default does not compile it"
_OUT_OF_MEMORY = "RESOURCE_EXHAUSTED"


def check_end_to_end(
    testbed: Testbed,
    plan: Plan,
    spec: str,
    splits: str,
    progress: Progress,
    baseline: BaselineModel | None = None,
    *,
    untuned: bool = True,
    wrong_default: str = "",
) -> EndToEnd | None:
    """Raises if the specs break the program. A single op that its trials have covered is only compiled.

    The tuned build has the testbed's flags, and the untuned one those of `baseline`. Without `untuned`, that
    one is run only if there is no reference to check the tuned one against. It is no guide if IREE has a
    `wrong_default` for a dispatch.
    """
    if plan.program.dump:
        return None
    with (
        contextlib.nullcontext(baseline) if baseline else BaselineModel(testbed, plan) as baseline,
        splitting(testbed.compiler, splits) as compiler,
    ):
        progress.stage(f"Compiling all of {plan.workload.name} with the spec")
        try:
            with _timed("compiling the model with the spec"):
                tuned = compile_program(compiler, baseline.source, spec)
        except COMPILE_FAILURES as error:
            failure = compile_failure(testbed, plan, compiler, spec, error)
            if spec == render_library() and compiler == baseline.compiler:
                return EndToEnd(note=f"{_NO_DEFAULT}, and the spec has no entries: {failure}", failed=True)
            if plan.is_single_op or not (fault := _untuned(plan, baseline, progress)[1]):
                raise CompileError(failure) from error
            also = "" if fault == str(error) else f" ({shortened(fault)})"
            return EndToEnd(
                note=f"{_NO_DEFAULT}{also}, and it fails with the spec too: {failure}", failed=True
            )
        if plan.is_single_op and compiler is testbed.compiler:
            return None
        if reason := baseline.obstacle() if testbed.measuring else "there is no device":
            return EndToEnd(note=f"it compiles with the spec, and was not run: {reason}")
        with _timed("waiting for the reference"):
            case = baseline.case(tuned)
        wanted = untuned or not case.has_references
        module, fault = _untuned(plan, baseline, progress) if wanted else (b"", "")
        progress.stage(f"Running all of {plan.workload.name}, {'without and ' * bool(module)}with the spec")
        with _timed("running and checking the model"):
            result = _compare(testbed, replace(case, untuned=module, wrong_default=wrong_default))
    if module or not wanted:
        return result
    return _noted(result, _NO_DEFAULT + (f": {shortened(fault)}" if fault else " within the time limit"))


@contextlib.contextmanager
def _timed(step: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    log.info("%s took %s s", step, figure(time.monotonic() - start))


def _untuned(plan: Plan, baseline: BaselineModel, progress: Progress) -> tuple[bytes, str]:
    """The module or the compiler's error. It has neither if the time is up."""
    if not baseline.started:
        progress.stage(f"Compiling all of {plan.workload.name} without the spec")
    try:
        with _timed("waiting for the untuned build"):
            return baseline.module() or b"", ""
    except COMPILE_FAILURES as error:
        return b"", str(error)


def _compare(testbed: Testbed, case: EndToEndCase) -> EndToEnd:
    """A failure on the device is held against the spec only if the untuned build is seen not to share it."""
    devices = DevicePool(testbed.hardware.devices)

    def run(case: EndToEndCase) -> EndToEnd | TunerError:
        try:
            result = devices.on_first(lambda device: testbed.workers.end_to_end(device, case))
        except InternalError:
            raise
        except TunerError as fault:
            return fault
        return replace(result, failed=result.outputs_match is False)

    fault = run(case)
    if isinstance(fault, EndToEnd):
        return fault
    default_runs = not case.untuned or isinstance(run(replace(case, tuned=case.untuned)), EndToEnd)
    # Each build has its own copy of the weights.
    if case.untuned and (not default_runs or _OUT_OF_MEMORY in str(fault)):
        alone = run(replace(case, untuned=b"")) if case.tuned != case.untuned else fault
        if isinstance(alone, EndToEnd):
            cause = "the device cannot hold both builds" if default_runs else "IREE's default does not run"
            return _noted(alone, f"{cause}: {shortened(fault)}")
    if default_runs:
        raise ChildCrashError(f"it compiles, but fails when it runs: {shortened(fault)}")
    inputs = "these" if case.inputs else "random"
    return EndToEnd(
        note=f"it compiles with the spec, but does not run on {inputs} inputs even without the spec:"
        f" {shortened(fault)}"
    )


def _noted(result: EndToEnd, note: str) -> EndToEnd:
    return replace(result, note="; ".join(filter(None, (note, result.note))))
