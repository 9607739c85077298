"""The frame of flash attention, which its two kernels share."""

from dataclasses import replace

from tuner.schedules.interface import TemplateValues
from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.base import WholeKernel, result_values
from tuner.schedules.kernels.tiles import Fragments
from tuner.schedules.kernels.work import Work
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size, short_name
from tuner.values.fusion import LONGEST_LOOP, Band
from tuner.values.naming import tensor_type
from tuner.values.periods import path_to_period
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

# The columns of the result that a lane stores at once.
STORED_RUN = 4

_LARGEST_HEAD = 256
# The weights of f8 are scaled by two to this power, the most that E4M3 holds.
_F8_HEADROOM = 7
_SCALE_TYPES = ("f16", "bf16", "f32")


class AttentionKernel(WholeKernel):
    ops = ("attention",)
    helpers = tuple(f"scale_{dtype}" for dtype in _SCALE_TYPES)
    dtypes: tuple[str, ...]

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        if reason := super().unsupported(problem, target):
            return reason
        axes, (query, key, value) = Axes(problem), problem.inputs
        if len({query.dtype, key.dtype, value.dtype}) > 1 or problem.dtype not in self.dtypes:
            return f"{self.title} needs Q, K and V in one of {', '.join(map(short_name, self.dtypes))}"
        heads = [problem.loops[at] for role in ("k1", "n") for at in axes.loops(role)]
        if len(heads) != 2 or any(h.dynamic or h.size % 16 or h.size > _LARGEST_HEAD for h in heads):
            return f"{self.title} needs head sizes that are multiples of 16, up to {_LARGEST_HEAD}"
        roles = [("batch", "m", "k1"), ("batch", "k2", "k1"), ("batch", "k2", "n"), ("batch", "m", "k2")]
        operands = [*problem.inputs, *filter(None, [stored_mask(problem)])]
        if not all(
            axes.has_only(operand.indices, own) for operand, own in zip(operands, roles, strict=False)
        ):
            return f"{self.title} needs operands that are each indexed by their own loops alone"
        if not (axes.runs_along(query.indices, "k1") and axes.runs_along(key.indices, "k1")):
            return f"{self.title} needs the head as the last dimension of Q and K"
        if not (axes.runs_along(value.indices, "n") or axes.runs_along(value.indices, "k2")):
            return f"{self.title} needs the head or the keys as the last dimension of V"
        if problem.fusion.partial and not axes.runs_along(problem.output.indices, "n"):
            return f"{self.title} needs the head as the last dimension of a result that it does not divide"
        return None


def check_maximum(problem: Problem, config: Config) -> None:
    require(
        not (problem.fusion.partial and config["lazy_rescale"]),
        "lazy_rescale leaves the maximum too low, and this op hands its maximum on",
    )


def stored_mask(problem: Problem) -> Operand | None:
    """The mask that the kernel reads, as it lies in memory."""
    mask, stored = problem.mask, problem.fusion.stored_indices
    if mask is None or problem.fusion.band is not None:
        return None
    indices = mask.indices if stored is None else stored
    loops = [problem.loops[int(index[1:])] for index in indices]
    return replace(mask, indices=indices, shape=tuple(None if loop.dynamic else loop.size for loop in loops))


def mask_bytes_per_score(problem: Problem) -> int:
    mask = stored_mask(problem)
    return byte_size(mask.dtype) if mask else 0


def has_transposed_values(problem: Problem) -> bool:
    """Whether the keys are the last dimension of V."""
    return not Axes(problem).runs_along(problem.inputs[2].indices, "n")


def frame_values(problem: Problem, work: Work, lane: Fragments, parts: int) -> TemplateValues:
    """The keys of an item are split into `parts`, whose sums are merged at the end."""
    axes, mask, output = Axes(problem), stored_mask(problem), problem.output
    operands = zip(("query", "key", "value", "mask"), [*problem.inputs, *filter(None, [mask])], strict=False)
    formula = problem.fusion.formula
    is_column = [axes.role_of(index) == "n" for index in output.indices]
    return {
        "problem": problem,
        "axes": axes,
        "work": work,
        "items": work.items if work.items.isdigit() else "items",
        "longest": LONGEST_LOOP if problem.fusion.band else None,
        "lane": lane,
        "parts": parts,
        "scale_types": _SCALE_TYPES,
        "levels": () if problem.fusion.partial else ("round", "row", "guard", "run"),
        "dtype": problem.dtype,
        "head": problem.size("k1"),
        "columns": problem.size("n"),
        "band": problem.fusion.band or Band(),
        "period_path": path_to_period(formula) if formula and work.has_open_period else (),
        "stored_mask": mask,
        "mask": mask and ("direct" if problem.fusion.stored_indices is None else "broadcast"),
        "headroom": _F8_HEADROOM if byte_size(problem.dtype) == 1 else 0,
        "tensors": {name: tensor_type(operand) for name, operand in operands},
        **result_values(output),
        "per_row": tensor_type(problem.per_row(output)),
        "run_shape": [STORED_RUN if column else 1 for column in is_column],
    }
