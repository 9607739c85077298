"""Reads users' files within a size limit, however their editor saved them."""

import codecs
from pathlib import Path

from tuner.errors import InputError

MIB = 1 << 20

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


def check_readable(path: Path, limit: int) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        if path.stat().st_size > limit:
            raise _too_large(path, limit)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    check_readable(path, limit)
    try:
        with path.open("rb") as file:
            content = file.read(max(path.stat().st_size, MIB) + 1 if path.is_file() else limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > limit:
        raise _too_large(path, limit)
    return content


def decode(content: bytes) -> str:
    """Text without a byte-order mark and with `\\n` line ends. What is not Unicode is read as Windows-1252."""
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


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path} is larger than the limit of {limit / MIB:g} MiB")
