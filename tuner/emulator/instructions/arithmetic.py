"""The functions that scalar, vector and packed instructions compute, by the stem of their opcode."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from tuner.emulator.waves import F32, F64, I32, I64, LANE, U8, U16, U32, U64
from tuner.reference.arrays import numpy_type

Function = Callable[..., Any]

# gfx942's 8-bit floats have no negative zero and no infinity, unlike gfx950's.
SMALL_FLOATS = {"fp8": "f8E4M3FNUZ", "bf8": "f8E5M2FNUZ"}


@cache
def values_of(name: str) -> np.ndarray:
    """The f32 value of each bit pattern of a narrow type. Looking one up is faster than converting it."""
    dtype = numpy_type(SMALL_FLOATS.get(name, name))
    with np.errstate(invalid="ignore"):
        return np.asarray(np.arange(1 << 8 * dtype.itemsize, dtype=f"u{dtype.itemsize}").view(dtype), F32)


def widened(value: np.ndarray) -> np.ndarray:
    return value.astype(I64 if value.dtype.kind == "i" else U64)


def bit_field(value: np.ndarray, start: np.ndarray, width: np.ndarray) -> Any:
    """Signed values give a signed field."""
    spare = np.maximum(8 * value.itemsize - width.astype(I64), 0).astype(value.dtype)
    return np.where(width == 0, 0, value >> start.astype(value.dtype) << spare >> spare)


def pack(low: np.ndarray, high: np.ndarray) -> Any:
    return low.view(U16) | high.view(U16).astype(U32) << 16


def _fma(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> Any:
    wide = np.longdouble if a.dtype == F64 else F64
    return (np.multiply(a, b, dtype=wide) + c).astype(a.dtype)


def _count(value: np.ndarray, by: np.ndarray) -> Any:
    return by.astype(value.dtype) & 8 * value.itemsize - 1


def _left(value: np.ndarray, by: np.ndarray) -> Any:
    return value << _count(value, by)


def _right(value: np.ndarray, by: np.ndarray) -> Any:
    return value >> _count(value, by)


def _ones(value: np.ndarray) -> Any:
    return np.bitwise_count(value).astype(U32)


def _bits(value: np.ndarray) -> np.ndarray:
    return np.unpackbits(np.ascontiguousarray(value)[..., None].view(U8), axis=-1, bitorder="little")


def _first_one(bits: np.ndarray) -> Any:
    return np.where(bits.any(axis=-1), bits.argmax(axis=-1), -1).astype(I32)


def _reversed(value: np.ndarray) -> Any:
    return np.packbits(_bits(value), axis=-1, bitorder="big")[..., ::-1].copy().view(value.dtype)[..., 0]


def _leading(value: np.ndarray) -> Any:
    """The bits before the first one, or for a signed value before the first that is unlike its sign."""
    return _first_one(_bits(np.where(value < 0, ~value, value))[..., ::-1])


def _permute(high: np.ndarray, low: np.ndarray, selectors: np.ndarray) -> Any:
    pool, result = high.astype(U64) << 32 | low, np.uint32(0)
    for shift in (0, 8, 16, 24):
        selector = selectors >> shift & 0xFF
        byte = (pool >> 8 * (selector & 7)).astype(U32) & 0xFF
        if (selector > 7).any():
            sign = (pool >> 16 * (selector & 3) + 15).astype(U32) & 1
            byte = np.where(
                selector < 8, byte, np.where(selector < 12, sign, selector > 12) * np.uint32(0xFF)
            )
        result = result | byte << shift
    return result


def _median(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> Any:
    lowest = np.fmin(np.fmin(a, b), c)
    middle = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
    return np.where(middle == middle, middle, lowest)


def _low_24(value: np.ndarray, dtype: np.dtype) -> Any:
    return value.view(dtype) << 8 >> 8


def _turns(function: Function) -> Function:
    return lambda turns: function(2 * np.pi * turns.astype(F64)).astype(turns.dtype)


_LANES_BELOW = (np.uint64(1) << LANE.astype(U64)) - np.uint64(1)

_BITWISE: dict[str, Function] = {
    **dict.fromkeys(("mov", "accvgpr_read", "accvgpr_write", "accvgpr_mov"), lambda a: a),
    **{"not": np.invert, "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor},
    "andn1": lambda a, b: ~a & b,
    "andn2": lambda a, b: a & ~b,
    "orn2": lambda a, b: a | ~b,
    "nand": lambda a, b: ~(a & b),
    "nor": lambda a, b: ~(a | b),
    "xnor": lambda a, b: ~(a ^ b),
    "or3": lambda a, b, c: a | b | c,
    "and_or": lambda a, b, c: a & b | c,
    **{"lshl": _left, "lshr": _right, "ashr": _right},
    "lshlrev": lambda by, a: _left(a, by),
    **dict.fromkeys(("lshrrev", "ashrrev"), lambda by, a: _right(a, by)),
    "lshl_or": lambda a, by, c: _left(a, by) | c,
    "bfe": lambda a, start, width: bit_field(a, start & 31, width & 31),
    "bfi": lambda mask, a, b: mask & a | ~mask & b,
    "bfm": lambda width, start: _left(_left(np.ones_like(width), width) - 1, start),
    **dict.fromkeys(("brev", "bfrev"), _reversed),
    "alignbit": lambda high, low, by: ((high.astype(U64) << 32 | low) >> (by & 31)).astype(U32),
    "alignbyte": lambda high, low, by: ((high.astype(U64) << 32 | low) >> 8 * (by & 3)).astype(U32),
    "perm": _permute,
    "pack": pack,
    "bcnt": lambda a, b: _ones(a) + b,
    "bcnt1": _ones,
    **dict.fromkeys(("ffbh", "flbit"), _leading),
    **dict.fromkeys(("ffbl", "ff1"), lambda a: _first_one(_bits(a))),
    "mbcnt_lo": lambda mask, a: _ones(mask & _LANES_BELOW) + a,
    "mbcnt_hi": lambda mask, a: _ones(mask & _LANES_BELOW >> 32) + a,
}
_NUMERIC: dict[str, Function] = {
    **{"add": np.add, "sub": np.subtract, "mul": np.multiply, "mul_lo": np.multiply, "abs": np.abs},
    "subrev": lambda a, b: b - a,
    "add3": lambda a, b, c: a + b + c,
    "xad": lambda a, b, c: (a ^ b) + c,
    "lshl_add": lambda a, by, c: _left(a, by) + c,
    "add_lshl": lambda a, b, by: _left(a + b, by),
    "mul_hi": lambda a, b: (widened(a) * widened(b) >> 32).astype(a.dtype),
    **dict.fromkeys(("mad", "mad_legacy"), lambda a, b, c: a.astype(c.dtype) * b.astype(c.dtype) + c),
    "mul_u24": lambda a, b: _low_24(a, U32) * _low_24(b, U32),
    "mul_i24": lambda a, b: _low_24(a, I32) * _low_24(b, I32),
    "mad_u24": lambda a, b, c: _low_24(a, U32) * _low_24(b, U32) + c,
    "mad_i24": lambda a, b, c: _low_24(a, I32) * _low_24(b, I32) + c,
    "mul_hi_u24": lambda a, b: (widened(_low_24(a, U32)) * _low_24(b, U32) >> 32).astype(U32),
    "mul_hi_i24": lambda a, b: (widened(_low_24(a, I32)) * _low_24(b, I32) >> 32).astype(I32),
    **{"max": np.fmax, "min": np.fmin, "med3": _median},
    "max3": lambda a, b, c: np.fmax(np.fmax(a, b), c),
    "min3": lambda a, b, c: np.fmin(np.fmin(a, b), c),
}
_FLOAT: dict[str, Function] = {
    **dict.fromkeys(("fma", "fmac", "fmaak", "fmamk"), _fma),
    **{"rndne": np.rint, "floor": np.floor, "ceil": np.ceil, "trunc": np.trunc, "sqrt": np.sqrt},
    **{"exp": np.exp2, "log": np.log2, "rcp": np.reciprocal, "rcp_iflag": np.reciprocal},
    **{"sin": _turns(np.sin), "cos": _turns(np.cos), "ldexp": np.ldexp},
    "rsq": lambda a: 1 / np.sqrt(a),
    "fract": lambda a: np.minimum(a - np.floor(a), np.nextafter(a.dtype.type(1), a.dtype.type(0))),
    "frexp_mant": lambda a: np.frexp(a)[0],
    "frexp_exp": lambda a: np.frexp(a)[1],
    # The steps of a division only refine an estimate, so the last one divides and the others need not scale.
    "div_fmas": _fma,
    "div_fixup": lambda _, denominator, numerator: numerator / denominator,
}
FUNCTIONS = _BITWISE | _NUMERIC | _FLOAT

_ORDERS: dict[str, Function] = {
    **{"eq": np.equal, "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal},
    "lg": lambda a, b: (a < b) | (a > b),
}
COMPARISONS: dict[str, Function] = {
    **_ORDERS,
    **{f"n{name}": lambda a, b, order=order: ~order(a, b) for name, order in _ORDERS.items()},
    "ne": np.not_equal,
    "o": lambda a, b: ~(np.isnan(a) | np.isnan(b)),
    "u": lambda a, b: np.isnan(a) | np.isnan(b),
}
