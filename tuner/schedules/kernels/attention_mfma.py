"""Flash attention on the MFMA instructions of gfx942."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import inf

from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.demand import attention_mfma
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import TemplateValues, Variant
from tuner.schedules.kernels import mi300
from tuner.schedules.kernels.attention import (
    AttentionKernel,
    check_maximum,
    frame_values,
    has_transposed_values,
)
from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.base import PIPELINE
from tuner.schedules.kernels.tiles import CHUNK, Fragments, SharedTile
from tuner.schedules.kernels.work import Sequences, Work
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

_MOST_ROWS = 64


@dataclass(frozen=True)
class Copy:
    """The way of K or V to its `tile`, which lies at `start` in a stage. Each thread moves some `pieces`.

    `roles` are those of a line in global memory and of its elements. If the copy `transposes`, a piece is a
    block of 32 bytes, and otherwise one chunk.
    """

    tile: SharedTile
    start: int
    roles: tuple[str, str]
    threads: int
    transposes: bool = False

    @property
    def words(self) -> int:
        return 8 if self.transposes else 4

    @property
    def pieces(self) -> int:
        tile = self.tile
        return (
            tile.lines * tile.line_bytes // 32 if self.transposes else tile.lines * tile.panels * tile.chunks
        )

    @property
    def passes(self) -> int:
        return -(-self.pieces // self.threads)

    @property
    def type(self) -> str:
        return f"vector<{self.passes}x{self.words}xi32>"


class AttentionOnMfma(AttentionKernel):
    title = "the MFMA kernel"
    template = "attention/mfma"
    backend = "hip"
    arch = mi300.ARCH
    dtypes = ("f16", "bf16", "f8E4M3FNUZ")
    knobs = (
        *("intrinsic", "tile_m", "tile_k", "subgroups_m", "subgroups_k"),
        *("stages", "swizzle", "lazy_rescale", "waves_per_eu"),
    )

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        side = mi300.intrinsic_of(problem, target, config).m
        tile_m, tile_k, along_m, along_k = config.numbers("tile_m", "tile_k", "subgroups_m", "subgroups_k")
        gpu_rules.check_launch(config, target, along_m * along_k * target.subgroup_size)
        require(tile_m % (along_m * side) == 0, f"tile_m must be a multiple of subgroups_m × {side}")
        require(tile_m <= _MOST_ROWS * along_m, f"tile_m must be at most subgroups_m × {_MOST_ROWS}")
        unit = _key_unit(problem)
        require(tile_k % (along_k * unit) == 0, f"tile_k must be a multiple of subgroups_k × {unit}")
        require(config.number("stages") <= 2, "stages must be 1 or 2")
        require(
            byte_size(problem.dtype) > 1 or not config["lazy_rescale"],
            "lazy_rescale needs 16-bit types, since it lets the weights grow",
        )
        check_maximum(problem, config)
        gpu_rules.check_shared_memory(_shared_bytes(problem, target, config), target)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        """Two waves share a SIMD's registers, unless no tiling fits in half of them."""
        needs = [(config, _registers(problem, config)) for config in _tilings(problem, target)]
        waves = 2 if any(needed <= target.max_registers / 2 for _, needed in needs) else 1
        for config, needed in needs:
            if needed <= target.max_registers / waves:
                yield Config(config, waves_per_eu=waves)

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        may_lag = byte_size(problem.dtype) > 1 and not problem.fusion.partial
        return [{"lazy_rescale": lazy} for lazy in ((1, 0) if may_lag else (0,))]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return attention_mfma.demand(problem, target, knobs)

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        """As many sequences take turns as there are dies, so that each die caches the keys of its own."""
        intrinsic, lane = mi300.intrinsic_of(problem, target, config), _fragments(problem, target, config)
        tile_m, tile_k, parts = config.numbers("tile_m", "tile_k", "subgroups_k")
        copies = _copies(problem, target, config)
        return {
            **frame_values(problem, Work(problem, tile_m, tile_k, mi300.DIES), lane, parts),
            "threads": copies["key"].threads,
            "weights": f"vector<{lane.rows * lane.scores * 4 // lane.run}xi32>",
            "team_rows": lane.subgroup_rows,
            "intrinsic_shape": intrinsic,
            "head_chunks": -(-problem.size("k1") // (lane.run * lane.sharers)),
            "column_tiles": -(-problem.size("n") // intrinsic.m),
            "copies": copies,
            "stage_bytes": sum(copy.tile.bytes for copy in copies.values()),
            "shared_bytes": _shared_bytes(problem, target, config),
        }


SCHEDULES = (AttentionOnMfma(),)


def _tilings(problem: Problem, target: Target) -> Iterator[Config]:
    """A dynamic size rules out no tile, since it may be larger than the one that is timed."""
    axes, length, unit = Axes(problem), Sequences(problem).length, _key_unit(problem)
    most_rows = inf if axes.is_dynamic("m") else max(2 * length, 32)
    most_keys = inf if axes.is_dynamic("k2") else 2 * max(problem.size("k2"), unit)
    exact = next(s for s in (128, 64, 32, 16) if problem.size("k1") * byte_size(problem.dtype) % s == 0)
    for intrinsic, (along_m, along_k), blocks, runs, stages, swizzle in product(
        mi300.intrinsics(problem, target),
        ((4, 1), (8, 1), (2, 1), (1, 1), (1, 2), (1, 4), (2, 2)),
        (1, 2),
        (1, 2, 3, 4),
        (2, 1),
        dict.fromkeys((128, max(exact, 32))),
    ):
        tile_m, tile_k = intrinsic.m * blocks * along_m, unit * runs * along_k
        is_for_few_rows = along_k > 1 or along_m < 4
        if tile_m < most_rows and tile_k < most_keys and (length <= 2 * tile_m or not is_for_few_rows):
            yield Config(
                pipeline=PIPELINE,
                intrinsic=intrinsic.name,
                tile_m=tile_m,
                tile_k=tile_k,
                subgroups_m=along_m,
                subgroups_k=along_k,
                stages=stages,
                swizzle=swizzle,
            )


def _registers(problem: Problem, config: Config) -> float:
    tile_m, tile_k, along_m, along_k = config.numbers("tile_m", "tile_k", "subgroups_m", "subgroups_k")
    return float(attention_mfma.registers(problem, tile_m / along_m, tile_k, along_k, along_m * along_k))


def _key_unit(problem: Problem) -> int:
    """A subgroup's keys are whole runs for each of up to four lanes."""
    return 4 * CHUNK // byte_size(problem.dtype)


def _fragments(problem: Problem, target: Target, config: Config) -> Fragments:
    side = mi300.intrinsic_of(problem, target, config).m
    sharers = target.subgroup_size // side
    return Fragments(
        rows=config.number("tile_m") // config.number("subgroups_m") // side,
        row_stride=side,
        scores=config.number("tile_k") // config.number("subgroups_k") // sharers,
        run=CHUNK // byte_size(problem.dtype),
        results=problem.size("n") // sharers,
        shuffles=(32,) if side == 32 else (16, 32),
    )


def _copies(problem: Problem, target: Target, config: Config) -> dict[str, Copy]:
    tile_k, swizzle, along_m, along_k = config.numbers("tile_k", "swizzle", "subgroups_m", "subgroups_k")
    width, threads = byte_size(problem.dtype), along_m * along_k * target.subgroup_size
    keys = SharedTile(tile_k, problem.size("k1") * width, swizzle)
    values = SharedTile(problem.size("n"), tile_k * width, 64 if tile_k * width % 128 else 128)
    by_column = has_transposed_values(problem)
    return {
        "key": Copy(keys, 0, ("k2", "k1"), threads),
        "value": Copy(values, keys.bytes, ("n", "k2") if by_column else ("k2", "n"), threads, not by_column),
    }


def _shared_bytes(problem: Problem, target: Target, config: Config) -> int:
    """The parts' sums pass through the memory of the tiles."""
    copies, lane = _copies(problem, target, config), _fragments(problem, target, config)
    merged = (config.number("subgroups_k") > 1) * lane.rows * (lane.results + 2) * copies["key"].threads * 4
    return max(config.number("stages") * sum(copy.tile.bytes for copy in copies.values()), merged)
