"""The rules and knobs that all scripts share."""

from collections.abc import Callable, Iterable, Sequence
from math import prod

from tuner.errors import IllegalConfigError
from tuner.spaces import hardware
from tuner.spaces.loops import positive, require
from tuner.spaces.script_loops import Loops
from tuner.values.config import Config, KnobValue
from tuner.values.dtypes import bits, byte_size
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

Check = Callable[[Problem, Target, Config], None]

GPU_KNOBS = ("pad_bits", "prefetch", "async_copy", "unroll", "waves_per_eu")
WIDEST_ACCESS_BITS = 128


def violation_of(check: Check, problem: Problem, target: Target, config: Config) -> str | None:
    try:
        check(problem, target, config)
    except IllegalConfigError as error:
        return str(error)
    return None


def keep_legal(
    check: Check, problem: Problem, target: Target, tried: Iterable[dict[str, KnobValue]]
) -> list[Config]:
    configs = (Config(pipeline="Script", **knobs) for knobs in tried)
    return [config for config in configs if violation_of(check, problem, target, config) is None]


def check_knobs(config: Config, known: Sequence[str]) -> None:
    for knob in config:
        require(knob == "pipeline" or knob in known, f"this script has no knob {knob}")


def dividing_tile(config: Config, knob: str, size: int) -> int:
    (tile,) = positive(config, knob)
    require(size % tile == 0, f"{knob} must divide {size}, since a script does not pad")
    return tile


def divisors(size: int, unit: int, smallest: int, largest: int) -> list[int]:
    """The multiples of `unit` that divide `size`. If all are below `smallest`, the largest of them."""
    tiles = [tile for tile in range(unit, largest + 1, unit) if size % tile == 0]
    return [tile for tile in tiles if tile >= smallest] or tiles[-1:]


def check_async_copy(
    config: Config, target: Target, threads: int, tiles: Iterable[tuple[Operand, list[int]]]
) -> bool:
    """Returns whether the config asks for it."""
    if not hardware.choice(config, "async_copy", (0, 1), 0):
        return False
    require(target.backend == "cuda", "async_copy exists only on NVIDIA GPUs")
    require(config.number("prefetch"), "async_copy needs prefetch, which counts its buffers")
    require(
        config.number("pad_bits") % WIDEST_ACCESS_BITS == 0, "async_copy needs pad_bits in multiples of 128"
    )
    for operand, shape in tiles:
        width = WIDEST_ACCESS_BITS // bits(operand.dtype)
        require(
            shape[-1] % width == 0 and prod(shape) % (width * threads) == 0,
            "async_copy needs each thread to copy whole pieces of 128 bits",
        )
    return True


def check_gpu_options(config: Config, target: Target, threads: int, steps: int) -> None:
    """`steps` is the trip count of the reduction loop."""
    stages = hardware.options(config, target, threads)["prefetch"]
    hardware.choice(config, "pad_bits", (0, 32, 64, 128, 256), 0)
    unroll = hardware.choice(config, "unroll", (1, 2, 4), 1)
    require(steps > stages, f"prefetch={stages} needs more than {stages} steps of tile_k")
    require(unroll == 1 or steps >= stages + unroll, "unroll is more than the steps of tile_k that remain")


def check_shared_tiles(config: Config, target: Target, tiles: Iterable[tuple[Operand, list[int]]]) -> None:
    padding = config.number("pad_bits") // 8
    needed = sum(
        prod(shape[:-1]) * (shape[-1] * byte_size(operand.dtype) + padding) for operand, shape in tiles
    )
    buffers = config.number("prefetch") if config.number("async_copy") else 1
    hardware.check_shared_memory(buffers * needed, target)


def check_copies(threads: int, tiles: Iterable[tuple[Operand, list[int]]]) -> None:
    """IREE deals a tile out in pieces of up to 128 bits, and cannot split a dimension unevenly."""
    for operand, shape in tiles:
        width = WIDEST_ACCESS_BITS // bits(operand.dtype)
        if prod(shape) % threads == 0:
            width = min(width, prod(shape) // threads)
            width = 1 if shape[-1] % width else width
        left = threads
        for count in reversed([*shape[:-1], -(-shape[-1] // width)]):
            require(
                left % count == 0 or count % left == 0,
                f"{threads} threads cannot evenly copy a tile of {'x'.join(map(str, shape))}",
            )
            left //= min(left, count)


def can_use_ldmatrix(problem: Problem, target: Target, operands: Sequence[Operand]) -> bool:
    """It reads rows of 16-bit elements, so each operand must end in a tiled loop."""
    loops = Loops(problem)
    return (
        target.backend == "cuda"
        and byte_size(problem.dtype) == 2
        and all(loops.roles(operand)[-1] for operand in operands)
    )


def check_ldmatrix(config: Config, *, possible: bool) -> bool:
    """Returns whether the config asks for it."""
    if not hardware.choice(config, "ldmatrix", (0, 1), 0):
        return False
    require(possible, "ldmatrix needs an NVIDIA GPU, and 16-bit operands whose rows run along a tiled loop")
    require(
        config.number("pad_bits") % WIDEST_ACCESS_BITS == 0, "ldmatrix needs pad_bits in multiples of 128"
    )
    return True


def overlaps(steps: int, *, asynchronous: bool) -> list[dict[str, KnobValue]]:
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
