"""Cuts a product into items, each one tile of its result, and orders them for the caches."""

from dataclasses import dataclass
from math import prod, sqrt

from tuner.schedules.gpu_rules import LARGEST_GRID
from tuner.schedules.kernels.product import BATCH, COLUMN, DEPTH, ROW, Product

# IREE truncates an assumed bound when it narrows the value to 32 bits, so those bits must all be set.
_LARGEST_COUNT = (1 << 40) - 1


@dataclass(frozen=True)
class Grid:
    """`at_once` items share an L2 cache. The card deals workgroups to its `dies` in turn.

    `split` workgroups share the depth of an item. If `resident` is not 0, that many workgroups stay and take
    one item after another. What is text is an affine expression.
    """

    product: Product
    tile_m: int
    tile_n: int
    tile_k: int
    at_once: int
    dies: int = 1
    split: int = 1
    resident: int = 0

    def tile(self, role: str) -> int:
        return {BATCH: 1, ROW: self.tile_m, COLUMN: self.tile_n, DEPTH: self.tile_k * self.split}[role]

    def count(self, role: str) -> int:
        """The tiles along a role at the sizes that are timed. Along the depth, they are a part's steps."""
        return -(-self.product.size(role) // self.tile(role))

    def tiles(self, role: str) -> str:
        if not self.product.is_dynamic(role):
            return str(self.count(role))
        return f"({self.product.extent(role)} ceildiv {self.tile(role)})"

    def is_exact(self, role: str) -> bool:
        """Whether no tile reaches past the end. A dynamic depth may be 0, and still has a step."""
        may_be_empty = role == DEPTH and self.product.is_dynamic(role)
        return self.product.divides(self.tile(role), role) and not may_be_empty

    def most(self, role: str) -> int:
        """A bound on every count in this role, those in a tile that reaches past the end included."""
        return (
            _LARGEST_COUNT
            if self.product.is_dynamic(role)
            else self.count(role) * self.tile(role) + (1 << 17)
        )

    @property
    def timed_items(self) -> int:
        return prod(map(self.count, (BATCH, ROW, COLUMN)))

    @property
    def items(self) -> str:
        if self._is_static:
            return str(self.timed_items)
        return f"({' * '.join(map(self.tiles, (BATCH, ROW, COLUMN)))})"

    @property
    def most_items(self) -> int:
        return self.timed_items if self._is_static else LARGEST_GRID // self.split

    @property
    def most_workgroups(self) -> int:
        return min(self.most_items * self.split, self.resident or LARGEST_GRID)

    @property
    def band(self) -> int:
        """The items walk down this many tiles of rows, so that those that run at once form a square."""
        square = max(round(sqrt(self.at_once * self.tile_n / self.tile_m)), 1)
        if self.product.is_dynamic(ROW):
            return square
        rows = self.count(ROW)
        return -(-rows // max(round(rows / square), 1))

    @property
    def _is_static(self) -> bool:
        return not any(map(self.product.is_dynamic, (BATCH, ROW, COLUMN)))
