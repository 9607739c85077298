"""Makes up weights that keep a model's values finite, for a model whose own were not given."""

import re
import zlib
from math import prod

import numpy as np

from tuner.reference.arrays import random_array
from tuner.values.parameters import Parameter

_OFFSET = re.compile(r"bias|mean|beta", re.IGNORECASE)
_STEP = re.compile(r"scale", re.IGNORECASE)
# A quantised weight times its step is then about as large as a trained one.
_STEP_SIZE = 1e-3
_OFFSET_SIZE = 0.02
# Drawing billions of numbers takes minutes. They repeat after a prime, so that no two rows are equal.
_PERIOD = 4_194_301


def plausible_weight(parameter: Parameter, seed: int) -> np.ndarray:
    """A vector is near 1, as a variance or a norm's gain is. A matrix is scaled by its fan-in."""
    generator = np.random.default_rng([seed, zlib.crc32(str(parameter).encode())])
    shape, dtype = parameter.tensor.shape, parameter.tensor.dtype
    long_axes = [size for size in shape if size > 1]
    if _OFFSET.search(parameter.key):
        return random_array(generator, shape, dtype, _OFFSET_SIZE)
    if _STEP.search(parameter.key):
        return random_array(generator, shape, dtype, _STEP_SIZE, positive=True)
    if len(long_axes) < 2:
        return random_array(generator, shape, dtype, positive=True)
    values = random_array(generator, [min(prod(shape), _PERIOD)], dtype, prod(long_axes[1:]) ** -0.5)
    return np.resize(values, shape)
