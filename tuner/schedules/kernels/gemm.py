"""The frame of a matrix product, which its two kernels share. A convolution runs as an implicit GEMM."""

import re
from dataclasses import dataclass, replace

from tuner.schedules.interface import TemplateValues
from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.base import WholeKernel, result_values
from tuner.schedules.kernels.grid import Grid
from tuner.schedules.kernels.product import COLUMN, ROW, product_of
from tuner.schedules.tiling import require
from tuner.values.dtypes import accumulator, short_name
from tuner.values.naming import tensor_type
from tuner.values.problem import Problem
from tuner.values.target import Target

_SUM_OF_LOOPS = re.compile(r"d\d+( \* \d+)?( \+ d\d+( \* \d+)?)*")


class GemmKernel(WholeKernel):
    ops = ("contraction", "convolution")
    dtypes: tuple[str, ...]

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        if reason := super().unsupported(problem, target):
            return reason
        dtype, operands = problem.dtype, (*problem.inputs, problem.output)
        if dtype != problem.inputs[1].dtype or dtype not in self.dtypes:
            return f"{self.title} needs both inputs in one of {', '.join(map(short_name, self.dtypes))}"
        if problem.output.dtype not in (accumulator(dtype), *{dtype} & {"f16", "bf16"}):
            return f"{self.title} sums in {accumulator(dtype)}, not in {problem.output.dtype}"
        if not all(own.indices and all(map(_SUM_OF_LOOPS.fullmatch, own.indices)) for own in operands):
            return f"{self.title} needs operands with at least one dimension, each indexed by a sum of loops"
        if all(size == 1 for size in problem.output.shape):
            return f"{self.title} needs a result of more than one element"
        axes = {index for own in problem.inputs for index in own.indices}
        if any(loop.dynamic and f"d{at}" not in axes for at, loop in enumerate(problem.loops)):
            return f"{self.title} needs an image of static size"
        padded = zip(problem.inputs[0].shape, problem.fusion.padding, strict=False)
        if any(size is None and any(amounts) for size, amounts in padded):
            return f"{self.title} needs a static size for each dimension that is padded"
        return None


@dataclass(frozen=True)
class LaneStores:
    """A lane stores `runs` of `run` columns in each of its `rows`.

    The offsets lead there from its first row and column. They are affine expressions of `row` and of `run`.
    If `overshoots`, a run may lie past the end of the tile. With `by_columns`, the lane stores one run of all
    its rows at a time, and reads what the consumers need for those columns once. If it is `paced`, a row
    has a guard even in a whole tile, whose limit the back end gives as %rows_left.
    """

    rows: int
    runs: int
    run: int
    row_offset: str
    column_offset: str
    overshoots: bool = False
    by_columns: bool = False
    paced: bool = False


def check_run(problem: Problem, run: int) -> None:
    longest = product_of(problem).result_run
    require(longest % run == 0, f"thread_n must divide {longest}, for the result's last dimension")


def frame_values(grid: Grid, lane: LaneStores) -> TemplateValues:
    product, problem = grid.product, grid.product.problem
    sums = replace(problem.output, dtype=accumulator(problem.dtype))
    run_axes = [axis for axis, _ in product.steps(sums, COLUMN)]
    rows = ["row"] + ["guard"] * (not grid.is_exact(ROW) or lane.paced)
    runs = ["run"] + ["edge"] * (lane.overshoots or not grid.is_exact(COLUMN))
    outer, inner = (runs, rows) if lane.by_columns else (rows, runs)
    return {
        "problem": problem,
        "product": product,
        "axes": Axes(problem),
        "grid": grid,
        "lane": lane,
        "parts": grid.split,
        "teams": 1,
        "needs_alignment": False,
        "dtype": problem.dtype,
        "accumulator": sums.dtype,
        "levels": ["round", *outer, *inner],
        "inner_levels": inner,
        "tensors": dict(sorted((factor.name, tensor_type(factor.stored)) for factor in product.factors)),
        **result_values(sums),
        "output": tensor_type(problem.output),
        "run_shape": [lane.run if axis in run_axes else 1 for axis in range(len(sums.indices))],
    }
