"""MLIR's element types as NumPy's, both as they are stored and as the reference computes with them."""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any

import numpy as np

from tuner.errors import NoReferenceError
from tuner.values.dtypes import bits, is_float
from tuner.values.graph import Elements

_NUMPY_NAMES = {"f16": "float16", "f32": "float32", "f64": "float64", "i1": "bool", "index": "int64"}
_NUMPY_NAMES |= {
    f"{sign}{width}": f"int{max(width, 8)}" for sign in ("i", "si", "ui") for width in (4, 8, 16, 32, 64)
}
_ML_DTYPES_NAMES = {
    "bf16": "bfloat16",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E8M0FNU": "float8_e8m0fnu",
    "f4E2M1FN": "float4_e2m1fn",
}


@cache
def numpy_type(dtype: str) -> np.dtype:
    """Integers are signed, and a 4-bit number has a byte to itself."""
    if dtype in _NUMPY_NAMES:
        return np.dtype(_NUMPY_NAMES[dtype])
    if dtype not in _ML_DTYPES_NAMES:
        raise NoReferenceError(f"the tuner cannot compute with the type {dtype}")
    import ml_dtypes  # Slow to load.

    scalar: type[np.generic] = getattr(ml_dtypes, _ML_DTYPES_NAMES[dtype])
    return np.dtype(scalar)


@cache
def working_type(dtype: str) -> np.dtype:
    return np.dtype(np.float32) if is_narrow_float(dtype) else numpy_type(dtype)


def is_narrow_float(dtype: str) -> bool:
    return is_float(dtype) and bits(dtype) < 32


def is_scale(dtype: str) -> bool:
    """Whether it holds powers of two alone, and so neither zero nor a negative number."""
    return "M0" in dtype


@cache
def float_limits(dtype: str) -> Any:
    if dtype in _NUMPY_NAMES:
        return np.finfo(numpy_type(dtype))
    import ml_dtypes

    return ml_dtypes.finfo(numpy_type(dtype))


def rounded(values: Any, dtype: str) -> np.ndarray:
    """The nearest values of a float type, or the low bits of an integer, in the working type."""
    if dtype == "i1":
        return np.asarray(np.asarray(values).astype(np.uint8) & 1, bool)
    stored = np.asarray(values).astype(numpy_type(dtype), copy=False)
    return np.asarray(stored << 4 >> 4 if dtype == "i4" else stored, working_type(dtype))


def packed(array: np.ndarray, dtype: str) -> np.ndarray:
    """The bytes that a device holds."""
    content = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    if bits(dtype) != 4:
        return content
    halves = np.pad(content & 15, (0, content.size % 2))
    return np.asarray(halves[::2] | halves[1::2] << 4)


def unpacked(content: np.ndarray, shape: Sequence[int], dtype: str) -> np.ndarray:
    if dtype == "i4":
        content = np.stack([content << 4, content], axis=-1).reshape(-1).view(np.int8) >> 4
    elif bits(dtype) == 4:
        content = np.stack([content & 15, content >> 4], axis=-1).reshape(-1)
    size = prod(shape) * numpy_type(dtype).itemsize
    return content[:size].view(numpy_type(dtype)).reshape(shape)


def constant_array(elements: Elements, shape: Sequence[int], dtype: str) -> np.ndarray:
    kind = numpy_type(dtype)
    if isinstance(elements.content, bytes):
        flat = np.frombuffer(elements.content, np.uint8 if dtype == "i1" else kind)
        if dtype == "i1" and 1 < flat.size < prod(shape):
            flat = np.unpackbits(flat, count=prod(shape), bitorder="little")
    else:
        flat = np.array([_literal(text, dtype) for text in elements.content])
    flat = rounded(flat, dtype).astype(kind) if dtype == "i4" else flat.astype(kind, copy=False)
    return np.broadcast_to(flat[0], shape) if flat.size == 1 else flat.reshape(shape)


def _literal(text: str, dtype: str) -> Any:
    if not is_float(dtype):
        return {"true": 1, "false": 0}[text] if text.isalpha() else int(text, 0)
    if text.startswith("0x"):
        return float(np.array(int(text, 16), f"u{bits(dtype) // 8}").view(numpy_type(dtype)))
    return float(text)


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
    if not is_float(dtype):
        low, high = {"i4": (-8, 8), "i8": (-127, 128)}.get(dtype, (0, 2))
        return generator.integers(low, high, shape, np.int8).astype(kind)
    values = (
        generator.random(shape, np.float32) + 0.5
        if positive or is_scale(dtype)
        else generator.standard_normal(shape, np.float32)
    )
    return np.asarray(values * np.float32(scale)).astype(kind)
