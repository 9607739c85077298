"""The matmul script on matrix instructions."""

from collections.abc import Iterator
from itertools import product

from tuner.spaces import hardware, script_rules
from tuner.spaces.loops import positive, require
from tuner.spaces.script_loops import Loops
from tuner.spaces.script_rules import dividing_tile, divisors
from tuner.values.config import Config, KnobValue
from tuner.values.dtypes import bits
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, Target

_TILING = ("intrinsic", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n")
KNOBS = (*_TILING, *script_rules.GPU_KNOBS, "ldmatrix")

_SUBGROUPS = ((2, 2), (2, 4), (4, 2), (1, 4), (4, 1), (1, 1))


def check(problem: Problem, target: Target, config: Config) -> None:
    loops = Loops(problem)
    script_rules.check_knobs(config, KNOBS)
    intrinsic = hardware.intrinsic_of(config, "intrinsic", _intrinsics(problem, target), target)
    tile = {role: dividing_tile(config, f"tile_{role}", loops[role].size) for role in "mnk"}
    along_m, along_n = positive(config, "subgroups_m", "subgroups_n")
    threads = along_m * along_n * target.subgroup_size
    script_rules.check_gpu_options(config, target, threads, loops["k"].size // tile["k"])
    ldmatrix = script_rules.check_ldmatrix(config, possible=_can_use_ldmatrix(problem, target))
    units = {"m": along_m * intrinsic.m, "n": along_n * (16 if ldmatrix else intrinsic.n), "k": intrinsic.k}
    for role, unit in units.items():
        require(
            tile[role] % unit == 0,
            f"tile_{role} must be a multiple of {unit}, for these subgroups and intrinsic",
        )
    shared = [(operand, loops.tile_of(operand, **tile)) for operand in problem.inputs]
    script_rules.check_async_copy(config, target, threads, shared)
    script_rules.check_shared_tiles(config, target, shared)
    script_rules.check_copies(threads, shared)


def tried(problem: Problem, target: Target) -> Iterator[dict[str, KnobValue]]:
    loops = Loops(problem)
    m, n, k = (loops[role].size for role in "mnk")
    # A row of a tile holds 64 to 256 bytes.
    shortest = 512 // bits(problem.dtype)
    for intrinsic in _intrinsics(problem, target):
        for tile_m, tile_n, tile_k, (along_m, along_n) in product(
            divisors(m, intrinsic.m, 64, 256),
            divisors(n, 16, 64, 320),
            divisors(k, intrinsic.k, shortest, 4 * shortest),
            _SUBGROUPS,
        ):
            accumulators = tile_m * tile_n // (along_m * along_n * target.subgroup_size)
            lone = along_m * along_n == 1 and tile_m * tile_n > 32 * 64
            if lone or accumulators > 128:
                continue
            values: tuple[KnobValue, ...] = (intrinsic.name, tile_m, tile_n, tile_k, along_m, along_n)
            for variant in _variants(problem, target, k // tile_k):
                yield dict(zip(_TILING, values, strict=True)) | variant


def _variants(problem: Problem, target: Target, steps: int) -> Iterator[dict[str, KnobValue]]:
    for overlap in script_rules.overlaps(steps, asynchronous=target.backend == "cuda"):
        if target.backend == "cuda":
            yield {"pad_bits": 128, **overlap, "ldmatrix": int(_can_use_ldmatrix(problem, target))}
        else:
            for pad_bits, unroll in product((64, 128), (1, 2)):
                yield {"pad_bits": pad_bits, **overlap, "unroll": unroll}


def _intrinsics(problem: Problem, target: Target) -> tuple[Intrinsic, ...]:
    return target.intrinsics_for(problem.dtype, problem.output.dtype)


def _can_use_ldmatrix(problem: Problem, target: Target) -> bool:
    return script_rules.can_use_ldmatrix(problem, target, problem.inputs) and Loops(problem).precedes(
        "m", "k"
    )
