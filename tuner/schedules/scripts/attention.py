"""The flash attention script. A subgroup keeps whole rows of the result."""

from collections.abc import Iterator
from itertools import product

from tuner.knobs import KnobValue
from tuner.schedules import gpu_rules
from tuner.schedules.columns import KnobColumns
from tuner.schedules.configs.attention_mma import (
    AttentionOnIntrinsics,
    check_prefetch,
    fits_registers,
    too_wide,
)
from tuner.schedules.copies import can_copy
from tuner.schedules.demand import attention
from tuner.schedules.demand.records import GpuDemand
from tuner.schedules.interface import TemplateValues, Variant
from tuner.schedules.scripts import helpers, rules
from tuner.schedules.scripts.base import PIPELINE, Script
from tuner.schedules.scripts.loops import TiledLoops
from tuner.schedules.tiling import require
from tuner.values.config import Config
from tuner.values.lowering import Lowering
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target

_TILING = ("intrinsic", "intrinsic_pv", "tile_m", "tile_k", "subgroups_m")
# The rows that one subgroup can keep in registers.
_MOST_ROWS = 64
_MOST_KEYS = 256
_CONFIG = AttentionOnIntrinsics()


class AttentionScript(Script):
    title = "the attention script"
    template = "attention"
    ops = ("attention",)
    knobs = (*_TILING, *rules.GPU_KNOBS, "fast_exp2", "ldmatrix")

    def unsupported(self, problem: Problem, target: Target) -> str | None:
        loops = TiledLoops(problem)
        if problem.mask is not None:
            return "the attention script takes no mask"
        if not target.intrinsics_for(problem.dtype, "f32"):
            return f"the attention script needs matrix instructions for {problem.dtype}"
        if not loops.count("m") or any(loops.count(role) != 1 for role in ("n", "k1", "k2")):
            return (
                "the attention script needs queries, and one loop each for the keys, the head and the values"
            )
        if any(loops[role].dynamic or loops[role].size % 16 for role in ("m", "n", "k1", "k2")):
            return "the attention script needs static lengths and head sizes that are multiples of 16"
        return None

    def check(self, problem: Problem, target: Target, config: Config) -> None:
        loops = TiledLoops(problem)
        rules.dividing_tile(config, "tile_m", loops["m"].size)
        tile_k = rules.dividing_tile(config, "tile_k", loops["k2"].size)
        threads = _layouts(problem, target, config).threads
        check_prefetch(target, config)
        rules.check_gpu_options(config, target, threads, loops["k2"].size // tile_k)
        shared = _shared_tiles(problem, tile_k)
        rules.check_async_copy(config, threads, shared)
        rules.check_shared_tiles(config, target, shared)
        rules.check_ldmatrix(config, possible=_can_use_ldmatrix(problem, target))
        if config["fast_exp2"]:
            require(
                _has_plain_rows(problem), "fast_exp2 needs a result whose last two dimensions are its rows"
            )

    def tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        loops = TiledLoops(problem)
        queries, keys = loops["m"].size, loops["k2"].size
        for tiling in _CONFIG.tilings(problem, target):
            tile_m, tile_n, tile_k = tiling.numbers("tile_m", "tile_n", "tile_k")
            subgroups_m, subgroups_n = tiling.numbers("subgroups_m", "subgroups_n")
            whole_rows = tile_n == problem.size("n") and subgroups_n == 1 and tiling["promote"] == "kv"
            too_small = subgroups_m < min(2, queries // 64) or tile_k < min(32, keys & -keys)
            spills = tile_m > _MOST_ROWS * subgroups_m
            if whole_rows and not too_small and not spills:
                for variant in _variants(problem, target, keys // tile_k):
                    yield Config(pipeline=PIPELINE, **{knob: tiling[knob] for knob in _TILING}, **variant)

    def fallback_tilings(self, problem: Problem, target: Target) -> Iterator[Config]:
        keys = TiledLoops(problem)["k2"].size
        for tiling in _dividing_tilings(problem, target):
            if _fits(problem, target, tiling) and _can_copy(problem, target, tiling):
                for variant in _variants(problem, target, keys // tiling.number("tile_k")):
                    yield Config(tiling, **variant)

    def misfit(self, problem: Problem, target: Target) -> str | None:
        if not (dividing := list(_dividing_tilings(problem, target))):
            shapes = gpu_rules.smallest_shapes(
                own.shape for own in target.intrinsics_for(problem.dtype, "f32")
            )
            return f"a script does not pad, and no matrix instruction ({shapes}) divides these sizes"
        copied = [tiling for tiling in dividing if _can_copy(problem, target, tiling)]
        if not copied:
            *counts, last = sorted({tiling.number("subgroups_m") for tiling in dividing})
            subgroups = f"{', '.join(map(str, counts))} or {last} subgroups" if counts else "1 subgroup"
            heads = " and ".join(dict.fromkeys(f"{problem.size(role):,}" for role in ("k1", "n")))
            return (
                f"a script does not pad, so {TiledLoops(problem)['m'].size:,} queries allow only {subgroups}"
                f" in a workgroup, and their threads cannot copy K and V in equal parts at a head size of"
                f" {heads}"
            )
        return None if any(_fits(problem, target, tiling) for tiling in copied) else too_wide(problem)

    def demand(self, problem: Problem, target: Target, knobs: KnobColumns) -> GpuDemand:
        return attention.tiled(problem, target, knobs)

    def values(self, problem: Problem, target: Target, config: Config) -> TemplateValues:
        loops = TiledLoops(problem)
        layouts = _layouts(problem, target, config)
        exp2s = helpers.exp2s(problem, config) if config.number("fast_exp2") else []
        loads = helpers.attention_loads(problem, config) if config.number("ldmatrix") else []
        return {
            "helpers": [exp2.symbol for exp2 in exp2s] + [load.symbol for load in loads],
            "threads": layouts.threads,
            "workgroup": loops.workgroup(m=config.number("tile_m")),
            "reduction": loops.sizes(k2=config.number("tile_k")),
            "qk": layouts.qk,
            "pv": layouts.pv,
            "exp2s": exp2s,
            "loads": loads,
        }


SCHEDULES = (AttentionScript(),)


def _as_config(problem: Problem, config: Config) -> Config:
    return Config({knob: config[knob] for knob in _TILING}, tile_n=problem.size("n"), subgroups_n=1)


def _layouts(problem: Problem, target: Target, config: Config) -> Lowering:
    """The script lays its two matmuls out, and copies K and V, as the config with the same tiles does."""
    return _CONFIG.lower(problem, target, _CONFIG.with_defaults(_as_config(problem, config)))


def _shared_tiles(problem: Problem, tile_k: int) -> list[tuple[Operand, list[int]]]:
    loops, tile = TiledLoops(problem), {"k1": problem.size("k1"), "k2": tile_k, "n": problem.size("n")}
    return [(operand, loops.tile_of(operand, **tile)) for operand in problem.inputs[1:]]


def _dividing_tilings(problem: Problem, target: Target) -> Iterator[Config]:
    """All that need no padding, and give each subgroup the queries of one intrinsic."""
    loops, offered = TiledLoops(problem), target.intrinsics_for(problem.dtype, "f32")
    for qk, pv in product(offered, repeat=2):
        if (qk.m, qk.n) != (pv.m, pv.n) or loops["k1"].size % qk.k or loops["n"].size % pv.n:
            continue
        for tile_m, tile_k in product(
            rules.divisors(loops["m"].size, qk.m, 1, qk.m * target.max_threads // target.subgroup_size),
            rules.divisors(loops["k2"].size, max(qk.n, pv.k), 1, _MOST_KEYS),
        ):
            values: tuple[KnobValue, ...] = (qk.name, pv.name, tile_m, tile_k, tile_m // qk.m)
            yield Config(pipeline=PIPELINE, **dict(zip(_TILING, values, strict=True)))


def _can_copy(problem: Problem, target: Target, tiling: Config) -> bool:
    threads = tiling.number("subgroups_m") * target.subgroup_size
    tiles = _shared_tiles(problem, tiling.number("tile_k"))
    return all(can_copy(shape, operand.dtype, threads) for operand, shape in tiles)


def _fits(problem: Problem, target: Target, tiling: Config) -> bool:
    waves = -(-tiling.number("subgroups_m") // target.simds_per_unit)
    return fits_registers(problem, target, _as_config(problem, tiling), waves)


def _can_use_ldmatrix(problem: Problem, target: Target) -> bool:
    return rules.can_use_ldmatrix(problem, target, problem.inputs[1:])


def _has_plain_rows(problem: Problem) -> bool:
    return set(TiledLoops(problem).roles(problem.output)[-2:]) == {"m", "n"}


def _variants(problem: Problem, target: Target, steps: int) -> Iterator[Variant]:
    if not target.has_knob("async_copy"):
        for pad_bits, prefetch, unroll, waves in product((64, 128), (2, 0), (1, 2), (0, 2)):
            yield {"pad_bits": pad_bits, "prefetch": prefetch, "unroll": unroll, "waves_per_eu": waves}
        return
    native = {"fast_exp2": int(_has_plain_rows(problem)), "ldmatrix": int(_can_use_ldmatrix(problem, target))}
    overlaps = rules.overlaps(steps, asynchronous=True)
    for overlap, unroll in product(overlaps, (1, 2)):
        yield {"pad_bits": 128, **overlap, "unroll": unroll, **native}
