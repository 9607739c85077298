"""Shows a command's progress on standard error: a bar on a terminal, and a few lines in a log."""

import contextlib
import math
import sys
import time
from collections.abc import Callable, Iterator

from tuner.tuning.progress import Progress
from tuner.values.measurement import Measurement, Trial
from tuner.values.numbers import figure

_LINE_SECONDS = 5.0


class _Lines(Progress):
    def __init__(self) -> None:
        self.name = ""
        self._counts: dict[str, tuple[int, int]] = {}
        self._best: dict[str, Measurement] = {}
        self._last_line = 0.0

    def stage(self, text: str) -> None:
        self._counts.clear()
        self._print(text)

    def begin(self, name: str, done: int, total: int) -> None:
        self._counts = {other: count for other, count in self._counts.items() if count[0] < count[1]}
        is_first = not self._counts
        self.name, self._counts[name] = name, (done, total)
        self._last_line = 0.0 if is_first else self._last_line
        self.show()

    def advance(self, trial: Trial) -> None:
        done, total = self._counts[self.name]
        self._counts[self.name] = done + 1, max(total, done + 1)
        best = self._best.get(self.name)
        if (time_us := trial.measurement.time_us) and time_us < ((best and best.time_us) or math.inf):
            self._best[self.name] = trial.measurement
        self.show()

    def show(self) -> None:
        done, total = self._counts[self.name]
        if done == total or time.monotonic() - self._last_line > _LINE_SECONDS:
            self._last_line = time.monotonic()
            name, done, total, best = self._state([self.name] if done == total else [*self._counts])
            self._print(f"{name}: {done}/{total} trials{', ' if best else ''}{best}")

    def _state(self, names: list[str]) -> tuple[str, int, int, str]:
        done, total = map(sum, zip(*(self._counts[name] for name in names), strict=True))
        if len(names) > 1:
            return f"{len(names)} dispatches", done, total, ""
        best = self._best.get(names[0])
        return names[0], done, total, f"best {figure(best.time_us or 0)} µs {best.source}" if best else ""

    def _print(self, text: str) -> None:
        # The steps before the first trial may still find bad input, which gets one line and no more.
        if self.name:
            print(text, file=sys.stderr, flush=True)


class _Bar(_Lines):
    def __init__(self) -> None:
        from rich import progress as rich
        from rich.console import Console

        super().__init__()
        self.display = rich.Progress(
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(),
            rich.TextColumn("{task.fields[detail]}", markup=False),
            rich.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self.display.add_task("", total=None, detail="")

    def stage(self, text: str) -> None:
        self._counts.clear()
        self.display.remove_task(self._task)
        self._task = self.display.add_task(text, total=None, detail="")

    def show(self) -> None:
        name, done, total, best = self._state([*self._counts])
        detail = f"{done}/{total} {best}"
        self.display.update(self._task, description=name, completed=done, total=total, detail=detail)


def counter(noun: str) -> Callable[[int, int], None]:
    """Prints a count every few seconds, and at the end of several."""
    last = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal last
        if total > 1 and (done == total or time.monotonic() - last > _LINE_SECONDS):
            last = time.monotonic()
            print(f"{done}/{total} {noun}", file=sys.stderr, flush=True)

    return show


@contextlib.contextmanager
def shown_progress(*, verbose: bool) -> Iterator[Progress]:
    """The log tells of every step, so with `verbose` nothing else does."""
    if verbose:
        yield Progress()
        return
    if not sys.stderr.isatty():
        yield _Lines()
        return
    bar = _Bar()
    with bar.display:
        yield bar
