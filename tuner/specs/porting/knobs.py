"""Turns an old entry's attributes into today's knobs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod

from tuner.errors import InputError
from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.space import config_of
from tuner.schedules.tiling import indices, per_loop
from tuner.specs.porting.families import rules_for
from tuner.specs.reading.annotations import Annotations
from tuner.values.config import Config
from tuner.values.lowering import Basis, Lowering, Tiling
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target

_GPU_PIPELINES = ("TileAndFuse", "VectorDistribute", "PadAndVectorDistribute")


@dataclass(frozen=True)
class OldKnobs:
    """`lowering` is the old entry's, in today's terms and with one size for each of `loops`."""

    config: Config
    lowering: Lowering
    loops: tuple[Loop, ...]


def old_knobs(annotations: Annotations, problem: Problem, target: Target) -> OldKnobs:
    """`problem` is the op as the old matcher states it. Raises InputError if no knobs describe the entry."""
    lowering = annotations.lowering
    if problem.op.staged and (own := config_of(problem, target, lowering)):
        return OldKnobs(own, lowering, problem.loops)
    if target.is_gpu and lowering.pipeline not in _GPU_PIPELINES:
        raise InputError(
            f"its pipeline, {lowering.pipeline or 'unnamed'}, has no counterpart on {target.name}"
        )
    if not target.is_gpu and "distribution" not in lowering.tiling.levels:
        raise InputError(f"its config is for another kind of target than {target.name}")
    if not rules_for(problem.op).keeps_loop_order:
        loops = problem.loops
        if target.is_gpu and "partial_reduction" not in lowering.tiling.levels:
            lowering = _attention(annotations, loops)
    else:
        fused = lowering.pipeline == "TileAndFuse"
        if fused and problem.op.has_implicit_gemm and not problem.igemm:
            outer = tuple(loop for loop in problem.gemm_loops if loop.role != "k")
            problem = replace(problem, igemm=(*outer, Loop("k", problem.size("k"))))
        loops = gemm_view(problem, igemm=fused).loops
        lowering = _product(annotations, loops) if target.is_gpu else lowering
    config = config_of(problem, target, lowering)
    if config is None:
        raise InputError(f"its config cannot be expressed with the tuner's knobs for {problem.op.title}")
    return OldKnobs(config, lowering, loops)


def _product(annotations: Annotations, loops: Sequence[Loop]) -> Lowering:
    lowering, tiling = annotations.lowering, annotations.lowering.tiling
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
    tiling = replace(
        tiling, levels=levels, promote=promote, subgroup_basis=_basis(annotations, tiling, loops)
    )
    return replace(lowering, pipeline=lowering.pipeline.removeprefix("PadAnd"), tiling=tiling)


def _attention(annotations: Annotations, loops: Sequence[Loop]) -> Lowering:
    """The order of the loops after M has changed, and few matchers state it, so no position is trusted."""
    lowering, tiling = annotations.lowering, annotations.lowering.tiling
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
        pv=replace(pv, subgroup_basis=_basis(annotations, pv, loops)),
    )


def _basis(annotations: Annotations, tiling: Tiling, loops: Sequence[Loop]) -> Basis | None:
    if tiling.subgroup_basis or annotations.counts is None:
        return tiling.subgroup_basis
    places = zip((indices(loops, role) for role in "mn"), annotations.counts, strict=True)
    counts = {positions[-1]: count for positions, count in places if positions}
    return Basis(per_loop(loops, counts, rest=1), tuple(range(len(loops))))


def _fitted(sizes: tuple[int, ...], loops: Sequence[Loop]) -> tuple[int, ...]:
    """One size for each loop. An implicit GEMM has had several K loops where it now has one."""
    last = len(loops) - 1
    if len(sizes) > len(loops):
        return (*sizes[:last], prod(filter(None, sizes[last:])) if any(sizes[last:]) else 0)
    return sizes + (0,) * (len(loops) - len(sizes))
