"""Scaled products on the matrix instructions that apply the scales themselves."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.gemm_mma import areas, subgroup_counts
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.demand import contraction
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import Variant
from tuner.schedules.tiling import divides, ones, per_loop, require, spread_subgroups
from tuner.values.config import Config
from tuner.values.dtypes import bits, short_name
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Intrinsic, Target, intrinsic_named

_BLOCK = 32
# The bits over which IREE permutes a tile in shared memory, which is one pass over its banks for fp4.
_SWIZZLED_BITS = 1024


class ScaledOnIntrinsics(ConfigSchedule):
    """`tile_k` counts elements. Without `pad_shared`, rows in shared memory are swizzled, as IREE does."""

    title = "a config on scaled matrix instructions"
    pipelines = ("TileAndFuse",)
    ops = ("scaled",)
    knobs = (
        *("intrinsic", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n"),
        *("prefetch", "waves_per_eu", "pad_shared"),
    )

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        if not _intrinsics(target):
            return f"{target.name} has no matrix instruction that takes scales"
        if any(bits(operand.dtype) not in (4, 8) for operand in problem.inputs):
            return "a config for the scaled instructions needs inputs of 4 or 8 bits"
        depth = [loop for loop in problem.loops if loop.role == "k"]
        if len(depth) < 2 or depth[-1] != Loop("k", _BLOCK):
            return f"the scaled instructions need blocks of {_BLOCK} elements, along the last K loop"
        return None

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        view = gemm_view(problem, igemm=False)
        intrinsic = gpu_rules.intrinsic_of(config, "intrinsic", _intrinsics(target), target)
        (m, n, _), loops, blocks = view.tiles(config), view.loops, view.k[-2]
        tile_m, tile_n, tile_k, along_m, along_n = config.numbers(*self.knobs[1:6])
        counts = spread_subgroups(m, along_m, intrinsic.m, "m") | spread_subgroups(
            n, along_n, intrinsic.n, "n"
        )
        require(tile_k % intrinsic.k == 0, f"tile_k must be a multiple of the intrinsic's K ({intrinsic.k})")
        require(divides(loops, m | n | {blocks: tile_k // _BLOCK}), "the tiles must divide their loops")
        lhs, rhs = (bits(operand.dtype) for operand in problem.inputs)
        padding = 2 * gpu_rules.ROW_PADDING_BYTES * config.number("pad_shared")
        rows = (tile_m * lhs + tile_n * rhs) * tile_k // 8 + (tile_m + tile_n) * (tile_k // _BLOCK + padding)
        gpu_rules.check_shared_memory(rows, target)
        units = {view.m[-1]: intrinsic.m, view.n[-1]: intrinsic.n}
        each = {at: tile // units.get(at, 1) // counts[at] for at, tile in (m | n).items()}
        levels = {
            "workgroup": per_loop(loops, ones(view.batch), m, n),
            "subgroup": per_loop(loops, each),
            "reduction": per_loop(loops, ones(view.k), {blocks: tile_k // intrinsic.k}),
        }
        tiling = Tiling(
            levels,
            intrinsic.name,
            promote=(0, 1, 2, 3),
            scaled_types=tuple(operand.dtype for operand in (*problem.inputs, problem.output)),
            swizzles=()
            if config["pad_shared"]
            else ((_SWIZZLED_BITS // lhs, _BLOCK), (_SWIZZLED_BITS // rhs, _BLOCK)),
        )
        threads = along_m * along_n * target.subgroup_size
        return Lowering("TileAndFuse", tiling, **launch(problem, target, config, threads))

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        view = gemm_view(problem, igemm=False)
        for intrinsic, tile_k in product(_intrinsics(target), (128, 256, 512, 1024)):
            for tile_m, tile_n in areas(view, target, intrinsic, ragged=False):
                for along_m, along_n in subgroup_counts(tile_m, tile_n, intrinsic, target):
                    yield Config(
                        pipeline="TileAndFuse",
                        intrinsic=intrinsic.name,
                        tile_m=tile_m,
                        tile_n=tile_n,
                        tile_k=tile_k,
                        subgroups_m=along_m,
                        subgroups_n=along_n,
                    )

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        usual: Variant = {"prefetch": 2, "pad_shared": 0, "waves_per_eu": 0}
        return [usual, usual | {"pad_shared": 1}, usual | {"prefetch": 0}, usual | {"waves_per_eu": 2}]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return contraction.scaled(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if totals.intrinsic is None:
            return None
        return Config(
            pipeline=lowering.pipeline,
            intrinsic=totals.intrinsic.name,
            **totals.on_intrinsics(totals.intrinsic),
            **self.options_in(lowering, target, "prefetch", "pad_shared", "waves_per_eu"),
        )


SCHEDULES = (ScaledOnIntrinsics(),)


def _intrinsics(target: Target) -> list[Intrinsic]:
    """A chip's deepest f8 instructions are the scaled ones, used without scales."""
    deep = (own for own in target.intrinsics if short_name(own.dtype) == "f8" and own.m * own.k >= 2048)
    named = (intrinsic_named(f"MFMA_SCALE_F32_{own.m}x{own.n}x{own.k}_B32") for own in deep)
    return [intrinsic for intrinsic in named if intrinsic]
