"""Keeps the fixtures of the cases that were used last, since all of a model's would fill the disk."""

import contextlib
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tuner.errors import InternalError, TunerError
from tuner.toolchain import guardian
from tuner.toolchain.limits import GIB
from tuner.workers.cases import Case

_MOST_BYTES = 12 * GIB
_SHARE_OF_DISK = 0.25


@dataclass
class _Stored:
    """`ready` is held while it is prepared."""

    scratch: tempfile.TemporaryDirectory[str] = field(default_factory=guardian.scratch_folder)
    ready: threading.Lock = field(default_factory=threading.Lock)
    size: int | None = None
    fault: TunerError | None = None
    users: int = 0


class FixtureStore:
    """Thread-safe. Different cases are prepared at once, each by its first user."""

    def __init__(self, prepare: Callable[[Case, Path], None]) -> None:
        self._prepare = prepare
        self._stored: dict[str, _Stored] = {}
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def held(self, case: Case) -> Iterator[Path]:
        with self._lock:
            stored = self._stored.pop(case.key) if case.key in self._stored else _Stored()
            self._stored[case.key] = stored
            stored.users += 1
        try:
            folder = Path(stored.scratch.name)
            with stored.ready:
                if stored.size is None:
                    self._make_room(folder)
                    stored.fault = self._fault_in_preparing(case, folder)
                    stored.size = sum(path.stat().st_size for path in folder.iterdir())
            if stored.fault:
                raise TunerError(f"no right answer to compare with: {stored.fault}")
            yield folder
        finally:
            with self._lock:
                stored.users -= 1

    def close(self) -> None:
        for stored in self._stored.values():
            stored.scratch.cleanup()

    def _fault_in_preparing(self, case: Case, folder: Path) -> TunerError | None:
        try:
            self._prepare(case, folder)
        except InternalError:
            raise
        except TunerError as error:
            return error
        return None

    def _make_room(self, folder: Path) -> None:
        with self._lock:
            used = sum(stored.size or 0 for stored in self._stored.values())
            limit = min(_MOST_BYTES, _SHARE_OF_DISK * (shutil.disk_usage(folder).free + used))
            for key, stored in list(self._stored.items()):
                if used > limit and not stored.users:
                    used -= stored.size or 0
                    self._stored.pop(key).scratch.cleanup()
