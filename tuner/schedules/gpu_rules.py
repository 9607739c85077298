"""The rules that all schedules for GPUs share."""

from collections.abc import Iterable, Sequence
from operator import mod

from tuner.errors import IllegalConfigError
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Operand, Problem
from tuner.values.target import Intrinsic, Target

# IREE adds this to each row in shared memory, against bank conflicts.
ROW_PADDING_BYTES = 8
# The workgroups of one launch.
LARGEST_GRID = (1 << 31) - 1


def check_launch(config: Config, target: Target, threads: int) -> None:
    if threads > target.max_threads:
        raise IllegalConfigError(
            f"{threads:,} threads are over the limit of {target.max_threads:,} a workgroup"
        )
    require(
        config.number("waves_per_eu") <= target.max_waves_per_simd,
        f"waves_per_eu must be at most {target.max_waves_per_simd}",
    )


def intrinsic_of(config: Config, knob: str, offered: Sequence[Intrinsic], target: Target) -> Intrinsic:
    name = config.get(knob)
    for intrinsic in offered:
        if intrinsic.name == name:
            return intrinsic
    names = ", ".join(intrinsic.name for intrinsic in offered) or "it has none"
    raise IllegalConfigError(f"{knob} must be one that {target.name} has for these types: {names}")


def shared_tile_bytes(
    operand: Operand, contiguous: int, tiles: Sequence[tuple[int, int]], config: Config
) -> int:
    """`tiles` holds the (loop, size) of the tile's two sides. Rows run along the `contiguous` loop."""
    (first_loop, first), (_, second) = tiles
    rows, length = (second, first) if first_loop == contiguous else (first, second)
    padding = ROW_PADDING_BYTES if config["pad_shared"] else 0
    return rows * (length * byte_size(operand.dtype) + padding)


def contiguous_loop(operand: Operand) -> int:
    """The loop along the operand's last dimension, or -1 if several loops index it."""
    last = operand.indices[-1][1:] if operand.indices else ""
    return int(last) if last.isdigit() else -1


def check_shared_memory(needed: int, target: Target) -> None:
    if needed > target.shared_bytes:
        raise IllegalConfigError(
            f"the tiles need {needed:,} bytes of shared memory, and {target.name} has {target.shared_bytes:,}"
        )


def without_intrinsics(problem: Problem, target: Target) -> str:
    """Why a schedule on matrix instructions has nothing, if the target offers it none."""
    dtypes = " and ".join(dict.fromkeys(operand.dtype for operand in problem.inputs))
    return f"{target.name} has no matrix instruction for {dtypes} with a result in {problem.output.dtype}"


def smallest_shapes(shapes: Iterable[tuple[int, int, int]]) -> str:
    """Of matrix instructions, as MxNxK. One that is a multiple of another is left out."""
    distinct = sorted(set(shapes))
    smallest = (own for own in distinct if sum(not any(map(mod, own, other)) for other in distinct) == 1)
    return " or ".join("x".join(map(str, shape)) for shape in smallest)
