"""Reads sizes back from a lowering, as the knobs count them: over all the loops of a role."""

from collections.abc import Sequence
from math import prod

from tuner.schedules.configs.gemm_view import gemm_view
from tuner.schedules.interface import Variant
from tuner.schedules.tiling import indices
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, intrinsic_named


class Totals:
    def __init__(self, problem: Problem, lowering: Lowering) -> None:
        self._fused = lowering.pipeline == "TileAndFuse"
        self._loops = gemm_view(problem, igemm=self._fused).loops
        self._depth_role = problem.op.depth_role
        self._levels = lowering.tiling.levels
        self._last_product = lowering.pv or lowering.tiling

    @property
    def shares_reduction(self) -> bool:
        return "partial_reduction" in self._levels

    @property
    def intrinsic(self) -> Intrinsic | None:
        """That of the op's last product, unless the lanes share the reduction."""
        return None if self.shares_reduction else intrinsic_named(self._last_product.intrinsic)

    def of(self, level: str, role: str) -> int:
        """A tile beyond its loop is cut down to it, unless the loop is padded."""
        return self._total(self._levels.get(level, ()), role, clamp="padding" not in self._levels)

    def pair(self, knob: str, level: str) -> Variant:
        return {f"{knob}_{role}": self.of(level, role) for role in "mn"}

    def depth(self) -> int:
        return self._total(self._levels.get("reduction", ()), self._depth_role)

    def on_intrinsics(self, intrinsic: Intrinsic) -> Variant:
        """The tiles and the subgroups. TileAndFuse counts a subgroup's tile and the depth in intrinsics."""
        knobs = {
            **self.pair("tile", "workgroup"),
            "tile_k": self.depth() * (intrinsic.k if self._fused else 1),
        }
        basis = self._last_product.subgroup_basis
        for role, unit in (("m", intrinsic.m), ("n", intrinsic.n)):
            if self._fused:
                count = self.of("workgroup", role) // (
                    self._total(self._levels.get("subgroup", ()), role) * unit
                )
            else:
                count = self._total(basis.counts, role) if basis else 1
            knobs[f"subgroups_{role}"] = max(count, 1)
        return knobs

    def along_reduction(self) -> Variant:
        product = self._last_product
        return {
            "tile_k": prod(size or 1 for size in self._levels["partial_reduction"]),
            "subgroups_k": prod(product.subgroup_basis.counts) if product.subgroup_basis else 1,
            "thread_k": max(product.levels.get("thread", ()), default=1) or 1,
        }

    def _total(self, sizes: Sequence[int], role: str, *, clamp: bool = False) -> int:
        loops = self._loops
        tiles = [(loops[index], sizes[index] or 1) for index in indices(loops, role) if index < len(sizes)]
        return prod(min(tile, loop.size) if clamp and not loop.dynamic else tile for loop, tile in tiles)
