"""Reads users' files within a size limit, however their editor saved them."""

import codecs
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from tuner.errors import InputError

MIB = 1 << 20

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
BYTE_ORDER_MARKS = tuple(mark for mark, _ in _MARKS)


def check_readable(path: Path, limit: int) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        if path.stat().st_size > limit:
            raise _too_large(path, limit)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Counts as it reads, because a pipe has no size and a file may grow."""
    check_readable(path, limit)
    chunks, size = [], 0
    try:
        with path.open("rb") as file:
            while size <= limit and (chunk := file.read(MIB)):
                chunks.append(chunk)
                size += len(chunk)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if size > limit:
        raise _too_large(path, limit)
    return b"".join(chunks)


def decode(content: bytes) -> str:
    """Text with Unix line ends and no byte-order mark. What is not Unicode is read as Windows-1252."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            text = content[len(mark) :].decode(encoding, errors="replace")
            break
    else:
        try:
            text = content.decode()
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


@contextlib.contextmanager
def unicode_name(path: Path) -> Iterator[str]:
    """A name under which a native library that takes only Unicode can open this file or folder."""
    if str(path).isprintable():
        yield str(path)
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield f"/dev/fd/{descriptor}"
    finally:
        os.close(descriptor)


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path} is larger than the limit of {limit / MIB:,.12g} MiB")
