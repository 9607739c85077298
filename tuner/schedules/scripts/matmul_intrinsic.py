"""The matmul script on matrix instructions."""

from collections.abc import Iterator
from itertools import product

from tuner.knobs import KnobValue
from tuner.schedules import gpu_rules
from tuner.schedules.copies import check_tile_copy
from tuner.schedules.interface import TemplateValues, Variant
from tuner.schedules.scripts import helpers, rules
from tuner.schedules.scripts.base import PIPELINE
from tuner.schedules.scripts.loops import TiledLoops
from tuner.schedules.scripts.matmul import MatmulScript
from tuner.schedules.scripts.rules import dividing_tile, divisors
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import bits
from tuner.values.lowering import Basis, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, Target

_TILING = ("intrinsic", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n")
_SUBGROUPS = ((2, 2), (2, 4), (4, 2), (1, 4), (4, 1), (1, 1))


class MatmulScriptOnIntrinsics(MatmulScript):
    title = "the matmul script on matrix instructions"
    template = "matmul_intrinsic"
    knobs = (*_TILING, *rules.GPU_KNOBS, "ldmatrix")

    def claims(self, config: Config) -> bool:
        return super().claims(config) and "intrinsic" in config

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        loops = TiledLoops(problem)
        intrinsic = gpu_rules.intrinsic_of(config, "intrinsic", _intrinsics(problem, target), target)
        tile = {role: dividing_tile(config, f"tile_{role}", loops[role].size) for role in "mnk"}
        along_m, along_n = config.numbers("subgroups_m", "subgroups_n")
        threads = along_m * along_n * target.subgroup_size
        rules.check_gpu_options(config, target, threads, loops["k"].size // tile["k"])
        ldmatrix = rules.check_ldmatrix(config, possible=_can_use_ldmatrix(problem, target))
        units = {
            "m": along_m * intrinsic.m,
            "n": along_n * (16 if ldmatrix else intrinsic.n),
            "k": intrinsic.k,
        }
        for role, unit in units.items():
            require(
                tile[role] % unit == 0,
                f"tile_{role} must be a multiple of {unit}, for these subgroups and intrinsic",
            )
        shared = [(operand, loops.tile_of(operand, **tile)) for operand in problem.inputs]
        rules.check_async_copy(config, threads, shared)
        rules.check_shared_tiles(config, target, shared)
        for (operand, shape), name in zip(shared, problem.op.symbols, strict=True):
            check_tile_copy(shape, operand.dtype, threads, name)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops = TiledLoops(problem)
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
                yield from _configs(problem, target, intrinsic.name, tile_m, tile_n, tile_k, along_m, along_n)

    def fallback_tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """One subgroup, with the smallest tiles."""
        for intrinsic in _intrinsics(problem, target):
            tiles = _smallest_tiles(intrinsic)
            if not any(TiledLoops(problem)[r].size % tile for r, tile in zip("mnk", tiles, strict=True)):
                yield from _configs(problem, target, intrinsic.name, *tiles, 1, 1)

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if not (offered := _intrinsics(problem, target)):
            return gpu_rules.without_intrinsics(problem, target)
        if any(self.fallback_tilings(problem, target)):
            return None
        shapes = gpu_rules.smallest_shapes(map(_smallest_tiles, offered))
        return f"on matrix instructions, a script needs MxNxK to be a multiple of {shapes}"

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        loops = TiledLoops(problem)
        along_m, along_n = config.number("subgroups_m"), config.number("subgroups_n")
        loads = helpers.matmul_loads(problem, config) if config.number("ldmatrix") else []
        counts = tuple(count or 1 for count in loops.sizes(m=along_m, n=along_n))
        basis = Basis(counts, tuple(range(len(counts))))
        return {
            **self.tiles(loops, config),
            "helpers": [load.symbol for load in loads],
            "threads": along_m * along_n * target.subgroup_size,
            "product": Tiling(intrinsic=config.text("intrinsic"), promote=(0, 1), subgroup_basis=basis),
            "loads": loads,
        }


SCHEDULES = (MatmulScriptOnIntrinsics(),)


def _configs(problem: Problem, target: Target, *values: KnobValue) -> Iterator[Config]:
    """`values` are those of `_TILING`."""
    tiling = Config(pipeline=PIPELINE, **dict(zip(_TILING, values, strict=True)))
    for variant in _variants(problem, target, TiledLoops(problem)["k"].size // tiling.number("tile_k")):
        yield Config(tiling.to_dict(), **variant)


def _variants(problem: Problem, target: Target, steps: int) -> Iterator[Variant]:
    asynchronous = target.has_knob("async_copy")
    for overlap in rules.overlaps(steps, asynchronous=asynchronous):
        if asynchronous:
            yield {"pad_bits": 128, **overlap, "ldmatrix": int(_can_use_ldmatrix(problem, target))}
        else:
            for pad_bits, unroll in product((64, 128), (1, 2)):
                yield {"pad_bits": pad_bits, **overlap, "unroll": unroll}


def _smallest_tiles(intrinsic: Intrinsic) -> tuple[int, int, int]:
    """`ldmatrix` reads 16 columns at once."""
    return intrinsic.m, max(intrinsic.n, 16), intrinsic.k


def _intrinsics(problem: Problem, target: Target) -> tuple[Intrinsic, ...]:
    return target.intrinsics_for(problem.dtype, problem.output.dtype)


def _can_use_ldmatrix(problem: Problem, target: Target) -> bool:
    return rules.can_use_ldmatrix(problem, target, problem.inputs) and TiledLoops(problem).precedes("m", "k")
