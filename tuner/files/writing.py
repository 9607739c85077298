"""Writes files so that a reader sees the old content or the new, never a part."""

import os
import secrets
import shutil
from pathlib import Path

from tuner.errors import InputError, TunerError


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Raises InputError unless `path` could be created or replaced. Changes nothing."""
    try:
        real = path.resolve()
        if real.exists() and real.is_dir() != folder:
            raise InputError(f"cannot write {path}: it is {'not ' if folder else ''}a folder")
        if real.is_file() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
            raise InputError(f"cannot write {path}: the file is read-only")
        if not folder and real.exists() and not real.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        parent = next(p for p in ((real,) if folder else ()) + tuple(real.parents) if p.exists())
        if not parent.is_dir():
            raise InputError(f"cannot write {path}: {parent} is not a folder")
        probe = _temporary_beside(parent / "probe")
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    except RuntimeError:
        raise InputError(f"cannot write {path}: its symbolic links form a loop") from None


def write_atomically(path: Path, content: bytes | str) -> None:
    """Keeps the permissions of an existing file, and writes through a symbolic link."""
    real = path.resolve()
    temporary = _temporary_beside(real)
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, temporary)
        temporary.replace(real)
    except OSError as error:
        raise TunerError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if os.path.lexists(temporary):
            temporary.unlink()


def _temporary_beside(path: Path) -> Path:
    return path.with_name(f".tuner-{secrets.token_hex(6)}.tmp")
