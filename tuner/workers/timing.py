"""Turns calls into kernel times. A call costs far more than many kernels, so times are slopes."""

import statistics
import time
from collections.abc import Callable, Sequence

ROUNDS = 11

_SAMPLE_SECONDS = 0.008
_MOST_REPEATS = 2000
# From here on a call's own cost does not matter, and one run is a sample.
_LONG_SECONDS = 0.02
# A kernel this slow is timed once, unless it is in a close race.
_SLOW_SECONDS = 0.5
_TRIAL_SAMPLES = 5
_OUT_OF_THE_RACE = 2.0


class Stopwatch:
    """`run(count)` runs the kernel `count` times in one call. The first run has happened, in `first_seconds`."""

    def __init__(self, run: Callable[[int], object], first_seconds: float) -> None:
        self._run = run
        self._repeats = 0
        self._unused_us = [first_seconds * 1e6] if first_seconds > _SLOW_SECONDS else []
        if self._unused_us or self._seconds(1) > _LONG_SECONDS:
            return
        repeats = 2
        while repeats < _MOST_REPEATS and (slope := self._slope(repeats)) * repeats < _SAMPLE_SECONDS / 2:
            repeats = min(int(_SAMPLE_SECONDS / max(slope, _SAMPLE_SECONDS / 16 / repeats)), _MOST_REPEATS)
        self._repeats = repeats

    def sample_us(self) -> float:
        if self._unused_us:
            return self._unused_us.pop()
        return 1e6 * (self._slope(self._repeats) if self._repeats else self._seconds(1))

    def _slope(self, repeats: int) -> float:
        once = min(self._seconds(1), self._seconds(1))
        many = self._seconds(1 + repeats)
        # Noise can hide a tiny kernel, whose time is then at most its share of the call.
        return (many - once) / repeats if many > 1.1 * once else many / (1 + repeats)

    def _seconds(self, count: int) -> float:
        return seconds_of(lambda: self._run(count))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def trial_samples(sample_us: Callable[[], float], hopeless_us: float) -> tuple[float, ...]:
    first = sample_us()
    if first > min(hopeless_us, _SLOW_SECONDS * 1e6):
        return (first,)
    return (first, *(sample_us() for _ in range(_TRIAL_SAMPLES - 1)))


def in_turns(samplers: Sequence[Callable[[], float]]) -> list[tuple[float, ...]]:
    """Each round starts with another runner, so drift hits all alike. One that is far behind drops out."""
    samples: list[list[float]] = [[] for _ in samplers]
    running = list(range(len(samplers)))
    for round_ in range(ROUNDS):
        shift = round_ % len(running)
        for index in running[shift:] + running[:shift]:
            samples[index].append(samplers[index]())
        lead = min(statistics.median(samples[index]) for index in running)
        running = [index for index in running if not _far_behind(samples[index], lead)]
        if len(running) == 1 and lead > _SLOW_SECONDS * 1e6:
            break
    return [tuple(own) for own in samples]


def _far_behind(samples_us: Sequence[float], lead_us: float) -> bool:
    return min(samples_us) > max(_OUT_OF_THE_RACE * lead_us, _SLOW_SECONDS * 1e6)
