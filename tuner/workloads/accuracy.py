"""Decides whether an output is right."""

import numpy as np

from tuner.values.dtypes import short_name

# The error allowed, as a share of an element's own size plus the size of a typical element near it. The
# key is the narrowest type to which the kernel rounds. A dropped key tile or K step is well beyond each.
TOLERANCES = {"f32": 1e-3, "f16": 2e-2, "bf16": 8e-2, "f8": 0.35}

_CHUNK = 1 << 18


def allowed_error(expected: np.ndarray, precision: str) -> np.ndarray:
    """Per element. Rounding errors grow with the terms of a sum, so a small element among large gets more."""
    sizes = np.abs(np.nan_to_num(np.atleast_1d(expected).astype(np.float32), posinf=0, neginf=0))
    row_squares = np.einsum("...i,...i->...", sizes, sizes, dtype=np.float64)[..., None] / sizes.shape[-1]
    sizes += np.sqrt(np.maximum(row_squares, row_squares.mean())).astype(np.float32)
    sizes *= TOLERANCES.get(short_name(precision), TOLERANCES["f32"])
    return sizes


def mismatch(actual: np.ndarray, expected: np.ndarray, allowed: np.ndarray | None) -> str:
    """Says what is wrong, or nothing. With no `allowed` errors, the arrays must be equal."""
    actual, expected = actual.reshape(-1), expected.reshape(-1)
    if actual.size != expected.size:
        return f"the output has {actual.size} elements, not {expected.size}"
    wrong, first = 0, 0
    for start in range(0, actual.size, _CHUNK):
        part = slice(start, start + _CHUNK)
        right = _within(actual[part], expected[part], None if allowed is None else allowed.reshape(-1)[part])
        if not right.all():
            first = first if wrong else start + int(right.argmin())
            wrong += right.size - int(np.count_nonzero(right))
    if not wrong:
        return ""
    return (
        f"{wrong} of {actual.size} elements ({wrong / actual.size:.1%}) are wrong;"
        f" element {first} is {float(actual[first]):.6g}, not {float(expected[first]):.6g}"
    )


def _within(actual: np.ndarray, expected: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
    if allowed is None:
        return np.asarray(actual == expected)
    actual, expected = actual.astype(np.float32, copy=False), expected.astype(np.float32, copy=False)
    with np.errstate(invalid="ignore", over="ignore"):
        close: np.ndarray = np.abs(actual - expected) <= allowed
    if close.all():
        return close
    return np.asarray(close | (actual == expected) | (np.isnan(actual) & np.isnan(expected)))
