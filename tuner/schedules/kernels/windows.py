"""Reads a channels-first image in aligned words, though its filter slides by single elements.

Neighbouring pixels read nearly the same stretch of a row through each tap of the filter. A thread loads that
window once, and picks every tap's elements from it. Elements have 16 bits, so a word holds two.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import gcd

from tuner.schedules.kernels.product import DEPTH, Factor, Product
from tuner.values.problem import terms

_LONGEST_RUN = 8
# A window with more taps would leave most threads without one in a step.
_MOST_TAPS = 8


@dataclass(frozen=True)
class WindowLoad:
    """Words that lie wholly in the row or wholly in its padding. `start` counts elements."""

    start: int
    words: int
    register: int
    may_be_padding: bool


@dataclass(frozen=True)
class Pair:
    """Two elements, as the registers that hold them and the `prmt` selector that joins them."""

    low: int
    high: int
    selector: int

    @property
    def is_whole(self) -> bool:
        return self.low == self.high


@dataclass(frozen=True)
class RowWindow:
    """A row has `width` elements in memory, after `padding` zeros, and gives as many results as `pixels`.

    Places count from the element at the stride times the window's first pixel.
    """

    width: int
    pixels: int
    taps: int
    stride: int
    dilation: int
    padding: int

    @property
    def run(self) -> int:
        """The pixels of one window."""
        return gcd(self.pixels, _LONGEST_RUN)

    @property
    def alignment(self) -> int:
        """Of place 0 and of the row's end, in elements."""
        return gcd(self.width, self.run * self.stride, _LONGEST_RUN)

    @cached_property
    def loads(self) -> tuple[WindowLoad, ...]:
        """Of each aligned piece that the taps touch, the least aligned part that holds what they read."""
        words = sorted({place // 2 for tap in range(self.taps) for place in self._places(tap)})
        last_origin = (self.pixels - self.run) * self.stride
        loads, register = [], 0
        for _, group in groupby(words, lambda word: 2 * word // self.alignment):
            piece = list(group)
            count = 1 << (piece[0] ^ piece[-1]).bit_length()
            start = piece[0] // count * count * 2
            loads.append(WindowLoad(start, count, register, not 0 <= start < self.width - last_origin))
            register += count
        return tuple(loads)

    @property
    def registers(self) -> int:
        return sum(load.words for load in self.loads)

    def pairs(self, tap: int) -> list[Pair]:
        """The words of a tap's run of pixels."""
        registers = {
            load.start // 2 + word: load.register + word for load in self.loads for word in range(load.words)
        }
        places = self._places(tap)
        return [
            Pair(registers[low // 2], registers[high // 2], 0x5410 + low % 2 * 0x22 + high % 2 * 0x2200)
            for low, high in zip(places[::2], places[1::2], strict=True)
        ]

    def _places(self, tap: int) -> list[int]:
        return [pixel * self.stride + tap * self.dilation - self.padding for pixel in range(self.run)]


def window_of(product: Product, factor: Factor) -> RowWindow | None:
    """None if the factor has plain runs, or if its rows are not made of whole words."""
    if factor.run > 1 or factor.along == DEPTH:
        return None
    loops, width = product.problem.loops, factor.stored.shape[-1]
    steps = {
        at: step for at, step in terms(factor.stored.indices[-1]) if loops[at].size > 1 or loops[at].dynamic
    }
    pixel, tap = product.loops[factor.role][-1], next(reversed(product.loops[DEPTH]), None)
    if (
        width is None
        or pixel not in steps
        or any(loops[at].dynamic or at not in (pixel, tap) for at in steps)
    ):
        return None
    taps, dilation = (loops[tap].size, steps[tap]) if tap in steps else (1, 1)
    window = RowWindow(width, loops[pixel].size, taps, steps[pixel], dilation, factor.padding[-1][0])
    return window if min(window.run, window.alignment) > 1 and taps <= _MOST_TAPS else None
