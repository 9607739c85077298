"""The values of a model's arguments, as `--input` spells them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, prod
from pathlib import Path
from tokenize import TokenError

import numpy as np

from tuner.errors import InputError, NoReferenceError, message_of
from tuner.reference.arrays import float_limits, numpy_type, unpacked
from tuner.values.dispatch import Buffer
from tuner.values.dtypes import bits, is_float
from tuner.values.numbers import counted

_SPELLING = re.compile(
    r"(?P<sizes>(?:(?:[0-9]{1,12}|\?)x)*)(?P<dtype>[a-z]\w*)(?:=(?P<content>.*))?", re.DOTALL
)


@dataclass(frozen=True)
class Input:
    """A size of None is swept. `content` is a file or numbers, and without any the input is made up.

    `stored` is the shape of a file's content, which is repeated or cut to fill a swept size.
    """

    shape: tuple[int | None, ...]
    dtype: str
    content: Path | tuple[float, ...] = ()
    stored: tuple[int, ...] = ()

    def __str__(self) -> str:
        return spelled(self.shape, self.dtype)

    def array(self, shape: Sequence[int]) -> np.ndarray:
        kind = numpy_type(self.dtype)
        if not isinstance(self.content, Path):
            return np.resize(np.array(self.content).astype(kind), shape)
        if _is_npy(self.content):
            array: np.ndarray = _read_npy(self.content).view(kind)
        else:
            array = unpacked(np.fromfile(self.content, np.uint8), self.stored, self.dtype)
        for axis, size in enumerate(shape):
            array = array if size == array.shape[axis] else array.take(range(size), axis, mode="wrap")
        return np.array(array, order="C")


def spelled(shape: Sequence[int | None], dtype: str) -> str:
    return "x".join((*("?" if size is None else str(size) for size in shape), dtype))


def parse_input(text: str) -> Input:
    """Takes `1x?xi64`, `1x4xf32=1`, `2x2xi32=[1 2][3 4]`, `1x4xf16=@raw.bin` and `@array.npy`."""
    try:
        return _from_npy(Path(text[1:])) if text.startswith("@") else _from_spelling(text.strip())
    except (InputError, NoReferenceError) as error:
        raise InputError(f"--input {text[:200]!r}: {error}") from None


def _from_spelling(text: str) -> Input:
    parts = _SPELLING.fullmatch(text)
    if parts is None:
        raise InputError("expected sizes and a type, as in 1x512xi64 or 1x4xf32=1, or a file, as in @ids.npy")
    shape = tuple(None if size == "?" else int(size) for size in parts["sizes"].split("x")[:-1])
    dtype, content = re.sub(r"^[su]i", "i", parts["dtype"]), parts["content"] or ""
    numpy_type(dtype)
    static = tuple(size for size in shape if size is not None)
    if not content.startswith("@"):
        numbers = _numbers(content, parts["dtype"])
        if len(numbers) > 1 and (static != shape or len(numbers) != prod(static)):
            wanted = (
                "one number" if static != shape or prod(static) < 2 else f"one number or {prod(static):,}"
            )
            raise InputError(f"expected {wanted}, not {len(numbers):,}")
        return Input(shape, dtype, numbers)
    path = Path(content[1:]).absolute()
    if static != shape:
        raise InputError("a file has one size, so no ? can stand in it")
    if _is_npy(path):
        raise InputError(f"a .npy file has its own sizes and type, so write only {content}")
    try:
        with path.open("rb"):
            size, wanted_size = path.stat().st_size, Buffer(static, dtype).byte_size
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    if size != wanted_size:
        raise InputError(f"the file has {counted(size, 'byte')}, and such a tensor has {wanted_size:,}")
    return Input(shape, dtype, path, static)


def _numbers(text: str, dtype: str) -> tuple[float, ...]:
    words = re.findall(r"[^\s,\[\]]+", text)
    try:
        numbers = tuple(map(float if is_float(dtype) else int, words))
    except ValueError:
        raise InputError(f"its values must be {'' if is_float(dtype) else 'whole '}numbers") from None
    if not all(_fits(number, dtype) for number in numbers):
        raise InputError(f"a value does not fit in {dtype}")
    return numbers


def _fits(number: float, dtype: str) -> bool:
    if is_float(dtype):
        limits = float_limits(dtype)
        # A limit that was printed with few digits rounds back to the limit.
        return not isfinite(number) or abs(number) <= float(limits.max) * (1 + float(limits.eps) / 4)
    return -(1 << bits(dtype) - 1) <= number < 1 << min(bits(dtype), 63)


def _is_npy(path: Path) -> bool:
    return path.suffix.lower() == ".npy"


def _from_npy(path: Path) -> Input:
    if not _is_npy(path):
        raise InputError(f"only a .npy file says what it holds; for raw bytes write 1x4xf32=@{path}")
    array = _read_npy(path)
    kind = array.dtype
    if kind.kind == "V" and not kind.names:
        raw = spelled(array.shape, "bf16" if kind.itemsize == 2 else "TYPE")
        raise InputError(
            f"a .npy file cannot name a type such as bf16 or f8; save it with tofile, and write {raw}=@FILE"
        )
    if kind.kind not in "fiub" or kind.itemsize > 8:
        raise InputError(f"the file holds {kind}, and only plain numbers of up to 64 bits are taken")
    if not kind.isnative:
        raise InputError(f"the file's numbers are big-endian; save them after astype({kind.name!r})")
    dtype = "i1" if kind.kind == "b" else f"{kind.kind.replace('u', 'i')}{8 * kind.itemsize}"
    return Input(array.shape, dtype, path.absolute(), array.shape)


def _read_npy(path: Path) -> np.ndarray:
    try:
        array = np.lib.format.open_memmap(path, "r")
        extra = path.stat().st_size - array.offset - array.nbytes
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise InputError(
            f"the file is cut short, or holds no array of numbers: {message_of(error)}"
        ) from None
    if extra:
        raise InputError(
            f"the file has {counted(extra, 'byte')} after its array, so it is damaged or holds several arrays"
        )
    return array
