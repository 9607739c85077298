"""A program seen with only its products, convolutions and attention."""

from dataclasses import replace

from tuner.values.dispatch import Dispatch, Program


def primary_only(program: Program) -> Program:
    """Its auxiliary dispatches, such as a mask or the merge of a split, as ones that cannot be tuned.

    A program that has no other op keeps them.
    """
    if all(d.problem is None or d.problem.op.auxiliary for d in program.dispatches):
        return program
    return replace(program, dispatches=tuple(map(_set_aside, program.dispatches)))


def _set_aside(dispatch: Dispatch) -> Dispatch:
    if dispatch.problem is None or not dispatch.problem.op.auxiliary:
        return dispatch
    reason = f"it is {dispatch.problem.op.title} beside the shape's op; `search model` tunes those"
    return replace(dispatch, problem=None, reason=reason)
