"""Spreads a knob, which counts elements over all loops of a role, across those loops."""

from collections.abc import Iterable, Mapping, Sequence
from math import gcd

from tuner.errors import IllegalConfigError
from tuner.values.problem import Loop

PerLoop = dict[int, int]


def require(holds: object, rule: str) -> None:
    if not holds:
        raise IllegalConfigError(rule)


def indices(loops: Sequence[Loop], *roles: str) -> list[int]:
    return [index for index, loop in enumerate(loops) if loop.role in roles]


def per_loop(loops: Sequence[Loop], *parts: Mapping[int, int], rest: int = 0) -> tuple[int, ...]:
    sizes = [rest] * len(loops)
    for part in parts:
        for index, size in part.items():
            sizes[index] = size
    return tuple(sizes)


def ones(positions: Iterable[int]) -> PerLoop:
    return dict.fromkeys(positions, 1)


def divides(loops: Sequence[Loop], tiles: Mapping[int, int]) -> bool:
    return all(
        tile == 1 or (not loops[index].dynamic and loops[index].size % tile == 0)
        for index, tile in tiles.items()
    )


def spread_tile(
    loops: Sequence[Loop], positions: Sequence[int], tile: int, knob: str, unit: int = 1
) -> PerLoop:
    """The innermost loop takes the tile. One that it covers a whole number of times passes the rest out.

    A loop that holds no whole intrinsics, of size `unit`, keeps the tile and is padded to it.
    """
    if not positions:
        require(tile == 1, f"{knob} must be 1, since the op has no such loop")
        return {}
    tiles = ones(positions)
    inner = loops[positions[-1]]
    if (
        len(positions) > 1
        and not inner.dynamic
        and tile > inner.size
        and tile % inner.size == inner.size % unit == 0
    ):
        outer = {positions[-2]: tile // inner.size}
        if divides(loops, outer):
            return {**tiles, **outer, positions[-1]: inner.size}
    return {**tiles, positions[-1]: tile}


def spread_subgroups(tiles: Mapping[int, int], count: int, unit: int, role: str) -> PerLoop:
    """Outer loops take what they can of `count`. Each subgroup must keep whole intrinsics of size `unit`."""
    require(tiles, f"an intrinsic needs an {role.upper()} loop, and the op has none")
    *outer, inner = tiles
    counts = {}
    for index in outer:
        counts[index] = gcd(count, tiles[index])
        count //= counts[index]
    if tiles[inner] % (count * unit):
        raise IllegalConfigError(
            f"tile_{role} must be a multiple of subgroups_{role} × the intrinsic's {role.upper()} ({unit})"
        )
    return {**counts, inner: count}


def tile_options(
    loops: Sequence[Loop], positions: Sequence[int], unit: int, largest: int, *, ragged: bool = False
) -> list[int]:
    """The tiles that divide. With `ragged`, powers of two join them where few do, unless they waste much."""
    if not positions:
        return [1] if unit == 1 else []
    inner = loops[positions[-1]]
    exact = [
        tile
        for tile in range(unit, largest + 1, unit)
        if (inner.size % unit == 0 or unit == 1) and divides(loops, spread_tile(loops, positions, tile, ""))
    ]
    if not ragged or (not inner.dynamic and inner.size % (4 * unit) == 0):
        return exact
    powers = [unit << shift for shift in range(10) if unit << shift <= largest]
    covering = -(-inner.size // unit) * unit
    least_waste = [covering] if covering <= largest and not inner.dynamic else []
    fitting = [tile for tile in powers if -(-inner.size // tile) * tile <= 1.7 * covering]
    return sorted({*exact, *fitting, *least_waste})
