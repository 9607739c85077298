"""Says which ops leave the device idle, and into how many parts to try splitting them."""

from tuner.specs.splits.entries import can_split
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

# The side of the smallest tile that keeps a compute unit's matrix instructions busy.
_TILE = 64
# Each part has at least this much of the reduction, so that its loop outlasts its launch and its stores.
_LEAST_DEPTH = 256
# A part of this many steps leaves no tile of the reduction half empty.
_WHOLE_STEPS = 64
# The final reduction reads all parts of an element in one thread, and slows with their number.
_MOST_SPLITS = 64
# Of the splits that fill the device twice over. Kernels split further inside a cluster or a workgroup.
_SHARES = (1, 2, 4)
# A split is likely to help if this many parts find idle compute units, and each is this deep.
_LIKELY_SPLITS, _LIKELY_DEPTH = 8, 1024


def depth_of(problem: Problem) -> int:
    return problem.size(problem.op.depth_role)


def leaves_device_idle(problem: Problem, target: Target) -> bool:
    return can_split(problem) and _most_splits(problem, target) >= 2 and _idle_ratio(problem, target) >= 2


def likely_gains(problem: Problem, target: Target) -> bool:
    return (
        target.is_gpu
        and _idle_ratio(problem, target) >= _LIKELY_SPLITS
        and depth_of(problem) >= _LIKELY_SPLITS * _LIKELY_DEPTH
        and leaves_device_idle(problem, target)
        and not why_unsplittable(problem, target)
    )


def why_unsplittable(problem: Problem, target: Target) -> str:
    if problem.mask:
        return "it has a mask"
    if any(loop.dynamic for loop in problem.loops):
        return "it has a dynamic size"
    if not split_factors(problem, target):
        most = _most_splits(problem, target)
        return f"no number from 2 to {most} divides its reduction of {depth_of(problem)}"
    return ""


def split_factors(problem: Problem, target: Target) -> list[int]:
    """The largest first."""
    depth, most = depth_of(problem), _most_splits(problem, target)
    divisors = [splits for splits in range(2, most + 1) if depth % splits == 0]
    whole = [splits for splits in divisors if depth // splits % _WHOLE_STEPS == 0]
    offered = whole if whole and whole[-1] * _SHARES[-1] >= most else divisors

    def nearest(wanted: float) -> int:
        return min(offered, key=lambda splits: max(splits / wanted, wanted / splits))

    return list(dict.fromkeys(nearest(offered[-1] / share) for share in _SHARES)) if offered else []


def _idle_ratio(problem: Problem, target: Target) -> float:
    """Compute units for each tile of the result. A tile of attention has all of the values' width."""
    rows, columns = (-(-problem.size(role) // _TILE) for role in "mn")
    is_one_product = not problem.op.products
    return target.compute_units / (problem.size("batch") * rows * (columns if is_one_product else 1))


def _most_splits(problem: Problem, target: Target) -> int:
    """The partial results, which are written and read again, take no more bytes than the inputs."""
    depth, rows, columns = depth_of(problem), problem.size("m"), problem.size("n")
    read = depth * (problem.size("k1") if problem.op.products else rows) + depth * columns
    by_traffic = read * byte_size(problem.dtype) // (rows * columns * byte_size(problem.output.dtype))
    return int(min(2 * _idle_ratio(problem, target), depth // _LEAST_DEPTH, by_traffic, _MOST_SPLITS))
