"""Turns an old entry's attributes into knobs, finds legal ones near them, and says what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from tuner.errors import IllegalConfigError, InputError
from tuner.spaces.gemm_view import gemm_view
from tuner.spaces.legal import legal_configs, lower, violation
from tuner.spaces.loops import divides, indices, per_loop, spread_subgroups
from tuner.spaces.recover import config_of, distance, nearest_legal
from tuner.specs.reading.settings import Settings
from tuner.values.config import Config
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target

_GPU_PIPELINES = ("TileAndFuse", "VectorDistribute", "PadAndVectorDistribute")
_TILES = ("tile_m", "tile_n", "tile_k")
_PLAIN = {"prefetch": 0, "waves_per_eu": 0, "reorder": 0, "pad_shared": 1}


@dataclass(frozen=True)
class OldKnobs:
    """`lowering` is the old entry's, in today's terms and with one size for each of `loops`."""

    config: Config
    lowering: Lowering
    loops: tuple[Loop, ...]


def old_knobs(settings: Settings, problem: Problem, target: Target) -> OldKnobs:
    """`problem` is the op as the old matcher states it. Raises InputError if no knobs describe the entry."""
    lowering = settings.lowering
    if target.is_gpu and lowering.pipeline not in _GPU_PIPELINES:
        raise InputError(
            f"its pipeline, {lowering.pipeline or 'unnamed'}, has no counterpart on {target.name}"
        )
    if not target.is_gpu and "distribution" not in lowering.tiling.levels:
        raise InputError(f"its config is not one for {target.name}")
    if problem.kind == "attention":
        loops = problem.loops
        if target.is_gpu and "partial_reduction" not in lowering.tiling.levels:
            lowering = _attention(settings, loops)
    else:
        fused = lowering.pipeline == "TileAndFuse"
        if fused and problem.kind == "convolution" and not problem.igemm:
            outer = tuple(loop for loop in problem.gemm_loops if loop.role != "k")
            problem = replace(problem, igemm=(*outer, Loop("k", problem.size("k"))))
        loops = gemm_view(problem, igemm=fused).loops
        lowering = _product(settings, loops) if target.is_gpu else lowering
    return OldKnobs(config_of(problem, target, lowering), lowering, loops)


def candidates(problem: Problem, target: Target, wanted: Config) -> Iterator[Config]:
    """Legal configs, from `wanted` outwards. Each after the first is for when the last did not compile."""
    padded = Config(wanted, pipeline="TileAndFuse")
    legal = next((config for config in (wanted, padded) if not violation(problem, target, config)), None)
    yield (first := legal or nearest_legal(problem, target, wanted))
    if first.number("prefetch") and not violation(problem, target, plain := Config(first, prefetch=0)):
        yield plain
    # Too large a tile is the usual reason why a legal config does not compile.
    size = prod(first.number(knob, 1) for knob in _TILES)
    for config in sorted(legal_configs(problem, target), key=lambda other: distance(wanted, other)):
        if (smaller := prod(config.number(knob, 1) for knob in _TILES)) < size:
            size = smaller
            yield config


def lowering_for(old: OldKnobs, problem: Problem, target: Target, config: Config) -> Lowering:
    """`config` lowered. If it has the old knobs, each loop keeps the share of a tile that it had."""
    new = lower(problem, target, config)
    new = replace(new, flush_denormals=new.flush_denormals or old.lowering.flush_denormals)
    if problem.kind == "attention" or config != old.config or not new.tiling.intrinsic:
        return new
    tiling = replace(new.tiling, col_major=old.lowering.tiling.col_major)
    loops = gemm_view(problem, igemm=new.igemm).loops
    if _outline(loops) == _outline(old.loops):
        tiling = _with_old_shares(tiling, old.lowering.tiling, loops, config, target)
    return replace(new, tiling=tiling)


def changes(old: OldKnobs, problem: Problem, config: Config, new: Lowering | None) -> list[str]:
    wanted = {**_PLAIN, **old.config}
    found = [
        f"{knob} {wanted.get(knob, 'none')} -> {value}"
        for knob, value in {**_PLAIN, **config}.items()
        if wanted.get(knob) != value
    ]
    if new is None:
        return found
    before = old.lowering
    if all(wanted.get(knob) == config.get(knob) for knob in ("tile_m", "tile_n")):
        found += _reshaped(old, problem, new)
    if before.threads and before.threads != new.threads:
        found.append(f"threads {before.threads} -> {new.threads}")
    if before.tiling.promote != new.tiling.promote:
        found.append(f"promoted operands {list(before.tiling.promote)} -> {list(new.tiling.promote)}")
    return found


def _reshaped(old: OldKnobs, problem: Problem, new: Lowering) -> list[str]:
    """A change of the workgroup's tile that the knobs do not show."""
    loops = problem.loops if problem.kind == "attention" else gemm_view(problem, igemm=new.igemm).loops
    before, after = (lowering.tiling.levels.get("workgroup", ()) for lowering in (old.lowering, new))
    folded = _outline(loops) != _outline(old.loops)
    if before == after or (folded and prod(filter(None, before)) == prod(filter(None, after))):
        return []
    beyond = any(tile > loop.size and not loop.dynamic for tile, loop in zip(before, old.loops, strict=False))
    return [f"workgroup tile {list(before)} -> {list(after)}{', to fit the op' if beyond else ''}"]


