"""Random arrays of MLIR's element types."""

from collections.abc import Sequence

import numpy as np

from tuner.errors import TunerError

_NUMPY_NAMES = {
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "i1": "bool",
    "i8": "int8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
    "index": "int64",
    # Two to a byte.
    "i4": "int8",
}
_ML_DTYPES_NAMES = {
    "bf16": "bfloat16",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
}


def numpy_type(dtype: str) -> np.dtype:
    if dtype in _NUMPY_NAMES:
        return np.dtype(_NUMPY_NAMES[dtype])
    if dtype not in _ML_DTYPES_NAMES:
        raise TunerError(f"the tuner cannot make random inputs of type {dtype}")
    import ml_dtypes  # Slow to load.

    scalar: type[np.generic] = getattr(ml_dtypes, _ML_DTYPES_NAMES[dtype])
    return np.dtype(scalar)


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
