"""Whether IREE can share out an operand's copy to shared memory among a workgroup's threads."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import prod

from tuner.errors import IllegalConfigError
from tuner.values.dtypes import bits
from tuner.values.problem import Operand, terms

COPY_BITS = 128


def copy_width(dtype: str) -> int:
    """The most elements that a thread moves in one access."""
    return COPY_BITS // bits(dtype)


def check_copy(operand: Operand, tiles: Mapping[int, int], threads: int, name: str) -> None:
    """`tiles` gives the extent of the loops within one step of a workgroup. Any other loop has 1."""
    extents = (
        1 + sum((tiles.get(loop, 1) - 1) * step for loop, step in terms(index)) for index in operand.indices
    )
    check_tile_copy(extents, operand.dtype, threads, name)


def check_tile_copy(extents: Iterable[int], dtype: str, threads: int, name: str) -> None:
    shape = _without_ones(extents)
    if not _divisible(shape, threads, copy_width(dtype)):
        raise IllegalConfigError(
            f"{threads:,} threads cannot copy the {'x'.join(map(str, shape))} tile of {name} in equal parts"
        )


def can_copy(extents: Iterable[int], dtype: str, threads: int) -> bool:
    return _divisible(_without_ones(extents), threads, copy_width(dtype))


def _without_ones(extents: Iterable[int]) -> tuple[int, ...]:
    return tuple(extent for extent in extents if extent > 1) or (1,)


@lru_cache(maxsize=4096)
def _divisible(shape: tuple[int, ...], threads: int, widest: int) -> bool:
    """From the last dimension outwards, the vectors along it must divide the threads left, or the reverse."""
    for size, width in reversed(list(zip(shape, _vector(shape, threads, widest), strict=True))):
        vectors, rest = divmod(size, width)
        if rest or (threads % vectors and vectors % threads):
            return False
        threads //= min(vectors, threads)
    return True


def _vector(shape: Sequence[int], threads: int, widest: int) -> list[int]:
    """The part of the tile that IREE gives a thread to copy at once."""
    vector = [1] * len(shape)
    share, uneven = divmod(prod(shape), threads)
    width = widest if uneven else min(widest, share)
    if uneven or shape[-1] % width == 0:
        vector[-1] = min(width, shape[-1])
    elif width % shape[-1] == 0:
        for axis in reversed(range(len(shape))):
            if width % shape[axis]:
                break
            vector[axis], width = shape[axis], width // shape[axis]
    return vector
