"""Matrix products on the MFMA instructions of gfx942."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product as combinations
from math import ceil

from tuner.errors import IllegalConfigError
from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import gemm_mfma
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import TemplateValues
from tuner.schedules.kernels import mi300
from tuner.schedules.kernels.base import PIPELINE
from tuner.schedules.kernels.gemm import GemmKernel, check_run, frame_values
from tuner.schedules.kernels.gemm_mfma_plan import WAVES_PER_SIMD, MfmaPlan
from tuner.schedules.kernels.product import COLUMN, DEPTH, ROW, Product, product_of
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

# Of a line in LDS.
_LEAST_BYTES = 64
# The compiler has taken about this many more than were counted.
_SPARE_REGISTERS = 12
# Rows and columns, with the subgroups along M, N and K that may share them.
_TILES = {
    (256, 256): ((2, 4, 1), (4, 2, 1)),
    (256, 192): ((4, 2, 1),),
    (192, 256): ((2, 4, 1),),
    (256, 160): ((4, 2, 1),),
    (160, 256): ((2, 4, 1),),
    (128, 320): ((2, 4, 1), (4, 2, 1)),
    (256, 128): ((4, 2, 1), (2, 2, 1)),
    (128, 256): ((2, 4, 1), (2, 2, 1)),
    (64, 320): ((2, 4, 1), (1, 4, 1), (1, 5, 1)),
    (256, 80): ((8, 1, 1), (4, 1, 1)),
    (128, 160): ((4, 2, 1), (2, 2, 1), (4, 1, 1)),
    (128, 128): ((2, 4, 1), (2, 2, 1)),
    (256, 64): ((4, 1, 1),),
    (64, 256): ((1, 4, 1),),
    (128, 96): ((2, 2, 1),),
    (128, 80): ((4, 1, 1),),
    (64, 160): ((2, 2, 1),),
    (32, 320): ((1, 5, 1),),
    (128, 64): ((2, 2, 1),),
    (64, 128): ((2, 2, 1),),
    (64, 80): ((4, 1, 1),),
    (64, 64): ((2, 2, 1),),
    (128, 32): ((4, 1, 1),),
    (32, 128): ((1, 4, 1),),
    (64, 32): ((2, 1, 2),),
    (32, 64): ((1, 2, 2),),
    (128, 16): ((4, 1, 1),),
    (16, 128): ((1, 4, 1),),
    (32, 32): ((1, 1, 4),),
    (64, 16): ((4, 1, 1),),
    (16, 64): ((1, 4, 1),),
    (32, 16): ((1, 1, 4),),
    (16, 32): ((1, 1, 4),),
    (16, 16): ((1, 1, 4), (1, 1, 1)),
}
_LINE_BYTES = (64, 128, 256, 512, 1024)
# A step should move at least this much, if the depth allows.
_LEAST_STEP_BYTES = 12 << 10


class GemmOnMfma(GemmKernel):
    title = "the MFMA kernel"
    template = "gemm/mfma"
    backend = "hip"
    arch = mi300.ARCH
    dtypes = ("f16", "bf16", "f8E4M3FNUZ", "i8")
    knobs = (
        *("intrinsic", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n", "subgroups_k"),
        *("thread_n", "stages", "ping_pong", "waves_per_eu"),
    )

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        plan = _plan(problem, target, config)
        tile_m, tile_n, tile_k, along_m, along_n, parts, run = config.numbers(*self.knobs[1:8])
        gpu_rules.check_launch(config, target, plan.threads)
        check_run(problem, run)
        require(
            tile_m % (along_m * plan.side) == 0, f"tile_m must be a multiple of subgroups_m × {plan.side}"
        )
        unit = max(plan.side, run * plan.groups)
        require(tile_n % (along_n * unit) == 0, f"tile_n must be a multiple of subgroups_n × {unit}")
        unit = _LEAST_BYTES // byte_size(problem.dtype)
        require(tile_k % (parts * unit) == 0, f"tile_k must be a multiple of subgroups_k × {unit}")
        require(config.number("stages") <= 2, "stages must be 1 or 2")
        if config["ping_pong"]:
            waves = WAVES_PER_SIMD * target.simds_per_unit
            require(plan.subgroups == waves, f"ping_pong needs {waves} subgroups, two on each SIMD")
            require(config["stages"] == 1, "ping_pong needs stages=1")
            require(plan.rows > 1, f"ping_pong needs a tile_m of at least subgroups_m × {2 * plan.side}")
        gpu_rules.check_shared_memory(plan.shared_bytes, target)
        room = target.max_registers // ceil(plan.subgroups / target.simds_per_unit)
        require(
            plan.sums < room, f"the sums take {plan.sums:,} registers, and a thread has {room} for everything"
        )

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """Two waves share a SIMD's registers."""
        for config in _tilings(problem, target):
            plan = _plan(problem, target, config)
            if gemm_mfma.registers(plan) + _SPARE_REGISTERS <= target.max_registers / WAVES_PER_SIMD:
                yield config

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        """A typical config stands in for one that is not legal, and lends a partial one what it lacks."""
        tiles = Config(pipeline=PIPELINE, tile_m=64, tile_n=64, tile_k=64, thread_n=1)
        subgroups = {"subgroups_m": 2, "subgroups_n": 2, "subgroups_k": 1}
        intrinsic = next(iter(mi300.intrinsics(problem, target)), None)
        typical = self.with_defaults(
            Config(tiles, **subgroups, intrinsic=intrinsic.name if intrinsic else "")
        )
        usual = MfmaPlan(problem, target, typical, 16)

        def plan_of(config: Config) -> MfmaPlan:
            if self.claims(config):
                with suppress(IllegalConfigError):
                    return _plan(problem, target, self.validated(problem, target, Config(typical, **config)))
            return usual

        return gemm_mfma.demand([plan_of(config) for config in knobs.configs])

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        plan = _plan(problem, target, config)
        return {
            **frame_values(plan.grid, plan.results),
            "plan": plan,
            "threads": plan.threads,
            "intrinsic_shape": mi300.intrinsic_of(problem, target, config),
        }


