"""The log of a run: a file in the run's folder, and with `--verbose` standard error too."""

import contextlib
import logging
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from logging.handlers import RotatingFileHandler
from pathlib import Path

from tuner.errors import TunerError, clipped
from tuner.values.naming import printable
from tuner.values.result import LOG_FILE

# A full file becomes `run.log.1`, and replaces the one before it.
SIZE_LIMIT = 8 << 20

_MOST_DETAILS = 64 << 10
_MOST_WAITING = 10_000

log = logging.getLogger("tuner")
log.setLevel(logging.DEBUG)
log.addHandler(logging.NullHandler())
# A program that calls `tuner.search` gets none of this in its own log, unless it adds a handler here.
log.propagate = False

_current: ContextVar["RunLog | None"] = ContextVar("run_log", default=None)


class _Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        """Only a record's first line starts at the margin. Users' names may hold terminal escapes."""
        lines = super().format(record).expandtabs().splitlines()
        return "\n    ".join(map(printable, lines))


class _LogFile(RotatingFileHandler):
    """A full disk costs the log, and the run then names it in its own words."""

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            super().close()


class RunLog(logging.Handler):
    """Holds its records until `open`, because bad input changes no file. Each run gets only its own."""

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._waiting: deque[logging.LogRecord] = deque(maxlen=_MOST_WAITING)
        self._file: logging.Handler | None = None
        self.addFilter(lambda record: _current.get() is self)

    def open(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        file = _LogFile(folder / LOG_FILE, maxBytes=SIZE_LIMIT, backupCount=1, encoding="utf-8")
        file.setFormatter(_Formatter())
        while self._waiting:
            file.handle(self._waiting.popleft())
        self.path, self._file = folder / LOG_FILE, file

    def emit(self, record: logging.LogRecord) -> None:
        if self._file:
            self._file.handle(record)
        else:
            self._waiting.append(record)

    def close(self) -> None:
        if self._file:
            self._file.close()
        super().close()


@contextlib.contextmanager
def recorded() -> Iterator[RunLog]:
    handler = RunLog()
    token = _current.set(handler)
    try:
        with _handled_by(handler):
            yield handler
    finally:
        _current.reset(token)


def shown() -> contextlib.AbstractContextManager[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    return _handled_by(handler)


def logging_threads(count: int) -> ThreadPoolExecutor:
    """Threads whose records reach the log of the run that starts them."""
    return ThreadPoolExecutor(max(count, 1), initializer=_current.set, initargs=(_current.get(),))


def log_failure(what: str, error: TunerError, level: int = logging.DEBUG) -> None:
    log.log(level, "%s: %s\n%s", what, error, clipped(error.details, _MOST_DETAILS).rstrip())


@contextlib.contextmanager
def _handled_by(handler: logging.Handler) -> Iterator[None]:
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        handler.close()
