"""Contractions and convolutions on matrix instructions, through TileAndFuse or VectorDistribute."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.gemm_view import GemmView, gemm_view
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.copies import check_copy
from tuner.schedules.demand import contraction, guesses
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import Variant
from tuner.schedules.tiling import divides, ones, per_loop, require, spread_subgroups, tile_options
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, Target

_SUBGROUP_COUNTS = (1, 2, 3, 4, 5, 8)
_LARGEST_TILE = 512
_LONGEST_ROW_BYTES = 512
# Smaller tiles than give this many workgroups to each compute unit only reload their operands.
_MOST_WORKGROUPS_PER_UNIT = 40


class GemmOnIntrinsics(ConfigSchedule):
    title = "a config on matrix instructions"
    pipelines: tuple[str, ...] = ("TileAndFuse", "VectorDistribute")
    ops: tuple[str, ...] = ("contraction", "convolution")
    knobs = (
        *("intrinsic", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n"),
        *("prefetch", "waves_per_eu", "reorder", "pad_shared"),
    )

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        fused = config["pipeline"] == "TileAndFuse"
        view = gemm_view(problem, igemm=fused)
        require(
            not fused or view.can_pad,
            "TileAndFuse needs an implicit GEMM, and IREE has none for this convolution",
        )
        require(
            target.codegen.transposes_results or not view.has_transposed_result,
            f"on {target.traits.hardware}, IREE's matrix instructions are wrong if the result has N before M",
        )
        intrinsic = gpu_rules.intrinsic_of(config, "intrinsic", _intrinsics(problem, target), target)
        require(
            not (fused and intrinsic.virtual and (intrinsic.m > 16 or byte_size(intrinsic.dtype) == 1)),
            f"TileAndFuse cannot lay out {intrinsic.name}; VectorDistribute can",
        )
        m, n, k = view.tiles(config)
        subgroups_m, subgroups_n = config.numbers("subgroups_m", "subgroups_n")
        counts = {
            **spread_subgroups(m, subgroups_m, intrinsic.m, "m"),
            **spread_subgroups(n, subgroups_n, intrinsic.n, "n"),
        }
        require(
            k[view.k[-1]] % intrinsic.k == 0,
            f"tile_k must be a multiple of the intrinsic's K ({intrinsic.k})",
        )
        options = launch(problem, target, config, subgroups_m * subgroups_n * target.subgroup_size)
        gpu_rules.check_shared_memory(view.shared_bytes(config), target)
        loops, aligned = view.loops, divides(view.loops, {**m, **n, **k})
        levels = {"workgroup": per_loop(loops, ones(view.batch), m, n)}
        if not fused:
            require(aligned, "VectorDistribute needs tiles that divide their loops; TileAndFuse can pad")
            for operand, name in zip(problem.inputs, "AB", strict=True):
                check_copy(operand, {**m, **n, **k}, options["threads"], name)
            levels["reduction"] = per_loop(loops, k)
            basis = Basis(per_loop(loops, counts, rest=1), tuple(range(len(loops))))
            tiling = Tiling(levels, intrinsic.name, promote=(0, 1), subgroup_basis=basis)
            return Lowering("VectorDistribute", tiling, **options)

        # TileAndFuse counts the innermost loop of each role in intrinsics.
        units = {view.m[-1]: intrinsic.m, view.n[-1]: intrinsic.n, view.k[-1]: intrinsic.k}
        in_units = {index: tile // units.get(index, 1) for index, tile in {**m, **n, **k}.items()}
        levels["subgroup"] = per_loop(loops, {index: in_units[index] // counts[index] for index in counts})
        levels["reduction"] = per_loop(loops, {index: in_units[index] for index in k})
        if not aligned:
            levels["padding"] = per_loop(loops, m, n, k, rest=1)
        tiling = Tiling(
            levels, intrinsic.name, promote=(0, 1), convert_accumulator=target.codegen.converts_accumulator
        )
        return Lowering("TileAndFuse", tiling, igemm=view.igemm, **options)

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        for pipeline, intrinsic in product(self.pipelines, _intrinsics(problem, target)):
            fused = pipeline == "TileAndFuse"
            # IREE itself takes a convolution through VectorDistribute only if it has no implicit GEMM.
            if problem.op.has_implicit_gemm and fused != bool(problem.igemm):
                continue
            # VectorDistribute fails to compile the dequantisation of elements narrower than a byte.
            if not fused and min(problem.source_bits) < 8:
                continue
            view = gemm_view(problem, igemm=fused)
            longest = _LONGEST_ROW_BYTES // byte_size(problem.dtype)
            depths = tile_options(view.loops, view.k[-1:], intrinsic.k, longest, ragged=fused)
            for tile_m, tile_n in areas(view, target, intrinsic, ragged=fused):
                for subgroups_m, subgroups_n in subgroup_counts(tile_m, tile_n, intrinsic, target):
                    for tile_k in depths:
                        if view.igemm and _gathers_too_much(
                            problem, target, (tile_m, tile_n, tile_k), subgroups_m * subgroups_n
                        ):
                            continue
                        yield Config(
                            pipeline=pipeline,
                            intrinsic=intrinsic.name,
                            tile_m=tile_m,
                            tile_n=tile_n,
                            tile_k=tile_k,
                            subgroups_m=subgroups_m,
                            subgroups_n=subgroups_n,
                        )

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if not (offered := _intrinsics(problem, target)):
            return gpu_rules.without_intrinsics(problem, target)
        view = gemm_view(problem, igemm=True)
        if not (view.m and view.n):
            return "matrix instructions need both an M and an N loop"
        if any(self.tilings(problem, target)):
            return None
        if min(problem.source_bits) < 8 and "TileAndFuse" not in self.pipelines:
            return "VectorDistribute cannot compile inputs that are narrower than a byte"
        shapes = gpu_rules.smallest_shapes(own.shape for own in offered)
        return f"no tile of whole matrix instructions ({shapes}) suits these sizes"

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        """The usual options, then each other value alone. Those that change no kernel are left out."""
        usual: Variant = {"prefetch": 2, "reorder": 0, "pad_shared": 1}
        changes: list[Variant] = [{}]
        if tiling["pipeline"] == "VectorDistribute":
            changes.append({"reorder": 1})
        prefetches = target.codegen.prefetches_configs
        if prefetches:
            changes.append({"prefetch": 0})
        if target.has_knob("waves_per_eu"):
            usual["waves_per_eu"] = 0
            changes.append({"waves_per_eu": 2})
        if prefetches and tiling["pipeline"] == "TileAndFuse":
            changes += [{"prefetch": 3}, {"pad_shared": 0}]
        return [usual | change for change in changes]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return contraction.tiled(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if totals.intrinsic is None:
            return None
        return Config(
            pipeline=lowering.pipeline,
            intrinsic=totals.intrinsic.name,
            **totals.on_intrinsics(totals.intrinsic),
            **self.options_in(lowering, target, "waves_per_eu", "prefetch", "pad_shared", "reorder"),
        )

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        return guesses.product(problem, target, kernel)


SCHEDULES = (GemmOnIntrinsics(),)


def _intrinsics(problem: Problem, target: Target) -> tuple[Intrinsic, ...]:
    lhs, rhs = problem.inputs
    if lhs.dtype != rhs.dtype:
        return ()
    narrow_result = problem.output.dtype in ("f16", "bf16")
    return target.intrinsics_for(lhs.dtype, "f32" if narrow_result else problem.output.dtype)


def areas(view: GemmView, target: Target, intrinsic: Intrinsic, *, ragged: bool) -> list[tuple[int, int]]:
    heights = tile_options(view.loops, view.m, intrinsic.m, _LARGEST_TILE, ragged=ragged)
    widths = tile_options(view.loops, view.n, intrinsic.n, _LARGEST_TILE, ragged=ragged)
    pairs = list(product(heights, widths))
    outputs = view.problem.size("batch") * view.problem.size("m") * view.problem.size("n")
    smallest = min(outputs // (_MOST_WORKGROUPS_PER_UNIT * target.compute_units), 64 * 64)
    return [(m, n) for m, n in pairs if m * n >= smallest and max(m, n) <= 20 * min(m, n)] or pairs


def _gathers_too_much(problem: Problem, target: Target, tiles: tuple[int, int, int], subgroups: int) -> bool:
    """Whether a convolution's step overflows the registers. On an H200 one that spilled so was also wrong."""
    m, n, k = tiles
    words = (m + n) * k * byte_size(problem.dtype) // 4 + m * n
    return words > target.max_registers * subgroups * target.subgroup_size


def accumulators_fit(sums: int, subgroups: int, target: Target) -> bool:
    registers = target.registers_per_simd_lane // -(-subgroups // target.simds_per_unit)
    return sums // (subgroups * target.subgroup_size) <= 0.7 * min(registers, target.max_registers)


def subgroup_counts(
    tile_m: int, tile_n: int, intrinsic: Intrinsic, target: Target
) -> Iterator[tuple[int, int]]:
    """Keeps each subgroup's accumulators within its registers, and worth a subgroup."""
    for along_m, along_n in product(_SUBGROUP_COUNTS, repeat=2):
        if tile_m % (along_m * intrinsic.m) or tile_n % (along_n * intrinsic.n) or along_m * along_n > 16:
            continue
        rows, columns, count = tile_m // along_m, tile_n // along_n, along_m * along_n
        accumulators = rows * columns // target.subgroup_size
        if (
            accumulators_fit(tile_m * tile_n, count, target)
            and (count <= 4 or accumulators >= 16)
            and (count == 1 or max(rows, columns) <= 10 * min(rows, columns))
        ):
            yield along_m, along_n
