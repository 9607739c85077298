"""Tells of a run as it goes: to its log, and to whoever started it."""

from tuner.log import log
from tuner.tuning.progress import Progress
from tuner.values.measurement import Trial


class Reporter(Progress):
    def __init__(self, progress: Progress) -> None:
        self.warnings: list[str] = []
        self._progress = progress

    def stage(self, text: str) -> None:
        log.info("%s", text)
        self._progress.stage(text)

    def begin(self, name: str, done: int, total: int) -> None:
        log.info("%s: %d of %d trials are done", name, done, total)
        self._progress.begin(name, done, total)

    def advance(self, trial: Trial) -> None:
        outcome = trial.measurement
        result = f"{outcome.time_us:.1f} µs {outcome.source}" if outcome.time_us else outcome.error
        log.info("trial %d: %s, %s; %s", trial.number, outcome.status, result, trial.config or trial.label)
        self._progress.advance(trial)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            log.warning("%s", text)
            self.warnings.append(text)
