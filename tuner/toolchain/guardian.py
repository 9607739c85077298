"""Makes sure that no child process and no scratch file outlives this process, however it ends."""

import atexit
import contextlib
import errno
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

from tuner.errors import HostError, host_fault

# Leads the process group of every child. Its input closes when this process dies, even by SIGKILL.
_SCRIPT = 'trap "" TERM; read _; kill -s TERM 0; rm -rf -- "$1"; kill -s KILL 0'
# With less room than this, the disk is the likelier cause of a failure.
_ROOM_BYTES = 1 << 20


class _Guardian:
    def __init__(self) -> None:
        self.owner = os.getpid()
        # IREE splits the path of a transform library at `@`, and its bindings take only paths in UTF-8.
        usual = tempfile.gettempdir()
        parent = usual if "@" not in usual and usual.isprintable() else "/tmp"
        self.scratch = Path(tempfile.mkdtemp(prefix="tuner-", dir=parent))
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, "tuner-guardian", self.scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        atexit.register(self._finish)

    def _finish(self) -> None:
        if self.owner == os.getpid():
            self.process.communicate()


class _Scratch(tempfile.TemporaryDirectory[str]):
    """A full disk shows in many ways, such as a file cut short, so any failure in here has it checked."""

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if isinstance(error, Exception) and not isinstance(error, HostError):
                try:
                    (Path(self.name) / "room").write_bytes(os.urandom(_ROOM_BYTES))
                except OSError as refusal:
                    raise host_error(refusal.strerror or "") from error
                if isinstance(error, OSError) and host_fault(error):
                    raise host_error(host_fault(error)) from error
        finally:
            self.cleanup()


_lock = threading.Lock()
_guardian: _Guardian | None = None


def _current() -> _Guardian:
    global _guardian
    with _lock:
        if _guardian is None or _guardian.owner != os.getpid() or _guardian.process.poll() is not None:
            _guardian = _Guardian()
        return _guardian


def process_group() -> int:
    """The group that children join. It is not the terminal's, so Ctrl-C never looks like a crashed trial."""
    return _current().process.pid


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return _Scratch(dir=_current().scratch, ignore_cleanup_errors=True)
    except OSError as error:
        raise host_error(error.strerror or "") from None


@contextlib.contextmanager
def host_faults_named() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not isinstance(error, HostError) and (fault := host_fault(error)):
            raise host_error(fault) from None
        raise


def host_error(fault: str) -> HostError:
    """Names the folder, unless the host ran out of something else than its disk."""
    if fault in map(os.strerror, (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)):
        return HostError(f"this host cannot start a process or open a file: {fault}")
    folder = _guardian.scratch.parent if _guardian else os.environ.get("TMPDIR", "/tmp")
    return HostError(f"cannot write in the temporary folder {folder}: {fault}; TMPDIR can name another")
