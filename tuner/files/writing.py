"""Writes files so that a reader sees the old content or the new, never a part."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tuner.errors import HostError, InputError, TunerError, host_fault
from tuner.files.temporaries import remove_abandoned, temporary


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
        with temporary(parent, b""):
            pass
    except OSError as error:
        kind = HostError if host_fault(error) and error.errno != errno.EROFS else InputError
        raise kind(f"cannot write {path}: {error.strerror}") from None
    except RuntimeError:
        raise InputError(f"cannot write {path}: its symbolic links form a loop") from None


def write_atomically(path: Path, content: bytes | str) -> None:
    """For the tuner's own files. Keeps a file's attributes if it may, and writes through a symbolic link."""
    real = path.resolve()
    # The text may name a path that is not UTF-8.
    encoded = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    with writing(path):
        real.parent.mkdir(parents=True, exist_ok=True)
        remove_abandoned(real.parent)
        with temporary(real.parent, encoded) as staged:
            if real.exists():
                copy_attributes(real, staged)
            staged.replace(real)


def copy_attributes(source: Path, copy: Path) -> bool:
    """Copies the mode. Returns whether the owner, the group and the extended attributes came too."""
    status, wanted, inherited = source.stat(), _extended(source), _extended(copy)
    try:
        if (status.st_uid, status.st_gid) != (copy.stat().st_uid, copy.stat().st_gid):
            os.chown(copy, status.st_uid, status.st_gid)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(copy, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(copy, name, value)
    except OSError:
        return False
    finally:
        shutil.copymode(source, copy)
    return True


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names `path` in an error of the system."""
    try:
        yield
    except OSError as error:
        kind = HostError if host_fault(error) else TunerError
        raise kind(f"cannot write {path}: {error.strerror}") from None


def _extended(path: Path) -> dict[str, bytes]:
    with contextlib.suppress(OSError):
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return {}
