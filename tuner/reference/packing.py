"""A result as it lies in a buffer that data tiling has laid out."""

import numpy as np

from tuner.reference.tensors import Indices, Numbers, Tensor, chosen, unspecified
from tuner.values.packing import Packing


def tiled(source: Tensor, packing: Packing) -> Tensor:
    """The part of a tile that lies beyond the tensor may hold anything."""
    rank, beyond = len(source.shape), unspecified((), source.dtype).at([])

    def at(indices: Indices) -> Numbers:
        within = dict(zip(packing.axes, indices[rank:], strict=True))
        plain = [
            indices[packing.order.index(axis)] * packing.tile_of(axis) + within.get(axis, 0)
            for axis in range(rank)
        ]
        inside = np.ones((), bool)
        for index, size in zip(plain, source.shape, strict=True):
            inside = inside & (index < size)
        nearest = [np.minimum(index, size - 1) for index, size in zip(plain, source.shape, strict=True)]
        return source.at(nearest) if inside.all() else chosen(inside, source.at(nearest), beyond)

    return Tensor(packing.shape(source.shape), source.dtype, at)
