"""Locks between processes and threads. The system releases them when their holder dies."""

import contextlib
import errno
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Locking a folder leaves no file behind. Without `wait`, raises BlockingIOError if another holds it."""
    mode = (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB)
    with contextlib.ExitStack() as stack:
        try:
            _lock(stack, path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, mode)
        except OSError as error:
            if error.errno != errno.EBADF:
                raise
            # NFS locks only what is open for writing.
            _lock(stack, path / ".tuner.lock", os.O_RDWR | os.O_CREAT, mode)
        yield


def _lock(stack: contextlib.ExitStack, path: Path, flags: int, mode: int) -> None:
    descriptor = os.open(path, flags | os.O_CLOEXEC, 0o600)
    stack.callback(os.close, descriptor)
    fcntl.flock(descriptor, mode)
