"""Cuts attention into items, each a tile of the queries of one sequence, and counts their steps."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from tuner.schedules.gpu_rules import LARGEST_GRID
from tuner.schedules.kernels.axes import Axes
from tuner.values.fusion import Band
from tuner.values.periods import has_period
from tuner.values.problem import Problem


@dataclass(frozen=True)
class Shortening:
    """A sequence has `tiles` in all. Those after its `full_tiles` have only these `rows`."""

    tiles: int
    full_tiles: int
    rows: int


@dataclass(frozen=True)
class Sequences:
    """A sequence is the queries that count their positions from zero.

    Unless a mask depends on the position, all queries of a key head are one sequence. Grouped heads then
    share their tiles, and decoding reads each key once.
    """

    problem: Problem

    @property
    def band(self) -> Band:
        return self.problem.fusion.band or Band()

    @property
    def is_sloped(self) -> bool:
        return self.band.lowest is not None or self.band.highest is not None

    @property
    def has_open_period(self) -> bool:
        """Whether their length is an argument of the kernel. It need not divide the rows."""
        return self.is_sloped and has_period(self.problem.fusion.formula)

    @cached_property
    def loops(self) -> list[int] | None:
        """Those that one sequence spans. None if the band gives its length."""
        rows = Axes(self.problem).loops("m")
        if not self.is_sloped:
            return rows
        return None if self.band.period or self.has_open_period else rows[-self.band.depth :]

    @cached_property
    def length(self) -> int:
        if self.loops is None:
            return self.band.period or min(self.problem.size("k2"), self.problem.size("m"))
        return prod(self.problem.loops[at].size for at in self.loops)

    @property
    def count(self) -> int:
        return self.problem.size("batch") * self.problem.size("m") // self.length

    @property
    def is_static(self) -> bool:
        return not (self.has_open_period or any(map(Axes(self.problem).is_dynamic, ("batch", "m"))))

    def shortening(self, tile_m: int, by: int, resident: int) -> Shortening | None:
        """Cuts a sequence into more tiles, some shorter `by` these rows, if that adds no round."""
        blocks, per_tile = -(-self.length // by), tile_m // by
        least = -(-blocks // per_tile)
        rounds = -(-least * self.count // resident)
        if self.is_sloped or not self.is_static or per_tile < 3 or rounds == 1:
            return None
        tiles = min(rounds * resident // self.count, blocks // (per_tile - 1))
        full_tiles = blocks - tiles * (per_tile - 1)
        if tiles < least or full_tiles * self.count > (rounds - 1) * resident:
            return None
        return Shortening(tiles, full_tiles, tile_m - by)

    def steps(self, tile_m: int, tile_k: int) -> np.ndarray:
        """Of each item of a sequence, at the sizes that are timed."""
        band, positions = self.band, np.arange(0, self.length, tile_m)
        keys = min(self.problem.size("k2"), band.limit or LARGEST_GRID)
        low = np.maximum(positions + (-self.length if band.lowest is None else band.lowest), 0)
        high = np.minimum(positions + (keys if band.highest is None else tile_m + band.highest), keys)
        return np.asarray(np.maximum(-(-high // tile_k) - low // tile_k, 1))


@dataclass(frozen=True)
class Work:
    """The counts are affine expressions, as `Axes` gives them.

    The items of `section` sequences take turns. `split` workgroups share the keys of an item. If `resident`
    is not 0, that many workgroups stay and take one item after another.
    """

    problem: Problem
    tile_m: int
    tile_k: int
    section: int = 1
    split: int = 1
    resident: int = 0
    shortening: Shortening | None = None

    def heights(self) -> np.ndarray:
        """Of the tiles of one sequence, at the sizes that are timed."""
        length = self._sequences.length
        rooms = np.full(-(-length // self.tile_m), self.tile_m)
        if short := self.shortening:
            rooms = np.where(np.arange(short.tiles) < short.full_tiles, self.tile_m, short.rows)
        return np.asarray(np.diff(np.minimum(rooms.cumsum(), length), prepend=0))

    @property
    def has_open_period(self) -> bool:
        return self._sequences.has_open_period

    @property
    def period(self) -> str:
        if self.has_open_period:
            return "period"
        loops = self._sequences.loops
        return str(self._sequences.length) if loops is None else self._axes.product(loops)

    @property
    def groups(self) -> str:
        """The sequences of one key head."""
        rows, loops = self._axes.loops("m"), self._sequences.loops
        if loops is None:
            division = "ceildiv" if self.has_open_period else "floordiv"
            return f"({self._axes.extent('m')} {division} {self.period})"
        return self._axes.product([at for at in rows if at not in loops])

    @property
    def tiles(self) -> str:
        if self.shortening:
            return str(self.shortening.tiles)
        period = self.period
        return (
            str(-(-int(period) // self.tile_m)) if period.isdigit() else f"({period} ceildiv {self.tile_m})"
        )

    @property
    def sequences(self) -> str:
        if self._sequences.is_static:
            return str(self._sequences.count)
        return f"{self._axes.extent('batch')} * {self.groups}"

    @property
    def items(self) -> str:
        return str(self.most_items) if self._sequences.is_static else f"({self.sequences} * {self.tiles})"

    @property
    def most_items(self) -> int:
        if not self._sequences.is_static:
            return LARGEST_GRID // self.split
        return self._sequences.count * int(self.tiles)

    @property
    def most_workgroups(self) -> int:
        return min(self.most_items * self.split, self.resident or LARGEST_GRID)

    @property
    def last_first(self) -> bool:
        band = self._sequences.band
        return band.highest is not None and band.lowest is None

    @property
    def whole_tiles(self) -> bool:
        if self.shortening or self.has_open_period:
            return False
        loops = self._sequences.loops
        return (
            int(self.period) % self.tile_m == 0 if loops is None else self._axes.divides(self.tile_m, loops)
        )

    @property
    def exact_roles(self) -> tuple[str, ...]:
        """Those in which no tile reaches past the end."""
        whole_steps = self._axes.divides(self.tile_k, self._axes.loops("k2"))
        return ("m",) * self.whole_tiles + ("k2",) * whole_steps

    @property
    def has_edges(self) -> bool:
        """Whether a step can hold keys that must be hidden."""
        return self.problem.fusion.band is not None or "k2" not in self.exact_roles or self.split > 1

    @cached_property
    def _axes(self) -> Axes:
        return Axes(self.problem)

    @cached_property
    def _sequences(self) -> Sequences:
        return Sequences(self.problem)
