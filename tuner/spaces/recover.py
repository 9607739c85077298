"""Finds knobs: those behind a lowering, the nearest legal ones, and those that a user left open."""

from collections.abc import Sequence
from math import log2, prod

from tuner.errors import IllegalConfigError
from tuner.files.strict_yaml import suggestion
from tuner.spaces.gemm_view import gemm_view
from tuner.spaces.legal import legal_configs, violation
from tuner.spaces.loops import indices
from tuner.values.config import Config, KnobValue
from tuner.values.lowering import Basis, Lowering
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target, intrinsic_named

_WEIGHTS = {"pipeline": 3.0, "intrinsic": 2.0, "intrinsic_pv": 2.0}
_OPTIONS = ("prefetch", "waves_per_eu", "reorder", "pad_shared", "promote")


def config_of(problem: Problem, target: Target, lowering: Lowering) -> Config:
    """The inverse of `lower`. The result need not be legal. A tile beyond its loop is cut down to it."""
    tiling, inner = lowering.tiling, lowering.pv or lowering.tiling
    fused = lowering.pipeline == "TileAndFuse"
    loops = problem.loops if problem.kind == "attention" else gemm_view(problem, igemm=fused).loops
    depth = "k2" if problem.kind == "attention" else "k"

    def total(level: str, role: str) -> int:
        return _total(loops, tiling.levels.get(level, ()), role, clamp="padding" not in tiling.levels)

    if not target.is_gpu:
        return Config(
            pipeline="Cpu",
            **{f"tile_{role}": total("distribution", role) for role in "mn"},
            **{f"vector_{role}": total("vector_common_parallel", role) for role in "mn"},
            vector_k=total("vector_reduction", depth),
        )
    knobs: dict[str, KnobValue] = {f"tile_{role}": total("workgroup", role) for role in "mn"}
    options: dict[str, KnobValue] = {"waves_per_eu": lowering.waves_per_eu} if target.backend == "hip" else {}
    if "partial_reduction" in tiling.levels:
        if problem.kind == "attention":
            del knobs["tile_m"]
        knobs["tile_k"] = prod(size or 1 for size in tiling.levels["partial_reduction"])
        knobs["subgroups_k"] = prod(inner.subgroup_basis.counts) if inner.subgroup_basis else 1
        knobs["thread_k"] = max(inner.levels.get("thread", ()), default=1) or 1
        return Config({"pipeline": "Reduction", **knobs, **(options if lowering.waves_per_eu else {})})

    options |= {"prefetch": lowering.prefetch, "pad_shared": int(lowering.pad_shared_memory)}
    knobs["tile_k"] = _total(loops, tiling.levels.get("reduction", ()), depth, clamp=False)
    intrinsic = intrinsic_named(inner.intrinsic)
    if intrinsic is None:
        threads = {f"thread_{role}": total("thread", role) for role in "mn"}
        return Config({"pipeline": "Threads", **knobs, **threads, **options})
    for role, unit in (("m", intrinsic.m), ("n", intrinsic.n)):
        each = _total(loops, tiling.levels.get("subgroup", ()), role, clamp=False) * unit
        count = int(knobs[f"tile_{role}"]) // each if fused else _count(loops, inner.subgroup_basis, role)
        knobs[f"subgroups_{role}"] = max(count, 1)
    if fused:
        knobs["tile_k"] = int(knobs["tile_k"]) * intrinsic.k
    names: dict[str, KnobValue] = {"intrinsic": (lowering.qk or tiling).intrinsic}
    if problem.kind == "attention":
        names["intrinsic_pv"] = intrinsic.name
        knobs["promote"] = "qkv" if 0 in tiling.promote else "kv"
    if problem.kind != "attention" or lowering.transpose_workgroups:
        options["reorder"] = int(lowering.transpose_workgroups)
    return Config({"pipeline": lowering.pipeline, **names, **knobs, **options})


def nearest_legal(problem: Problem, target: Target, config: Config) -> Config:
    """`config` itself if it is legal. Raises EmptySpaceError if nothing is."""
    if violation(problem, target, config) is None:
        return config
    nearest = min(legal_configs(problem, target), key=lambda other: distance(config, other))
    kept = Config(
        {**nearest, **{knob: config[knob] for knob in _OPTIONS if knob in config and knob in nearest}}
    )
    return nearest if violation(problem, target, kept) else kept


def completions(
    problem: Problem, target: Target, given: Config, ranked: Sequence[Config], count: int
) -> list[Config]:
    """Up to `count` ways to fill in the knobs that `given` lacks, from the `ranked` configs nearest to it."""
    known = {knob for config in ranked for knob in config} | set(_OPTIONS)
    for knob in given:
        if knob not in known:
            raise IllegalConfigError(f"unknown knob {knob!r}; {suggestion(knob, known)}")
    found: dict[Config, None] = {}
    rule = None
    for other in sorted(ranked, key=lambda other: distance(given, other)):
        config = Config({**other, **given})
        broken = violation(problem, target, config)
        rule = rule or broken
        if broken is None:
            found[config] = None
            if len(found) == count:
                break
    if not found:
        raise IllegalConfigError(f"{given} is illegal: {rule}")
    return list(found)


def distance(wanted: Config, other: Config) -> float:
    """Doublings for sizes, and a fixed step for any other difference. Only the knobs of `wanted` count."""
    total = 0.0
    for knob, value in wanted.items():
        found = other.get(knob)
        if found == value:
            continue
        if knob in _OPTIONS:
            total += 0.1
        elif isinstance(value, int) and isinstance(found, int) and min(value, found) > 0:
            total += abs(log2(value / found))
        else:
            total += _WEIGHTS.get(knob, 4.0)
    return total


def _total(loops: Sequence[Loop], sizes: Sequence[int], role: str, *, clamp: bool) -> int:
    tiles = [(loops[index], sizes[index] or 1) for index in indices(loops, role) if index < len(sizes)]
    return prod(min(tile, loop.size) if clamp and not loop.dynamic else tile for loop, tile in tiles)


def _count(loops: Sequence[Loop], basis: Basis | None, role: str) -> int:
    return _total(loops, basis.counts, role, clamp=False) if basis else 1
