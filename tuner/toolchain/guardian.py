"""Makes sure that no child process and no scratch file outlives this process, however it ends."""

import atexit
import os
import subprocess
import tempfile
import threading
from pathlib import Path

# Leads the process group of every child. Its input closes when this process dies, even by SIGKILL.
_SCRIPT = 'trap "" TERM; read _; kill -s TERM 0; rm -rf -- "$1"; kill -s KILL 0'


class _Guardian:
    def __init__(self) -> None:
        self.owner = os.getpid()
        # IREE splits the path of a transform library at `@`.
        parent = None if "@" not in tempfile.gettempdir() else "/tmp"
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
    return tempfile.TemporaryDirectory(dir=_current().scratch, ignore_cleanup_errors=True)
