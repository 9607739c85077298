"""Tells of a run as it goes: to its log, and to whoever started it."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from tuner.errors import TunerError, bug_from
from tuner.log import log
from tuner.tuning.messages import DispatchWarning, merged
from tuner.tuning.progress import Progress
from tuner.values.measurement import Trial
from tuner.values.numbers import counted, figure


class Reporter(Progress):
    """A caller may stop a search by raising from its `progress`. Its exception then passes through."""

    def __init__(self, progress: Progress) -> None:
        self._warnings: dict[str, list[DispatchWarning]] = {}
        self._lock = threading.Lock()
        self._callers_error: Exception | None = None
        self._progress = progress
        self._subject: object = None

    def stage(self, text: str) -> None:
        log.info("%s", text)
        self._subject = None
        self._tell(self._progress.stage, text)

    def begin(self, name: str, done: int, total: int) -> None:
        log.info("%s: %d of %s done", name, done, counted(total, "trial"))
        self._subject = name
        self._tell(self._progress.begin, name, done, total)

    def turn_to(self, name: str, done: int, total: int) -> None:
        """Says whose trial comes next, if the last one was another's."""
        if name != self._subject:
            self.begin(name, done, total)

    def advance(self, trial: Trial) -> None:
        outcome = trial.measurement
        result = f"{figure(outcome.time_us)} µs {outcome.source}" if outcome.time_us else outcome.error
        log.info("trial %d: %s, %s; %s", trial.number, outcome.status, result, trial.config or trial.label)
        self._tell(self._progress.advance, trial)

    def warn(self, warning: str | DispatchWarning) -> None:
        """Thread-safe. The log gets each warning once."""
        with self._lock:
            if isinstance(warning, str):
                is_new = warning not in self._warnings
                self._warnings.setdefault(warning, [])
            elif is_new := warning not in (same_kind := self._warnings.setdefault(warning.summary, [])):
                same_kind.append(warning)
        if is_new:
            log.warning("%s", warning)

    @property
    def warnings(self) -> list[str]:
        """One line for each kind, in the order in which they first came up."""
        with self._lock:
            return [merged(same_kind) if same_kind else text for text, same_kind in self._warnings.items()]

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
