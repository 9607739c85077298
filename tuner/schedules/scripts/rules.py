"""The rules and knobs that all scripts share."""

from collections.abc import Iterable, Sequence
from math import prod

from tuner.schedules import gpu_rules
from tuner.schedules.copies import COPY_BITS, copy_width
from tuner.schedules.interface import Variant
from tuner.schedules.scripts.loops import TiledLoops
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

GPU_KNOBS = ("pad_bits", "prefetch", "async_copy", "unroll", "waves_per_eu")


def dividing_tile(config: Config, knob: str, size: int) -> int:
    tile = config.number(knob)
    require(size % tile == 0, f"{knob} must divide {size:,}, since a script does not pad")
    return tile


def divisors(size: int, unit: int, smallest: int, largest: int) -> list[int]:
    """The multiples of `unit` that divide `size`. If all are below `smallest`, the largest of them."""
    tiles = [tile for tile in range(unit, largest + 1, unit) if size % tile == 0]
    return [tile for tile in tiles if tile >= smallest] or tiles[-1:]


def check_async_copy(config: Config, threads: int, tiles: Iterable[tuple[Operand, list[int]]]) -> bool:
    """Returns whether the config asks for it."""
    if not config["async_copy"]:
        return False
    require(config.number("prefetch"), "async_copy needs prefetch, which counts its buffers")
    require(config.number("pad_bits") % COPY_BITS == 0, "async_copy needs pad_bits in multiples of 128")
    for operand, shape in tiles:
        width = copy_width(operand.dtype)
        require(
            shape[-1] % width == 0 and prod(shape) % (width * threads) == 0,
            "async_copy needs each thread to copy whole pieces of 128 bits",
        )
    return True


def check_gpu_options(config: Config, target: Target, threads: int, steps: int) -> None:
    """`steps` is the trip count of the reduction loop."""
    gpu_rules.check_launch(config, target, threads)
    stages, unroll = config.numbers("prefetch", "unroll")
    require(steps > stages, f"prefetch={stages} needs more than {stages} steps of tile_k")
    require(unroll == 1 or steps >= stages + unroll, "unroll is more than the steps of tile_k that remain")


def check_shared_tiles(config: Config, target: Target, tiles: Iterable[tuple[Operand, list[int]]]) -> None:
    padding = config.number("pad_bits") // 8
    needed = sum(
        prod(shape[:-1]) * (shape[-1] * byte_size(operand.dtype) + padding) for operand, shape in tiles
    )
    buffers = config.number("prefetch") if config.number("async_copy") else 1
    gpu_rules.check_shared_memory(buffers * needed, target)


def can_use_ldmatrix(problem: Problem, target: Target, operands: Sequence[Operand]) -> bool:
    """It reads rows of 16-bit elements, so each operand must end in a tiled loop."""
    loops = TiledLoops(problem)
    return (
        target.has_knob("ldmatrix")
        and byte_size(problem.dtype) == 2
        and all(loops.roles(operand)[-1] for operand in operands)
    )


def check_ldmatrix(config: Config, *, possible: bool) -> bool:
    """Returns whether the config asks for it."""
    if not config["ldmatrix"]:
        return False
    require(possible, "ldmatrix needs 16-bit operands whose rows run along a tiled loop")
    require(config.number("pad_bits") % COPY_BITS == 0, "ldmatrix needs pad_bits in multiples of 128")
    return True


def overlaps(steps: int, *, asynchronous: bool) -> list[Variant]:
    """The ways to prefetch. It is left out only where the loop is too short for it."""
    if steps <= 3:
        return [{"prefetch": 0}]
    if not asynchronous:
        return [{"prefetch": 2}]
    return [
        {"prefetch": 3, "async_copy": 1},
        {"prefetch": 2, "async_copy": 1},
        {"prefetch": 2, "async_copy": 0},
    ]
