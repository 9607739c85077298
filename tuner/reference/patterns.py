"""Random inputs that repeat with a long prime period, which makes a large one as cheap as a copy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import prod

import numpy as np

from tuner.reference.arrays import float_limits, is_scale, numpy_type, rounded
from tuner.reference.tensors import Indices, Numbers, Tensor, flat_index
from tuner.values.dispatch import Buffer
from tuner.values.dtypes import bits, is_float

_PERIOD = 262_139


@dataclass(frozen=True)
class RandomInput:
    """Normal floats, or integers across the range of a byte, times 2 to the `exponent`.

    With a `limit`, they are the integers below it.
    """

    buffer: Buffer
    noise: np.ndarray
    exponent: float = 0
    positive: bool = False
    limit: int | None = None

    def array(self) -> np.ndarray:
        period = self._shaped(self.noise).astype(numpy_type(self.buffer.dtype))
        return np.resize(period, self.buffer.shape)

    def tensor(self) -> Tensor:
        period = cache(lambda: self._shaped(self.noise))

        def at(indices: Indices) -> Numbers:
            places = flat_index(indices, self.buffer.shape) % len(self.noise)
            is_long = np.size(places) > len(self.noise)
            return Numbers(period()[places] if is_long else self._shaped(self.noise[places]))

        return Tensor(self.buffer.shape, self.buffer.dtype, at)

    def _shaped(self, noise: np.ndarray) -> np.ndarray:
        dtype = self.buffer.dtype
        if is_float(dtype):
            most = float(float_limits(dtype).max)
            values = (np.abs(noise) + 0.5 if self.positive or is_scale(dtype) else noise) * 2.0**self.exponent
            return rounded(np.clip(values, -most, most), dtype)
        if self.limit is not None:
            return rounded(np.minimum((noise + 1) / 2 * np.float64(self.limit), self.limit - 1), dtype)
        most = 2.0 ** min(bits(dtype) - 1, 30)
        values = np.rint((np.abs(noise) if self.positive else noise) * min(most, 128) * 2.0**self.exponent)
        return rounded(np.clip(values, -most, most - 1), dtype)


# Both by binding.
Patterns = Mapping[int, RandomInput]
Inputs = dict[int, np.ndarray]


def arrays_of(patterns: Patterns) -> Inputs:
    return {at: pattern.array() for at, pattern in patterns.items()}


def random_input(buffer: Buffer, generator: np.random.Generator) -> RandomInput:
    size = max(min(prod(buffer.shape), _PERIOD), 1)
    if is_float(buffer.dtype):
        return RandomInput(buffer, generator.standard_normal(size, np.float32))
    return RandomInput(
        buffer, generator.random(size, np.float32) * 2 - 1, limit=2 if buffer.dtype == "i1" else None
    )
