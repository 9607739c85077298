"""The rules and knobs that all GPU pipelines share."""

from collections.abc import Sequence
from typing import TypedDict

from tuner.errors import IllegalConfigError
from tuner.spaces.loops import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Operand
from tuner.values.target import Intrinsic, Target

# IREE adds this to each row in shared memory, against bank conflicts.
_ROW_PADDING_BYTES = 8


class Options(TypedDict):
    threads: int
    subgroup_size: int
    prefetch: int
    waves_per_eu: int
    transpose_workgroups: bool
    pad_shared_memory: bool


def options(config: Config, target: Target, threads: int) -> Options:
    if threads > target.max_threads:
        raise IllegalConfigError(f"{threads} threads are over the limit of {target.max_threads} a workgroup")
    waves = choice(config, "waves_per_eu", range(target.max_waves_per_simd + 1), 0)
    require(not waves or target.backend == "hip", "waves_per_eu exists only on AMD GPUs")
    return Options(
        threads=threads,
        subgroup_size=target.subgroup_size,
        prefetch=choice(config, "prefetch", (0, 2, 3), 0),
        waves_per_eu=waves,
        transpose_workgroups=bool(choice(config, "reorder", (0, 1), 0)),
        pad_shared_memory=bool(choice(config, "pad_shared", (0, 1), 1)),
    )


def choice(config: Config, knob: str, valid: Sequence[int], default: int) -> int:
    value = config.get(knob, default)
    if not isinstance(value, int) or value not in valid:
        raise IllegalConfigError(f"{knob} must be one of {', '.join(map(str, valid))}")
    return value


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
    padding = _ROW_PADDING_BYTES if config.get("pad_shared", 1) else 0
    return rows * (length * byte_size(operand.dtype) + padding)


def contiguous_loop(operand: Operand) -> int:
    """The loop along the operand's last dimension, or -1 if several loops index it."""
    last = operand.indices[-1][1:] if operand.indices else ""
    return int(last) if last.isdigit() else -1


def check_shared_memory(needed: int, target: Target) -> None:
    if needed > target.shared_bytes:
        raise IllegalConfigError(
            f"the tiles need {needed} bytes of shared memory, and {target.name} has {target.shared_bytes}"
        )
