"""The matmul script on plain threads, each of which owns a small tile of the result."""

from collections.abc import Iterator
from itertools import product
from math import prod

from tuner.spaces import script_rules
from tuner.spaces.loops import positive, require
from tuner.spaces.script_loops import Loops
from tuner.spaces.script_rules import dividing_tile, divisors
from tuner.values.config import Config, KnobValue
from tuner.values.dtypes import bits
from tuner.values.problem import Problem
from tuner.values.target import Target

KNOBS = ("tile_m", "tile_n", "tile_k", "thread_m", "thread_n", "transpose", *script_rules.GPU_KNOBS)

_TRANSPOSES = ("none", "lhs", "rhs", "lhs+rhs")
# A step is fully unrolled, so compile time grows with its multiplications.
_LONGEST_STEP = 2048


def copy_width(problem: Problem) -> int:
    """The elements that a thread moves in one access."""
    return script_rules.WIDEST_ACCESS_BITS // bits(problem.dtype)


def transposed(config: Config) -> list[bool]:
    """Whether each operand is transposed on its way to shared memory."""
    return [side in config.text("transpose").split("+") for side in ("lhs", "rhs")]


def check(problem: Problem, target: Target, config: Config) -> None:
    loops, width = Loops(problem), copy_width(problem)
    script_rules.check_knobs(config, KNOBS)
    tile = {role: dividing_tile(config, f"tile_{role}", loops[role].size) for role in "mnk"}
    thread_m, thread_n = positive(config, "thread_m", "thread_n")
    require(tile["m"] % thread_m == 0 and tile["n"] % thread_n == 0, "each thread tile must divide its tile")
    threads = tile["m"] // thread_m * (tile["n"] // thread_n)
    require(threads % target.subgroup_size == 0, f"the threads must fill subgroups of {target.subgroup_size}")
    script_rules.check_gpu_options(config, target, threads, loops["k"].size // tile["k"])
    require(
        config.get("transpose", "none") in _TRANSPOSES, f"transpose must be one of {', '.join(_TRANSPOSES)}"
    )
    require(tile["k"] % width == 0, f"tile_k must be a multiple of {width}")
    shared = []
    for operand, turned in zip(problem.inputs, transposed(config), strict=True):
        shape = loops.tile_of(operand, **tile)
        require(
            shape[-1] % width == 0 and prod(shape) % (width * threads) == 0,
            f"each thread must copy the same number of {width}-element pieces of each tile",
        )
        shared.append((operand, shape[:-3:-1] if turned else shape))
    if script_rules.check_async_copy(config, target, threads, shared):
        require(not any(transposed(config)), "async_copy cannot transpose")
    script_rules.check_shared_tiles(config, target, shared)


def tried(problem: Problem, target: Target) -> Iterator[dict[str, KnobValue]]:
    loops, width = Loops(problem), copy_width(problem)
    m, n, k = (loops[role].size for role in "mnk")
    for tile_m, tile_n, tile_k, (thread_m, thread_n) in product(
        divisors(m, 8, 32, 256),
        divisors(n, 8, 32, 256),
        divisors(k, width, 2 * width, 64),
        ((8, 4), (16, 4), (8, 8), (4, 4), (2, 2)),
    ):
        threads = tile_m * tile_n // (thread_m * thread_n)
        too_fine = thread_m == 2 and min(m, n) > 64
        if too_fine or not 64 <= threads <= 512 or thread_m * thread_n * tile_k > _LONGEST_STEP:
            continue
        tiling = {
            "tile_m": tile_m,
            "tile_n": tile_n,
            "tile_k": tile_k,
            "thread_m": thread_m,
            "thread_n": thread_n,
        }
        for transpose in _transposes(problem):
            # Whole rows are written without bank conflicts. Columns need the padding.
            plain = transpose == "none"
            for overlap in script_rules.overlaps(
                k // tile_k, asynchronous=plain and target.backend == "cuda"
            ):
                yield {**tiling, "transpose": transpose, "pad_bits": 0 if plain else 128, **overlap}


def _transposes(problem: Problem) -> list[str]:
    """Neighbouring threads read along N, so the right operand's rows must run that way."""
    lhs, rhs = (Loops(problem).roles(operand)[-1] == "k" for operand in problem.inputs)
    return (["rhs", "lhs+rhs"] if rhs else ["none", "lhs"])[: 2 if lhs else 1]
