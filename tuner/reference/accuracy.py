"""Decides whether an output is right."""

import numpy as np

from tuner.reference.tensors import Numbers
from tuner.values.numbers import counted, figure

_CHUNK = 1 << 18


def within(actual: np.ndarray, expected: Numbers) -> np.ndarray:
    """For each element. An infinite error allows anything, and NaN is right only where NaN is expected."""
    actual, right = actual.astype(expected.values.dtype, copy=False), expected.values
    if expected.errors is None and right.dtype.kind != "f":
        return np.asarray(actual == right)
    with np.errstate(invalid="ignore", over="ignore"):
        distance = np.abs(np.subtract(actual, right, dtype=None if right.dtype.kind == "f" else np.float64))
        close = np.asarray(distance <= expected.bounds)
    if close.all():
        return close
    return np.asarray(
        close | (actual == right) | (np.isnan(actual) & np.isnan(right)) | np.isinf(expected.bounds)
    )


def mismatch(actual: np.ndarray, expected: Numbers, places: np.ndarray | None = None) -> str:
    """Says what is wrong, or nothing. `places` are where the elements stand in a larger output."""
    actual, values = actual.reshape(-1), expected.values.reshape(-1)
    if actual.size != values.size:
        return f"the output has {counted(actual.size, 'element')}, not {values.size:,}"
    errors = None if expected.errors is None else expected.errors.reshape(-1)
    wrong, first = 0, 0
    for start in range(0, actual.size, _CHUNK):
        part = slice(start, start + _CHUNK)
        right = within(actual[part], Numbers(values[part], None if errors is None else errors[part]))
        if not right.all():
            first = first if wrong else start + int(right.argmin())
            wrong += right.size - int(np.count_nonzero(right))
    if not wrong:
        return ""
    place = first if places is None else places[first]
    return (
        f"{wrong:,} of {counted(actual.size, 'element')} ({figure(100 * wrong / actual.size)}%)"
        f" {'is' if wrong == 1 else 'are'} wrong;"
        f" element {place} is {_element(actual[first])}, not {_element(values[first])}"
    )


def _element(value: np.generic) -> str:
    """Integers in full, so that two never look alike. Only tiny and huge floats get an exponent."""
    if value.dtype.kind in "biu":
        return f"{int(value.item()):,}"
    number = float(value.astype(np.float64).item())
    return f"{number:,.0f}" if 1e5 <= abs(number) < 1e12 else f"{number:,.6g}"
