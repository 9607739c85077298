"""Tells of a run as it goes: to its log, and to whoever started it."""

import contextlib
from collections.abc import Callable, Iterator

from tuner.errors import TunerError, bug_from
from tuner.log import log
from tuner.tuning.progress import Progress
from tuner.values.measurement import Trial


class Reporter(Progress):
    """A caller may stop a search by raising from its `progress`. Its exception then passes through."""

    def __init__(self, progress: Progress) -> None:
        self.warnings: list[str] = []
        self._callers_error: Exception | None = None
        self._progress = progress
        self._subject: object = None

    def stage(self, text: str) -> None:
        log.info("%s", text)
        self._subject = None
        self._tell(self._progress.stage, text)

    def begin(self, name: str, done: int, total: int) -> None:
        log.info("%s: %d of %d trials are done", name, done, total)
        self._subject = name
        self._tell(self._progress.begin, name, done, total)

    def turn_to(self, name: str, done: int, total: int) -> None:
        """Says whose trial comes next, if the last one was another's."""
        if name != self._subject:
            self.begin(name, done, total)

    def advance(self, trial: Trial) -> None:
        outcome = trial.measurement
        result = f"{outcome.time_us:.1f} µs {outcome.source}" if outcome.time_us else outcome.error
        log.info("trial %d: %s, %s; %s", trial.number, outcome.status, result, trial.config or trial.label)
        self._tell(self._progress.advance, trial)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            log.warning("%s", text)
            self.warnings.append(text)

    @contextlib.contextmanager
    def bugs_named(self) -> Iterator[None]:
        """An exception is a bug of ours, unless it was raised on purpose, by the system or by the caller."""
        try:
            yield
        except (TunerError, OSError, MemoryError):
            raise
        except Exception as error:
            if error is self._callers_error:
                raise
            raise bug_from(error) from error

    def _tell(self, listener: Callable[..., None], *news: object) -> None:
        try:
            listener(*news)
        except Exception as error:
            self._callers_error = error
            raise
