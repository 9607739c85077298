"""Where the `wgmma` kernel of a matrix product keeps its tiles, and how its threads share them."""

from dataclasses import dataclass
from functools import cached_property
from math import gcd

from tuner.schedules.kernels import hopper
from tuner.schedules.kernels.gemm import LaneStores
from tuner.schedules.kernels.grid import Grid
from tuner.schedules.kernels.hopper import WARPGROUP_ROWS, WARPGROUP_THREADS
from tuner.schedules.kernels.product import DEPTH, ROW, Factor, product_of
from tuner.schedules.kernels.tiles import ALIGNMENT, SharedTile
from tuner.schedules.kernels.windows import RowWindow, window_of
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

_WIDTH = 2
_SWIZZLE = 128
PANEL_DEPTH = _SWIZZLE // _WIDTH
_LANES = 32
_WARPS = WARPGROUP_THREADS // _LANES
_THREAD = f"thread mod {WARPGROUP_THREADS}"
# For addresses, counters and the consumers' own values.
_OTHER_REGISTERS = 32
_COPYING_REGISTERS = 40
# For the elements that a gathering thread has in flight, beside those that have arrived.
_GATHERING_REGISTERS = 16


@dataclass(frozen=True)
class Sweep:
    """A thread starts at `first`, an affine expression of `thread`, and moves by `step` to the `end`."""

    first: str
    step: int
    end: int

    @property
    def passes(self) -> int:
        return -(-self.end // self.step)


def has_transposed_tile(factor: Factor, window: RowWindow | None) -> bool:
    """Whether a line of the tile holds one place along the depth. `wgmma` can read it either way."""
    return factor.along != DEPTH and (factor.run > 1 or window is not None)


@dataclass(frozen=True)
class FactorCopy:
    """The way of a factor to its tile, which lies at `start` in a stage and holds these `lines` of it.

    A thread moves pieces with `cp.async`. If the factor has no runs, they pass through its registers: it
    picks them from a `window`, or else gathers their elements. If it `shares_depth`, the lanes of a warp work
    out their common offsets along the depth together.
    """

    factor: Factor
    lines: int
    tile_k: int
    start: int
    window: RowWindow | None = None
    shares_depth: bool = False

    @property
    def through_registers(self) -> bool:
        return self.factor.run == 1

    @property
    def gathers(self) -> bool:
        return self.through_registers and not self.window

    @property
    def is_transposed(self) -> bool:
        return has_transposed_tile(self.factor, self.window)

    @property
    def piece(self) -> int:
        return self.window.run if self.window else 8 if self.gathers else self.factor.run

    @property
    def alignment(self) -> int:
        """What the loads need, in elements."""
        return self.window.alignment if self.window else self.factor.run

    @property
    def registers(self) -> int:
        """For the pieces of one step."""
        if self.window:
            return self.window.registers * self.sweeps[0].passes * self.sweeps[1].passes
        return self.gathers * self.lines * self.tile_k * _WIDTH // 4 // WARPGROUP_THREADS

    @property
    def tile(self) -> SharedTile:
        lines, length = (self.tile_k, self.lines) if self.is_transposed else (self.lines, self.tile_k)
        return SharedTile(lines, length * _WIDTH, _SWIZZLE)

    @cached_property
    def sweeps(self) -> tuple[Sweep, Sweep]:
        """Over the factor's lines and along its depth. Neighbouring lanes read neighbouring memory."""
        if self.gathers and self.factor.along != DEPTH:
            return (
                Sweep(f"thread mod {_LANES}", _LANES, self.lines),
                Sweep(f"{_THREAD} floordiv {_LANES} * 8", _WARPS * 8, self.tile_k),
            )
        pieces = PANEL_DEPTH // self.piece
        across = f"{_THREAD} floordiv {pieces}", WARPGROUP_THREADS // pieces
        along = f"thread mod {pieces} * {self.piece}", PANEL_DEPTH
        if self.window:
            # A step starts and ends wherever it may among a window's taps.
            (first, step), taps = across, self.window.taps
            reach = self.tile_k + taps - gcd(self.tile_k, taps)
            return Sweep(*along, self.lines), Sweep(f"{first} * {taps}", step * taps, reach)
        lines, depth = (along, across) if self.is_transposed else (across, along)
        return Sweep(*lines, self.lines), Sweep(*depth, self.tile_k)


@dataclass(frozen=True)
class WgmmaPlan:
    """A team computes one item. Each of its warpgroups has some `blocks` of 64 rows."""

    problem: Problem
    target: Target
    config: Config

    @cached_property
    def grid(self) -> Grid:
        tile_m, tile_n, tile_k, occupancy, split = self.config.numbers(
            "tile_m", "tile_n", "tile_k", "occupancy", "split_k"
        )
        room, product = occupancy * self.target.compute_units, product_of(self.problem)
        return Grid(product, tile_m, tile_n, tile_k, room // split, split=split, resident=room * (split == 1))

    @property
    def teams(self) -> int:
        return 1 + self.config.number("ping_pong")

    @property
    def team_warpgroups(self) -> int:
        return self.config.number("subgroups_m") * _LANES // WARPGROUP_THREADS

    @property
    def warpgroups(self) -> int:
        return self.teams * self.team_warpgroups

    @property
    def blocks(self) -> int:
        return self.grid.tile_m // WARPGROUP_ROWS // self.team_warpgroups

    @property
    def runs(self) -> int:
        """In one of a lane's rows."""
        return self.grid.tile_n // 4 // self.config.number("thread_n")

    @cached_property
    def results(self) -> LaneStores:
        """The parts of a split take the runs in turns."""
        run, split = self.config.numbers("thread_n", "split_k")
        own = f"(run * {split} + part)" if split > 1 else "run"
        column = f"{own} * {4 * run}" if run > 1 else f"{own} floordiv 2 * 8 + {own} mod 2"
        row = f"row floordiv 2 * {WARPGROUP_ROWS} + row mod 2 * 8"
        runs, overshoots = -(-self.runs // split), self.runs % split > 0
        # A bias lies along N, which is that of the second input.
        by_columns = self.grid.product.factors[1].name == "second"
        return LaneStores(2 * self.blocks, runs, run, row, column, overshoots, by_columns, self.teams > 1)

    @cached_property
    def copies(self) -> tuple[FactorCopy, FactorCopy]:
        """A tile has no more rows than the product. `wgmma` reads on, for results that nobody stores."""
        grid, (left, right) = self.grid, self.grid.product.factors
        first = self._copy(left, grid.tile_m, 0)
        if not (first.is_transposed or grid.product.is_dynamic(ROW)):
            first = self._copy(left, min(grid.tile_m, -(-grid.product.size(ROW) // 8) * 8), 0)
        return first, self._copy(right, grid.tile_n, first.tile.bytes)

    def _copy(self, factor: Factor, lines: int, start: int) -> FactorCopy:
        product, tile_k = self.grid.product, self.grid.tile_k
        if window := window_of(product, factor):
            return FactorCopy(factor, lines, tile_k, start, window)
        axes = zip(factor.stored.shape, product.coordinates(factor.stored, depth="k"), strict=True)
        is_static = all(size is not None for size, coordinate in axes if coordinate != "0")
        # A warp has its share of the depth, and needs a lane for each place in it.
        by_lanes = factor.run == 1 and factor.along != DEPTH and tile_k // _WARPS <= _LANES
        shares_depth = by_lanes and is_static and not product.is_even(tile_k, DEPTH)
        return FactorCopy(factor, lines, tile_k, start, shares_depth=shares_depth)

    @property
    def stage_bytes(self) -> int:
        return sum(copy.tile.bytes for copy in self.copies)

    @property
    def barriers(self) -> int:
        """Where they start. The sums of a split pass through the memory of the tiles."""
        lane, split = self.results, self.grid.split
        threads = self.warpgroups * WARPGROUP_THREADS
        merged = (split > 1) * threads * lane.rows * lane.runs * lane.run * split * 4
        return max(self.config.number("stages") * self.stage_bytes + self._overrun, merged)

    @property
    def shared_bytes(self) -> int:
        return self.barriers + self.config.number("stages") * hopper.BARRIER_BYTES + ALIGNMENT

    @property
    def shared_room(self) -> int:
        """For the stages."""
        return hopper.shared_budget(self.config.number("occupancy")) - self._overrun - 2 * ALIGNMENT

    @property
    def computing_registers(self) -> int:
        return self.blocks * self.grid.tile_n // 2 + _OTHER_REGISTERS

    @property
    def copying_registers(self) -> int:
        """Lines that are unevenly spaced need an address each, and padded ones their coordinates."""
        needed = _COPYING_REGISTERS + _GATHERING_REGISTERS * any(copy.gathers for copy in self.copies)
        for copy in self.copies:
            role = copy.factor.role
            needed += copy.registers
            per_line = 2 * (not self.grid.product.is_even(self.grid.tile(role), role))
            needed += (per_line + len(copy.factor.padded_axes)) * copy.sweeps[0].passes
        return needed

    @property
    def copying_share(self) -> int:
        """A warpgroup that holds pieces takes all that the others can spare, to have more loads in flight."""
        if not any(copy.through_registers for copy in self.copies):
            return self.copying_registers
        at_launch, producers = self._budget(0).at_launch, self.config.number("producers")
        spared = at_launch * (self.warpgroups + producers) - self.warpgroups * (self.computing_registers + 8)
        return max(self.copying_registers, spared // producers // 8 * 8)

    @property
    def registers(self) -> hopper.Registers:
        return self._budget(self.copying_share)

    def _budget(self, copying: int) -> hopper.Registers:
        occupancy, producers = self.config.numbers("occupancy", "producers")
        return hopper.register_budget(self.warpgroups, occupancy, copying, producers)

    @property
    def _overrun(self) -> int:
        """How far `wgmma` reads past the last stage."""
        left, right = self.copies
        return max((self.grid.tile_m - left.lines) * _SWIZZLE - right.tile.bytes, 0)
