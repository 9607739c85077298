"""Random arrays of MLIR's element types."""

from collections.abc import Sequence

import ml_dtypes
import numpy as np

from tuner.errors import TunerError

_NUMPY_TYPES = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "index": np.int64,
    # Two to a byte. A caller passes half the length.
    "i4": np.int8,
}


def numpy_type(dtype: str) -> np.dtype:
    if dtype not in _NUMPY_TYPES:
        raise TunerError(f"the tuner cannot make random inputs of type {dtype}")
    return np.dtype(_NUMPY_TYPES[dtype])


def random_array(
    generator: np.random.Generator,
    shape: Sequence[int],
    dtype: str,
    scale: float = 1.0,
    *,
    positive: bool = False,
) -> np.ndarray:
    """Wide integers are 0 or 1, because a model may use them as indices."""
    kind = numpy_type(dtype)
    if dtype == "i4":
        return generator.integers(-128, 128, -(-int(np.prod(shape)) // 2), np.int8)
    if dtype.startswith("i"):
        low, high = (-127, 128) if dtype == "i8" else (0, 2)
        return generator.integers(low, high, shape, np.int8).astype(kind)
    values = (
        generator.random(shape, np.float32) + 0.5
        if positive
        else generator.standard_normal(shape, np.float32)
    )
    return np.asarray(values * np.float32(scale)).astype(kind)
