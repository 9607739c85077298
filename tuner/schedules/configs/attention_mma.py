"""Attention on matrix instructions. `tile_k` counts keys; the head size is never tiled."""

from collections.abc import Iterator
from itertools import product

from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.base import ConfigSchedule, launch
from tuner.schedules.configs.recovery import Totals
from tuner.schedules.copies import check_copy
from tuner.schedules.demand import attention, guesses
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import Variant
from tuner.schedules.tiling import (
    divides,
    indices,
    ones,
    per_loop,
    require,
    spread_subgroups,
    spread_tile,
    tile_options,
)
from tuner.values.config import Config
from tuner.values.dtypes import bits, byte_size
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, Target, intrinsic_named

_PROMOTIONS = {"kv": (1, 2), "qkv": (0, 1, 2)}
# Up to this size, a head always leaves room in the registers for the smallest tile.
_USUAL_HEAD = 256


class AttentionOnIntrinsics(ConfigSchedule):
    title = "VectorDistribute"
    pipelines = ("VectorDistribute",)
    ops = ("attention",)
    knobs = (
        *("intrinsic", "intrinsic_pv", "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n"),
        *("promote", "prefetch", "waves_per_eu", "reorder", "pad_shared", "flush_denormals"),
    )

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        if problem.size("m") == 1 and not any(loop.dynamic for loop in problem.loops if loop.role == "m"):
            return "one query cannot fill a matrix instruction; pipeline=Reduction serves it"
        return None

    def lower(self, problem: Problem, target: Target, config: Config) -> Lowering:
        loops = problem.loops
        qk = gpu_rules.intrinsic_of(config, "intrinsic", _intrinsics(problem, target), target)
        pv = gpu_rules.intrinsic_of(config, "intrinsic_pv", _intrinsics(problem, target), target)
        require((qk.m, qk.n) == (pv.m, pv.n), "intrinsic and intrinsic_pv must have the same M and N")
        tile_m, tile_n, tile_k, subgroups_m, subgroups_n = config.numbers(
            "tile_m", "tile_n", "tile_k", "subgroups_m", "subgroups_n"
        )
        m = spread_tile(loops, indices(loops, "m"), tile_m, "tile_m")
        n = spread_tile(loops, indices(loops, "n"), tile_n, "tile_n")
        keys = spread_tile(loops, indices(loops, "k2"), tile_k, "tile_k")
        counts = {
            **spread_subgroups(m, subgroups_m, qk.m, "m"),
            **spread_subgroups(n, subgroups_n, pv.n, "n"),
        }
        head = indices(loops, "k1")
        require(
            head and divides(loops, {head[-1]: qk.k}),
            f"the head size must be a multiple of the intrinsic's K ({qk.k})",
        )
        require(divides(loops, n), "tile_n must divide the width of the values")
        step = max(qk.n, pv.k)
        require(
            keys and keys[max(keys)] % step == 0, f"tile_k must be a multiple of {step}, for both intrinsics"
        )
        require(
            tile_m != tile_k or divides(loops, m) or divides(loops, keys),
            "IREE cannot distribute equal tile_m and tile_k if neither divides its loop",
        )
        require(
            problem.fusion.band is None or divides(loops, keys),
            "with a mask that the dispatch computes, tile_k must divide the keys",
        )
        dynamic_keys = any(loops[index].dynamic for index in keys)
        # Decoding's few queries, padded to one intrinsic. With static keys the reduction pipeline serves.
        padded = [at for at, tile in m.items() if not loops[at].dynamic and loops[at].size < tile == qk.m]
        padded = padded if dynamic_keys and len(m) == 1 else []
        require(
            not dynamic_keys or padded or divides(loops, m),
            "with a dynamic number of keys, tile_m must divide the queries, or IREE cannot distribute them",
        )
        promote = _PROMOTIONS[config.text("promote")]
        options = launch(problem, target, config, subgroups_m * subgroups_n * target.subgroup_size)
        tiles = {**m, **n, **keys, **{index: loops[index].size for index in head}}
        for index, tile in tiles.items():
            require(
                tile <= loops[index].size or loops[index].dynamic or index in padded,
                "a tile must not be longer than its loop",
            )
        for position in promote:
            check_copy(problem.inputs[position], tiles, options["threads"], problem.op.symbols[position])
        check_prefetch(target, config)
        chained = _chains(pv, target)
        gpu_rules.check_shared_memory(_shared_bytes(problem, target, config, chained=chained), target)

        def matmul(intrinsic: Intrinsic, without: str, operands: tuple[int, ...]) -> Tiling:
            own = tuple(index for index, loop in enumerate(loops) if loop.role != without)
            basis = Basis(per_loop(loops, counts, rest=1), own)
            return Tiling({}, intrinsic.name, col_major=chained, promote=operands, subgroup_basis=basis)

        levels = {
            "workgroup": per_loop(loops, ones(indices(loops, "batch")), m, n),
            "reduction": per_loop(loops, keys),
        }
        return Lowering(
            "VectorDistribute",
            Tiling(levels, promote=promote),
            qk=matmul(qk, "n", promote[:-1]),
            pv=matmul(pv, "k1", (1,)),
            **options,
        )

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops, offered = problem.loops, _intrinsics(problem, target)
        if problem.size("m") == 1:
            return
        second = [intrinsic for intrinsic in offered if _chains(intrinsic, target)] or offered
        for qk, pv in product(offered, second):
            if (qk.m, qk.n) != (pv.m, pv.n) or problem.size("k1") % qk.k:
                continue
            heights = _heights(problem, qk)
            # A narrower tile of the values repeats the whole of QK and the softmax.
            widths = tile_options(loops, indices(loops, "n"), pv.n, 512)[-4:]
            widths = [width for width in widths if width >= min(widths[-1], 128) / 2]
            depths = tile_options(loops, indices(loops, "k2"), max(qk.n, pv.k), 256, ragged=True)
            for tile_m, tile_n, tile_k, subgroups_m, subgroups_n, promote in product(
                heights, widths, depths, (1, 2, 3, 4, 5, 6, 8, 10, 16), (1, 2, 4), _PROMOTIONS
            ):
                if tile_m % (subgroups_m * qk.m) or (subgroups_n > 1 and tile_n // subgroups_n < 64):
                    continue
                tiling = Config(
                    pipeline="VectorDistribute",
                    intrinsic=qk.name,
                    intrinsic_pv=pv.name,
                    tile_m=tile_m,
                    tile_n=tile_n,
                    tile_k=tile_k,
                    subgroups_m=subgroups_m,
                    subgroups_n=subgroups_n,
                    promote=promote,
                )
                if fits_registers(
                    problem, target, tiling, -(-subgroups_m * subgroups_n // target.simds_per_unit)
                ):
                    yield tiling

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if not (offered := _intrinsics(problem, target)):
            return gpu_rules.without_intrinsics(problem, target)
        rows, columns, depth = (min(getattr(own, side) for own in offered) for side in "mnk")
        for role, what, unit in (("k1", "Q and K", depth), ("n", "V", columns)):
            if problem.size(role) % unit:
                return f"matrix instructions need the head size of {what} to be a multiple of {unit}"
        innermost = {loop.role: loop for loop in problem.loops}
        dynamic = {role for role, loop in innermost.items() if loop.dynamic}
        if {"m", "k2"} <= dynamic:
            return "IREE cannot use matrix instructions if both the queries and the keys are dynamic"
        if "k2" not in dynamic and problem.size("k2") < columns:
            return f"matrix instructions need at least {columns} keys"
        if not dynamic & {"m", "k2"} and problem.size("m") < rows:
            return f"matrix instructions need at least {rows} queries"
        if max(problem.size("k1"), problem.size("n")) > _USUAL_HEAD and not any(
            self.tilings(problem, target)
        ):
            return too_wide(problem)
        return None

    def variants(self, problem: Problem, target: Target, tiling: Config) -> list[Variant]:
        stages = (0, 2) if target.codegen.prefetches_configs else (2,)
        stages = stages if can_prefetch(target, tiling) else (0,)
        if not target.has_knob("waves_per_eu"):
            return [{"prefetch": prefetch, "pad_shared": 1} for prefetch in stages]
        return [
            {"prefetch": prefetch, "waves_per_eu": waves, "pad_shared": 1}
            for prefetch, waves in product(stages, (0, 2, 4))
            if not waves or fits_registers(problem, target, tiling, waves)
        ]

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return attention.tiled(problem, target, knobs)

    def recover(self, problem: Problem, target: Target, lowering: Lowering) -> Config | None:
        totals = Totals(problem, lowering)
        if totals.intrinsic is None:
            return None
        return Config(
            pipeline=lowering.pipeline,
            intrinsic=(lowering.qk or lowering.tiling).intrinsic,
            intrinsic_pv=totals.intrinsic.name,
            **totals.on_intrinsics(totals.intrinsic),
            promote="qkv" if 0 in lowering.tiling.promote else "kv",
            **self.options_in(lowering, target, "waves_per_eu", "prefetch", "pad_shared"),
        )

    def guess(self, problem: Problem, target: Target, kernel: KernelStats) -> Config | None:
        return guesses.attention(problem, target, kernel)


SCHEDULES = (AttentionOnIntrinsics(),)


def can_prefetch(target: Target, config: Config) -> bool:
    """If the scores pass through shared memory, IREE prefetches the first keys with no barrier after them."""
    pv = intrinsic_named(config.text("intrinsic_pv"))
    alone = config.number("subgroups_m") * config.number("subgroups_n", 1) == 1
    return alone or not target.codegen.stages_scores or (pv is not None and _chains(pv, target))


def check_prefetch(target: Target, config: Config) -> None:
    require(
        not config.number("prefetch") or can_prefetch(target, config),
        "with this intrinsic_pv, prefetch must be 0, or IREE leaves a race between the subgroups",
    )


def fits_registers(problem: Problem, target: Target, tiling: Config, waves: int) -> bool:
    """Counts the queries, the scores and the sums. Beyond that a kernel spills, and takes long to compile."""
    rows = tiling.number("tile_m") // tiling.number("subgroups_m")
    sums = tiling.number("tile_n") // tiling.number("subgroups_n")
    queries = problem.size("k1") * byte_size(problem.dtype) // 4
    live = rows * (sums + tiling.number("tile_k") + queries) // target.subgroup_size
    return live <= min(target.max_registers, target.registers_per_simd_lane // waves)


def too_wide(problem: Problem) -> str:
    head = max(problem.size("k1"), problem.size("n"))
    return f"on matrix instructions, a head size of {head:,} does not fit the registers"


def _heights(problem: Problem, qk: Intrinsic) -> list[int]:
    """A head size such as 80 or 96 is copied evenly only by 5 or 3 subgroups, even with a masked tail."""
    head, rows = problem.size("k1"), indices(problem.loops, "m")
    heights = set(tile_options(problem.loops, rows, qk.m, 512, ragged=True))
    for factor in (3, 5):
        if head % factor == 0:
            heights |= {factor * qk.m << shift for shift in range(3)}
    return sorted(heights)


def _intrinsics(problem: Problem, target: Target) -> tuple[Intrinsic, ...]:
    same_types = len({operand.dtype for operand in problem.inputs}) == 1
    return target.intrinsics_for(problem.dtype, "f32") if same_types else ()


def _chains(pv: Intrinsic, target: Target) -> bool:
    """Whether, with both intrinsics transposed, the scores are already where PV wants them in each lane."""
    if pv.name.startswith("WMMAR4"):
        return True
    if "MFMA" not in pv.name:
        return False
    return bits(pv.dtype) == 8 if pv.virtual else pv.n * pv.k == 4 * target.subgroup_size


def _shared_bytes(problem: Problem, target: Target, config: Config, *, chained: bool) -> int:
    """IREE lets tiles that are never live together share memory."""
    loops, (query, key, value) = problem.loops, problem.inputs
    head = (indices(loops, "k1")[-1], problem.size("k1"))
    keys = (indices(loops, "k2")[-1], config.number("tile_k"))
    rows, width = (-1, config.number("tile_m")), (-1, config.number("tile_n"))
    size, along = gpu_rules.shared_tile_bytes, gpu_rules.contiguous_loop
    in_loop = size(key, along(key), (keys, head), config) + size(value, along(value), (keys, width), config)
    if not chained and target.codegen.stages_scores:
        in_loop += size(value, keys[0], (keys, rows), config)
    if config["promote"] == "qkv":
        return in_loop + size(query, along(query), (head, rows), config)
    return in_loop
