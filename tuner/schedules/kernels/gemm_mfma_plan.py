"""Where the MFMA kernel of a matrix product keeps its tiles, and how its subgroups share them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tuner.schedules.kernels.gemm import LaneStores
from tuner.schedules.kernels.gemm_mfma_copies import WORD, Transfer, copy_of
from tuner.schedules.kernels.grid import Grid
from tuner.schedules.kernels.mi300 import DIES, LANES
from tuner.schedules.kernels.product import product_of
from tuner.schedules.kernels.swizzles import xor_masks
from tuner.schedules.kernels.tiles import CHUNK
from tuner.values.config import Config
from tuner.values.dtypes import byte_size
from tuner.values.problem import Problem
from tuner.values.target import Target

WAVES_PER_SIMD = 2
# A lane's sums of one MFMA are groups of this many neighbours.
_QUAD = 4
# The lanes that LDS serves together in a read of 16 bytes differ by the XORs of these.
_READING_LANES = (1, 2, 20)


@dataclass(frozen=True)
class TileReads:
    """How a subgroup reads its `blocks` of one tile, each of `side` lines.

    The lines are shuffled among the lanes and the blocks, so that a lane's sums are runs of `quads` quads.
    """

    copy: Transfer
    side: int
    blocks: int
    quads: int = 1

    @cached_property
    def swizzle_masks(self) -> Mapping[int, int]:
        """By how many lines each mask of the swizzle comes and goes."""
        chunks = self.copy.tile.chunks
        steps = tuple(self._line(lane % self.side) * chunks + lane // self.side for lane in _READING_LANES)
        return {
            (1 << bit) // chunks: mask for bit, mask in xor_masks(steps, self.copy.pieces.store_steps).items()
        }

    @property
    def period(self) -> int:
        """The layout repeats after this many lines."""
        return 2 * max(self.swizzle_masks)

    def _line(self, lane: int) -> int:
        groups = LANES // self.side
        quad, group = divmod(lane // _QUAD, groups)
        return ((quad // self.quads * groups + group) * self.quads + quad % self.quads) * _QUAD + lane % _QUAD


@dataclass(frozen=True)
class MfmaPlan:
    """A subgroup has `rows` by `columns` blocks of the result, each of `side` by `side`.

    It takes its share of a step in `slices`, for each of which a lane reads one chunk of a line.
    """

    problem: Problem
    target: Target
    config: Config
    side: int

    @cached_property
    def grid(self) -> Grid:
        tiles = self.config.numbers("tile_m", "tile_n", "tile_k")
        by_registers = WAVES_PER_SIMD * self.target.simds_per_unit // self.subgroups
        per_unit = max(min(self.target.shared_bytes_per_unit // self.shared_bytes, by_registers), 1)
        at_once = per_unit * self.target.compute_units // DIES
        return Grid(product_of(self.problem), tiles[0], tiles[1], tiles[2], at_once, DIES)

    @cached_property
    def subgroups(self) -> int:
        return self.config.number("subgroups_m") * self.config.number("subgroups_n") * self.parts

    @property
    def threads(self) -> int:
        return self.subgroups * LANES

    @property
    def parts(self) -> int:
        return self.config.number("subgroups_k")

    @property
    def groups(self) -> int:
        """The lanes that share a line."""
        return LANES // self.side

    @property
    def rows(self) -> int:
        return self.config.number("tile_m") // self.config.number("subgroups_m") // self.side

    @property
    def columns(self) -> int:
        return self.config.number("tile_n") // self.config.number("subgroups_n") // self.side

    @property
    def slices(self) -> int:
        line_bytes = self.config.number("tile_k") * byte_size(self.problem.dtype)
        return line_bytes // (CHUNK * self.groups * self.parts)

    @property
    def burst(self) -> int:
        """The slices that are read at once. In turns, that is half of a step."""
        if not self.config["ping_pong"]:
            return 1
        return self.slices // 2 if self.slices % 2 == 0 else self.slices

    @property
    def block_sums(self) -> int:
        """Of one lane."""
        return self.side // self.groups

    @property
    def sums(self) -> int:
        return self.rows * self.columns * self.block_sums

    @property
    def neighbours(self) -> int:
        """How many of a lane's columns lie side by side."""
        return max(self.config.number("thread_n"), _QUAD)

    @cached_property
    def results(self) -> LaneStores:
        """Only the first part stores. The columns of the others lie past the end of the tile."""
        run, near = self.config.number("thread_n"), self.neighbours
        column = f"run * {run} floordiv {near} * {near * self.groups} + run * {run} mod {near}"
        runs = self.columns * self.block_sums // run
        return LaneStores(self.rows, runs, run, f"row * {self.side}", column, self.parts > 1)

    @cached_property
    def copies(self) -> tuple[Transfer, Transfer]:
        tile_m, tile_n, tile_k = self.config.numbers("tile_m", "tile_n", "tile_k")
        product = product_of(self.problem)
        left = copy_of(product, product.factors[0], tile_m, tile_k, self.threads, 0)
        return left, copy_of(product, product.factors[1], tile_n, tile_k, self.threads, left.tile.bytes)

    @cached_property
    def reads(self) -> dict[str, TileReads]:
        left, right = self.copies
        return {
            "left": TileReads(left, self.side, self.rows),
            "right": TileReads(right, self.side, self.columns, self.neighbours // _QUAD),
        }

    @property
    def stage_bytes(self) -> int:
        tile_m, tile_n, tile_k = self.config.numbers("tile_m", "tile_n", "tile_k")
        return (tile_m + tile_n) * tile_k * byte_size(self.problem.dtype)

    @property
    def shared_bytes(self) -> int:
        """The parts' sums pass through the memory of the tiles."""
        merged = (self.parts - 1) * self.config.number("tile_m") * self.config.number("tile_n") * WORD
        return max(self.config.number("stages") * self.stage_bytes, merged)
