"""How data tiling lays a tensor out in memory."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Packing:
    """The `axes` are cut into `tiles`. All axes come first, in their `order`, and then a tile's own."""

    axes: tuple[int, ...]
    tiles: tuple[int, ...]
    order: tuple[int, ...]

    def tile_of(self, axis: int) -> int:
        return self.tiles[self.axes.index(axis)] if axis in self.axes else 1

    def shape(self, plain: Sequence[int]) -> tuple[int, ...]:
        return (*(-(-plain[axis] // self.tile_of(axis)) for axis in self.order), *self.tiles)