SCHEDULES = (GemmOnMfma(),)


def _plan(problem: Problem, target: Target, config: Config) -> MfmaPlan:
    return MfmaPlan(problem, target, config, mi300.intrinsic_of(problem, target, config).m)


def _tilings(problem: Problem, target: Target) -> Iterator[Config]:
    product, width = product_of(problem), byte_size(problem.dtype)
    for ((tile_m, tile_n), layouts), intrinsic in combinations(
        _TILES.items(), mi300.intrinsics(problem, target)
    ):
        if _wastes(product, ROW, tile_m) or _wastes(product, COLUMN, tile_n):
            continue
        for along_m, along_n, parts in layouts:
            if tile_m % (along_m * intrinsic.m) or tile_n % (along_n * intrinsic.n):
                continue
            loops = [(1, 0), (2, 0), *[(1, 1)] * (along_m * along_n == 8)]
            lengths = _line_bytes(product, tile_m + tile_n, parts, target)
            for line_bytes, (stages, turns) in combinations(lengths, loops):
                yield Config(
                    pipeline=PIPELINE,
                    intrinsic=intrinsic.name,
                    tile_m=tile_m,
                    tile_n=tile_n,
                    tile_k=line_bytes // width,
                    subgroups_m=along_m,
                    subgroups_n=along_n,
                    subgroups_k=parts,
                    thread_n=_run(product, tile_n // along_n * intrinsic.n // target.subgroup_size),
                    stages=stages,
                    ping_pong=turns,
                    waves_per_eu=WAVES_PER_SIMD,
                )


def _wastes(product: Product, role: str, tile: int) -> bool:
    """A dynamic size rules out no tile, since it may be larger than the one that is timed."""
    return not product.is_dynamic(role) and tile >= max(2 * product.size(role), 32)


def _line_bytes(product: Product, lines: int, parts: int, target: Target) -> list[int]:
    """The two shortest steps that are worth a barrier, or else the longest that the depth fills."""
    depth = product.size(DEPTH) * byte_size(product.problem.dtype)
    fitting = [
        length
        for length in _LINE_BYTES
        if parts * _LEAST_BYTES <= length <= target.shared_bytes // lines
        and (length < 2 * depth or length == _LEAST_BYTES or product.is_dynamic(DEPTH))
    ]
    return [length for length in fitting if length * lines >= _LEAST_STEP_BYTES][:2] or fitting[-1:]


def _run(product: Product, columns: int) -> int:
    """As many of a lane's `columns` as fill one store."""
    return next(run for run in (16, 8, 4, 2, 1) if run <= product.longest_store and columns % run == 0)