def _product(settings: Settings, loops: Sequence[Loop]) -> Lowering:
    lowering, tiling = settings.lowering, settings.lowering.tiling
    levels = {level: _fitted(sizes, loops) for level, sizes in tiling.levels.items()}
    depths = indices(loops, "k")
    if sizes := levels.pop("tile_sizes", ()):
        levels["workgroup"] = tuple(0 if loop in depths else size for loop, size in enumerate(sizes))
        levels["reduction"] = per_loop(loops, {loop: sizes[loop] for loop in depths})
    if "workgroup" not in levels:
        raise InputError("its config has no tile sizes")
    levels["workgroup"] = tuple(
        0 if loop.role == "k" else size or (1 if loop.dynamic else loop.size)
        for loop, size in zip(loops, levels["workgroup"], strict=True)
    )
    # Before there was a key for it, the pipeline promoted both operands.
    promote = tiling.promote or ((0, 1) if tiling.intrinsic else ())
    tiling = replace(tiling, levels=levels, promote=promote, subgroup_basis=_basis(settings, tiling, loops))
    return replace(lowering, pipeline=lowering.pipeline.removeprefix("PadAnd"), tiling=tiling)


def _attention(settings: Settings, loops: Sequence[Loop]) -> Lowering:
    """The order of the loops after M has changed, and few matchers state it, so no position is trusted."""
    lowering, tiling = settings.lowering, settings.lowering.tiling
    qk, pv = (part if part and part.intrinsic else tiling for part in (lowering.qk, lowering.pv))
    outer, (*_, width), (*_, keys) = indices(loops, "batch", "m"), indices(loops, "n"), indices(loops, "k2")
    workgroup = _fitted(tiling.levels.get("workgroup", ()), loops)
    key_tile = max(tiling.levels.get("reduction", ()), default=0)
    if not (any(workgroup) and key_tile and qk.intrinsic and pv.intrinsic):
        raise InputError("its config lacks the tiles or the intrinsics that attention needs")
    rest = max(size for loop, size in enumerate(workgroup) if loop not in outer)
    tiles = {loop: workgroup[loop] or loops[loop].size for loop in outer} | {width: rest or loops[width].size}
    levels = {"workgroup": per_loop(loops, tiles), "reduction": per_loop(loops, {keys: key_tile})}
    return replace(
        lowering,
        tiling=Tiling(levels, promote=tiling.promote),
        qk=qk,
        pv=replace(pv, subgroup_basis=_basis(settings, pv, loops)),
    )


def _basis(settings: Settings, tiling: Tiling, loops: Sequence[Loop]) -> Basis | None:
    if tiling.subgroup_basis or settings.counts is None:
        return tiling.subgroup_basis
    places = zip((indices(loops, role) for role in "mn"), settings.counts, strict=True)
    counts = {positions[-1]: count for positions, count in places if positions}
    return Basis(per_loop(loops, counts, rest=1), tuple(range(len(loops))))


def _fitted(sizes: tuple[int, ...], loops: Sequence[Loop]) -> tuple[int, ...]:
    """One size for each loop. An implicit GEMM has had several K loops where it now has one."""
    last = len(loops) - 1
    if len(sizes) > len(loops):
        return (*sizes[:last], prod(filter(None, sizes[last:])) if any(sizes[last:]) else 0)
    return sizes + (0,) * (len(loops) - len(sizes))


def _outline(loops: Sequence[Loop]) -> list[tuple[str, int | None]]:
    return [(loop.role, None if loop.dynamic else loop.size) for loop in loops]


def _with_old_shares(
    new: Tiling, old: Tiling, loops: Sequence[Loop], config: Config, target: Target
) -> Tiling:
    """`new` itself, unless the old shares of the same tiles obey the same rules."""
    intrinsic = next(offered for offered in target.intrinsics if offered.name == new.intrinsic)
    workgroup, subgroup = old.levels["workgroup"], old.levels.get("subgroup")
    tiles = {loop: workgroup[loop] for loop in indices(loops, "batch", "m", "n")}
    if workgroup == new.levels["workgroup"] or prod(tiles.values()) != config.number(
        "tile_m"
    ) * config.number("tile_n"):
        return new
    counts: dict[int, int] = {}
    units = {}
    try:
        for role, unit in (("m", intrinsic.m), ("n", intrinsic.n)):
            own = {loop: tiles[loop] for loop in indices(loops, role)}
            counts |= spread_subgroups(own, config.number(f"subgroups_{role}"), unit, role)
            units[max(own)] = unit
    except IllegalConfigError:
        return new
    levels = {**new.levels, "workgroup": workgroup}
    aligned = divides(loops, tiles)
    if new.subgroup_basis:
        basis = replace(new.subgroup_basis, counts=per_loop(loops, counts, rest=1))
        return replace(new, levels=levels, subgroup_basis=basis) if aligned else new
    each = {loop: (subgroup[loop] or 1) * units.get(loop, 1) for loop in counts} if subgroup else {}
    if not each or any(tiles[loop] % size for loop, size in each.items()):
        return new
    levels["subgroup"] = per_loop(loops, {loop: size // units.get(loop, 1) for loop, size in each.items()})
    if "padding" in levels or not aligned:
        depth = indices(loops, "k")[-1]
        levels["padding"] = per_loop(loops, tiles, {depth: config.number("tile_k")}, rest=1)
    return replace(new, levels=levels)
