import numpy as np
import pytest

from tests.specs.samples import problem_of
from tuner.schedules.kernels.axes import Axes

STEP = 16


def advance(*sizes):
    """Of an operand that has the rows' loops in reverse order."""
    rows = tuple(reversed(range(len(sizes))))
    loops = [*(("m", size) for size in sizes), ("k", 8)]
    problem = problem_of("contraction", loops, ("f16", (*rows, len(sizes))), ("f32", rows))
    return Axes(problem).advance(problem.inputs[0].indices, "m", STEP)


@pytest.mark.parametrize("inner", [(), (4,), (16,), (2, 4)])
def test_a_step_of_whole_inner_loops_moves_one_axis(inner):
    axis, distance = advance(None, *inner)
    before, after = (np.array(np.unravel_index(np.arange(40) + by, (99, *inner)))[::-1] for by in (0, STEP))
    before[axis] += distance
    assert (before == after).all()


@pytest.mark.parametrize("sizes", [(), (None, 3), (4, 32), (4, None)])
def test_any_other_step_has_no_one_axis(sizes):
    assert advance(*sizes) is None
