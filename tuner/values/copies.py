"""The problem of a copy, which depends on nothing but its sizes and the width of its elements."""

from collections.abc import Sequence

from tuner.ops.copy import COPY
from tuner.values.problem import FusedStage, Loop, Operand, Problem


def copy_problem(shape: Sequence[int | None], timed: Sequence[int], width: int) -> Problem:
    """None in `shape` is a dynamic size. The elements count as integers of that many bits."""
    order = tuple(range(len(shape)))
    loops = tuple(Loop("n" if at == order[-1] else "m", timed[at], shape[at] is None) for at in order)
    tensor = Operand(f"i{width}", tuple(shape), tuple(f"d{at}" for at in order))
    return Problem.of_stages(
        COPY.name, loops, (FusedStage(order, (tensor,), (tensor,), (None,), stored=True),)
    )
