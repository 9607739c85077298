"""Finds legal configs near an old entry's knobs, and says what they change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod

from tuner.errors import IllegalConfigError
from tuner.knobs import DEFAULTS
from tuner.schedules.configs.base import ConfigSchedule
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.nearest import distance, nearest_legal
from tuner.schedules.registry import schedule_of
from tuner.schedules.space import legal_configs, violation
from tuner.schedules.tiling import divides, indices, per_loop, spread_subgroups
from tuner.specs.porting.families import rules_for
from tuner.specs.porting.knobs import OldKnobs
from tuner.values.config import Config
from tuner.values.lowering import Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target

_TILES = ("tile_m", "tile_n", "tile_k")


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


def lowering_for(old: OldKnobs, problem: Problem, target: Target, config: Config) -> Lowering | None:
    """`config` lowered, unless it is a script. With the old knobs, each loop keeps its share of a tile."""
    schedule = schedule_of(problem, target, config)
    if not isinstance(schedule, ConfigSchedule):
        return None
    new = schedule.lower(problem, target, schedule.validated(problem, target, config))
    new = replace(new, flush_denormals=new.flush_denormals or old.lowering.flush_denormals)
    # Only our own entries are staged, and they have the shares that their knobs give.
    if problem.op.staged:
        return new
    if not rules_for(problem.op).keeps_loop_order or config != old.config or not new.tiling.intrinsic:
        return new
    tiling = replace(new.tiling, col_major=old.lowering.tiling.col_major)
    loops = gemm_view(problem, igemm=new.igemm).loops
    if _outline(loops) == _outline(old.loops):
        tiling = _with_old_shares(tiling, old.lowering.tiling, loops, config, target)
    return replace(new, tiling=tiling)


def changes(old: OldKnobs, problem: Problem, config: Config, new: Lowering | None) -> list[str]:
    wanted = {**DEFAULTS, **old.config}
    found = [
        f"{knob} changes from {wanted.get(knob, 'none')} to {value}"
        for knob, value in {**DEFAULTS, **config}.items()
        if wanted.get(knob) != value
    ]
    if new is None:
        return found
    before = old.lowering
    if all(wanted.get(knob) == config.get(knob) for knob in ("tile_m", "tile_n")):
        found += _reshaped(old, problem, new)
    if before.threads and before.threads != new.threads:
        found.append(f"the number of threads changes from {before.threads:,} to {new.threads:,}")
    if before.tiling.promote != new.tiling.promote:
        was, now = (list(lowering.tiling.promote) for lowering in (before, new))
        found.append(f"the operands promoted to shared memory change from {was} to {now}")
    return found


def _reshaped(old: OldKnobs, problem: Problem, new: Lowering) -> list[str]:
    """A change of the workgroup's tile that the knobs do not show."""
    loops = gemm_view(problem, igemm=new.igemm).loops
    before, after = (lowering.tiling.levels.get("workgroup", ()) for lowering in (old.lowering, new))
    folded = _outline(loops) != _outline(old.loops)
    if before == after or (folded and prod(filter(None, before)) == prod(filter(None, after))):
        return []
    beyond = any(tile > loop.size and not loop.dynamic for tile, loop in zip(before, old.loops, strict=False))
    cause = ", to fit the op" if beyond else ""
    return [f"the workgroup tile changes from {list(before)} to {list(after)}{cause}"]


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
