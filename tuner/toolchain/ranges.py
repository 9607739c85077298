"""A dispatch as IREE compiles it for one range of sizes."""

from collections.abc import Sequence
from dataclasses import replace

from tuner.resources import render
from tuner.toolchain.compiler import DISPATCH_LIMITS
from tuner.toolchain.readers import ir_reader
from tuner.values.dispatch import Dispatch
from tuner.values.naming import tensor_type
from tuner.values.problem import Problem
from tuner.values.ranges import SizeRange

_SPECIALIZER = "tuner.toolchain.ir.specializing:specialize"


def range_attribute(ranges: Sequence[SizeRange]) -> str:
    return render("specs/range_attribute.mlir.j2", ranges=ranges).strip()


def input_types(problem: Problem) -> tuple[str, ...]:
    return tuple(map(tensor_type, problem.inputs))


def specialized(dispatch: Dispatch, problem: Problem, sizes: SizeRange) -> tuple[Dispatch, str] | None:
    """It keeps the lengths that are in the range. The name is its op's, as the program's sources have it."""
    arguments = dispatch.executable, input_types(problem), range_attribute([sizes])
    found = ir_reader().call(_SPECIALIZER, *arguments, limits=replace(DISPATCH_LIMITS, cpu_seconds=None))
    if found is None:
        return None
    executable, op_name = found

    def within(readings: Sequence[Dispatch]) -> tuple[Dispatch, ...]:
        return tuple(
            replace(own, executable=executable, harness=harness(own))
            for own in readings
            if own.problem and sizes.holds(own.problem.loops[sizes.loop].size)
        )

    def harness(own: Dispatch) -> str:
        return render(
            "payloads/harness.mlir.j2", executable=executable, buffers=own.buffers, **vars(own.launch)
        )

    ranked = within(dispatch.ranked)
    return (
        (replace(ranked[-1], shorter=ranked[:-1], awkward=within(dispatch.awkward)), op_name)
        if ranked
        else None
    )
