"""The last check of a workload: all of it, compiled with the final spec, and run if it can be."""

from dataclasses import replace
from pathlib import Path

from tuner.errors import COMPILE_FAILURES, ChildCrashError, InternalError, TunerError
from tuner.specs.proof import compile_program
from tuner.specs.splits.split_file import splitting
from tuner.toolchain import guardian
from tuner.toolchain.dispatches import compilable, read_graphs
from tuner.tuning.plan import Plan
from tuner.tuning.progress import Progress
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Program
from tuner.values.dtypes import narrowest
from tuner.values.graph import IrBlock
from tuner.values.result import EndToEnd
from tuner.workers.cases import EndToEndCase

# Beyond these, the reference would take minutes, or several times the model's size in memory.
_MOST_FLOPS = 5e12
_MOST_BYTES = 2 << 30


def check_end_to_end(
    testbed: Testbed, plan: Plan, spec: str, splits: str, progress: Progress
) -> EndToEnd | None:
    """Raises if the specs break the program. A single op that its trials have covered is only compiled."""
    if plan.program.dump:
        return None
    # A module holds its source's path, so only builds of one file can be seen to be the same.
    with guardian.scratch_folder() as folder, splitting(testbed.compiler, splits) as compiler:
        source = compilable(plan.workload.source, Path(folder))
        progress.stage(f"Compiling all of {plan.workload.name} with the spec")
        tuned = compile_program(compiler, source, spec)
        if plan.is_single_op and compiler is testbed.compiler:
            return None
        return _compare(testbed, plan, source, tuned, progress)


def _compare(testbed: Testbed, plan: Plan, source: Path, tuned: bytes, progress: Progress) -> EndToEnd:
    program = plan.program
    if not testbed.measuring or program.obstacle:
        reason = program.obstacle if testbed.measuring else "there is no device"
        return EndToEnd(note=f"it compiles with the spec, and was not run: {reason}")
    progress.stage(f"Running all of {plan.workload.name}, without and with the spec")
    precision = narrowest(dispatch.precision for dispatch in program.dispatches)
    devices = DevicePool(testbed.hardware.devices)

    def run(case: EndToEndCase) -> EndToEnd:
        return devices.on_first(lambda device: testbed.workers.end_to_end(device, case))

    try:
        untuned = compile_program(testbed.compiler, source, None)
    except COMPILE_FAILURES as error:
        return EndToEnd(note=f"it compiles only with the spec, so there is nothing to compare with: {error}")
    recipe = plan.workload.recipe
    graphs = {} if recipe else _graphs(testbed, program, source, len(untuned))
    case = EndToEndCase(program.entry_points, precision, testbed.seed, recipe, untuned, tuned, graphs)
    try:
        result = run(case)
    except InternalError:
        raise
    except TunerError as fault:
        try:
            run(replace(case, tuned=untuned))
        except TunerError:
            return EndToEnd(
                note=f"it compiles with the spec, but does not run on random inputs even without: {fault}"
            )
        raise ChildCrashError(str(fault)) from None
    return replace(result, failed=result.outputs_match is False)


def _graphs(testbed: Testbed, program: Program, source: Path, size: int) -> dict[str, IrBlock] | str:
    flops = sum(d.calls * d.problem.flops for d in program.dispatches if d.problem)
    if flops > _MOST_FLOPS or size > _MOST_BYTES:
        return "the model is too large for the reference"
    try:
        return read_graphs(testbed.compiler, source, tuple(entry.name for entry in program.entry_points))
    except COMPILE_FAILURES as error:
        return f"the reference cannot read the model: {error}"
