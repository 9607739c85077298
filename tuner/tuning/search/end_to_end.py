"""The last check of a workload: all of it, compiled with the final spec, and run if it can be."""

import contextlib
from dataclasses import replace

from tuner.errors import COMPILE_FAILURES, ChildCrashError, InternalError, TunerError
from tuner.specs.proof import compile_program
from tuner.specs.splits.split_file import splitting
from tuner.tuning.plan import Plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.testbed import Testbed
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase


def check_end_to_end(
    testbed: Testbed,
    plan: Plan,
    spec: str,
    splits: str,
    progress: Progress,
    baseline: BaselineModel | None = None,
) -> EndToEnd | None:
    """Raises if the specs break the program. A single op that its trials have covered is only compiled.

    The tuned build has the testbed's flags, and the untuned one those of `baseline`.
    """
    if plan.program.dump:
        return None
    with (
        contextlib.nullcontext(baseline) if baseline else BaselineModel(testbed, plan) as baseline,
        splitting(testbed.compiler, splits) as compiler,
    ):
        progress.stage(f"Compiling all of {plan.workload.name} with the spec")
        try:
            tuned = compile_program(compiler, baseline.source, spec)
        except COMPILE_FAILURES as error:
            if plan.is_single_op or not _fails_alike(baseline, error):
                raise
            return EndToEnd(
                note=f"IREE's default does not compile it, and the spec does not mend that: {error}",
                failed=True,
            )
        if plan.is_single_op and compiler is testbed.compiler:
            return None
        if not testbed.measuring or plan.program.obstacle:
            reason = plan.program.obstacle if testbed.measuring else "there is no device"
            return EndToEnd(note=f"it compiles with the spec, and was not run: {reason}")
        progress.stage(f"Running all of {plan.workload.name}, without and with the spec")
        untuned, missing = _untuned(baseline)
        result = _compare(testbed, baseline.case(untuned, tuned))
        return replace(result, note="; ".join(filter(None, (missing, result.note))))


def _fails_alike(baseline: BaselineModel, error: TunerError) -> bool:
    try:
        baseline.module()
    except COMPILE_FAILURES as untuned:
        return str(untuned) == str(error)
    return False


def _untuned(baseline: BaselineModel) -> tuple[bytes, str]:
    """The module, or why there is none."""
    try:
        module = baseline.module()
    except COMPILE_FAILURES as error:
        return b"", f"it compiles only with the spec, since IREE's default fails: {error}"
    return module or b"", "" if module else "IREE's default did not compile within the time limit"


def _compare(testbed: Testbed, case: EndToEndCase) -> EndToEnd:
    devices = DevicePool(testbed.hardware.devices)

    def run(case: EndToEndCase) -> EndToEnd:
        return devices.on_first(lambda device: testbed.workers.end_to_end(device, case))

    try:
        result = run(case)
    except InternalError:
        raise
    except TunerError as fault:
        try:
            if case.untuned:
                run(replace(case, tuned=case.untuned))
        except TunerError:
            inputs = "these" if case.inputs else "random"
            return EndToEnd(
                note=f"it compiles with the spec, but does not run on {inputs} inputs even without: {fault}"
            )
        raise ChildCrashError(str(fault)) from None
    return replace(result, failed=result.outputs_match is False)
