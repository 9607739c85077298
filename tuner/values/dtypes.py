"""Element types, by their MLIR names."""

import re
from collections.abc import Iterable
from functools import cache

SHORT_NAMES = ("f16", "bf16", "f32", "f8", "i8")


@cache
def bits(dtype: str) -> int:
    if dtype == "index":
        return 64
    width = re.search(r"\d+", dtype)
    if width is None:
        raise ValueError(f"{dtype} has no bit width")
    return int(width[0])


def stored_bits(dtype: str) -> int:
    """IREE packs narrow numbers, but gives each boolean a byte."""
    return 8 if dtype == "i1" else bits(dtype)


def byte_size(dtype: str) -> int:
    return -(-bits(dtype) // 8)


def is_float(dtype: str) -> bool:
    return dtype.startswith(("f", "bf"))


def short_name(dtype: str) -> str:
    """The name that `--dtype` uses: `f8` for every 8-bit float."""
    return "f8" if dtype.startswith("f8") else dtype


def narrowest(dtypes: Iterable[str]) -> str:
    """The float type that rounds most, f32 at best. f16 is finer than bf16."""
    return min({"f32", *filter(is_float, dtypes)}, key=lambda dtype: (bits(dtype), dtype))


def accumulator(dtype: str) -> str:
    return "f32" if is_float(dtype) else "i32"


def result_types(dtype: str) -> tuple[str, ...]:
    """Those in which a product of such inputs may be stored."""
    return tuple(dict.fromkeys(("f16", "bf16", "f32", accumulator(dtype))))


def product_ops(accumulator: str) -> tuple[str, str, str]:
    """The ops that widen, multiply and add in a plain sum of products."""
    if is_float(accumulator):
        return "arith.extf", "arith.mulf", "arith.addf"
    return "arith.extsi", "arith.muli", "arith.addi"


def zero(dtype: str) -> str:
    """As MLIR spells it."""
    return "0.0" if is_float(dtype) else "0"
