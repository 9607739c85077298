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
_AGREEMENT = 1.1


class Stopwatch:
    """`run(count)` runs the kernel `count` times in one call. It has run once, in `first_seconds`.

    While every core compiles, a call may be delayed by milliseconds, but it is never early. So a slope starts
    from the quickest single run so far, and a sample can only be too high.
    """

    def __init__(self, run: Callable[[int], object], first_seconds: float) -> None:
        self._run = run
        self._repeats = 0
        self._once = first_seconds
        self._unused_us = [first_seconds * 1e6] if first_seconds > _SLOW_SECONDS else []
        if self._unused_us or self._run_once() > _LONG_SECONDS:
            return
        repeats = 2
        while repeats < _MOST_REPEATS:
            slope = min(self._slope(repeats), self._once)
            if slope * repeats >= _SAMPLE_SECONDS / 2:
                break
            repeats = min(int(_SAMPLE_SECONDS / max(slope, _SAMPLE_SECONDS / 16 / repeats)), _MOST_REPEATS)
        self._repeats = repeats

    def sample_us(self) -> float:
        if self._unused_us:
            return self._unused_us.pop()
        return 1e6 * (self._slope(self._repeats) if self._repeats else self._seconds(1))

    def _slope(self, repeats: int) -> float:
        once, many = self._run_once(), self._seconds(1 + repeats)
        # Noise can hide a tiny kernel, whose time is then at most its share of the call.
        return (many - once) / repeats if many > 1.1 * once else many / (1 + repeats)

    def _run_once(self) -> float:
        self._once = min(self._once, self._seconds(1))
        return self._once

    def _seconds(self, count: int) -> float:
        return seconds_of(lambda: self._run(count))


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def trial_samples(sample_us: Callable[[], float], hopeless_us: float) -> tuple[float, ...]:
    """A hopeless kernel gets one timing. One short enough to be mostly a delay must agree with a second."""
    samples = [sample_us()]
    if samples[0] > min(max(hopeless_us, _LONG_SECONDS * 1e6), _SLOW_SECONDS * 1e6):
        return tuple(samples)
    samples.append(sample_us())
    if min(samples) > hopeless_us and max(samples) < _AGREEMENT * min(samples):
        return tuple(samples)
    return (*samples, *(sample_us() for _ in range(_TRIAL_SAMPLES - 2)))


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
