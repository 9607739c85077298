"""Chooses the workgroups to execute, and finds whether all together would write the whole output."""

from collections.abc import Iterator, Sequence
from math import isqrt, prod

import numpy as np

from tuner.emulator.machine import Store
from tuner.emulator.memory import Region
from tuner.emulator.waves import LANES
from tuner.values.dispatch import Buffer
from tuner.values.dtypes import stored_bits

# For one set of inputs. The time of an emulation grows slowly with the waves up to about here.
_WAVES = 24
_LEAST_WORKGROUPS = 3
_WAVES_OF_A_WHOLE_GRID = 96


def chosen_workgroups(grid: Sequence[int], threads: int, turn: int) -> list[tuple[int, ...]]:
    """The first, the last, the ends of rows and some at random. A small grid is taken whole.

    IREE mostly flattens its grids, so any divisor of their size could be the length of a row.
    """
    total, waves = prod(grid), -(-threads // LANES)
    order = list(range(total)) if total * waves <= _WAVES_OF_A_WHOLE_GRID else []
    if not order:
        generator, count = np.random.default_rng(turn), max(_WAVES // waves, _LEAST_WORKGROUPS)
        divisors = [
            n for small in range(2, isqrt(total) + 1) if total % small == 0 for n in (small, total // small)
        ]
        rows = [n for n in (grid[0], grid[0] * grid[1]) if 1 < n < total] or generator.permutation(divisors)
        edges = [int(end) for length in rows for end in (length - 1, total - length)][: count // 2]
        order = list(dict.fromkeys([0, total - 1, *edges, *generator.integers(total, size=count).tolist()]))[
            :count
        ]
    return [index_of(number, grid) for number in order]


def index_of(number: int, grid: Sequence[int]) -> tuple[int, ...]:
    return number % grid[0], number // grid[0] % grid[1], number // grid[0] // grid[1]


def written_elements(
    stores: Sequence[Store], region: Region, buffer: Buffer, workgroups: Sequence[int] | None = None
) -> list[np.ndarray]:
    """The elements of the buffer that each of the `workgroups` wrote, or else that all wrote together."""
    width = stored_bits(buffer.dtype)
    elements, writers = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for store in stores:
        inside = (store.offsets >= region.start) & (store.offsets < region.start + region.size)
        count = max(8 * store.size // width, 1)
        elements.append(
            (8 * (store.offsets[inside, None] - region.start) // width + np.arange(count)).ravel()
        )
        writers.append(store.workgroups[inside].repeat(count))
    written, by = np.concatenate(elements), np.concatenate(writers)
    inside = written < prod(buffer.shape)
    owned = [inside] if workgroups is None else [inside & (by == workgroup) for workgroup in workgroups]
    return [np.unique(written[own]) for own in owned]


def surely_unwritten(tiles: Sequence[np.ndarray], wanted: int, workgroups: int) -> int:
    """The least of the `wanted` elements that `workgroups` leave, given the `tiles` of some of them."""
    whole = len(tiles) == workgroups
    most = np.unique(np.concatenate(tiles)).size if whole else max(tile.size for tile in tiles) * workgroups
    return max(wanted - most, 0)


def seem_to_cover(tiles: Sequence[np.ndarray], shape: Sequence[int], workgroups: int) -> bool:
    """Whether the tiles belong to a regular tiling of the output, or leave workgroups to fill holes."""
    boxes_seen, spare = False, False
    for merged in _mergers(tuple(shape)):
        points = [np.array(np.unravel_index(tile, merged)) for tile in tiles if tile.size]
        starts, ends = (
            np.array([p.min(axis=1) for p in points]),
            np.array([p.max(axis=1) + 1 for p in points]),
        )
        extents = (ends - starts).max(axis=0)
        needed = prod(-(-np.array(merged) // extents))
        if all(prod(sizes) == own.shape[1] for sizes, own in zip(ends - starts, points, strict=True)):
            aligned = (starts % extents == 0) & (ends == np.minimum(starts + extents, merged))
            if aligned.all() and workgroups >= needed:
                return True
            boxes_seen = True
        spare = spare or (len(merged) == len(shape) and workgroups > needed)
    return spare and not boxes_seen


def _mergers(shape: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """A kernel may tile neighbouring dimensions as one."""
    if len(shape) < 2:
        yield shape or (1,)
        return
    for rest in _mergers(shape[1:]):
        yield shape[0], *rest
        yield shape[0] * rest[0], *rest[1:]
