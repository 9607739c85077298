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
_OUT_OF_THE_RACE = 2.0
_MOST_SAMPLES = 12
# The kernels that are timed beside the default in a dispatch's finals.
_USUAL_RIVALS = 5
# The least number of samples, and how closely the two quickest must agree.
_FOR_THE_PROMISING = (4, 1.015)
_FOR_THE_HOPELESS = (2, 1.04)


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
        if not self._unused_us and self._run_once() < _LONG_SECONDS:
            self._repeats = 2

    def sample_us(self) -> float:
        if self._unused_us:
            return self._unused_us.pop()
        if not self._repeats:
            return 1e6 * self._seconds(1)
        # A delay can make too few repeats look enough, so every sample may raise their number.
        while True:
            slope, repeats = self._slope(self._repeats), self._repeats
            at_most = min(slope, self._once)
            if at_most * repeats >= _SAMPLE_SECONDS / 2 or repeats == _MOST_REPEATS:
                return 1e6 * slope
            self._repeats = min(
                int(_SAMPLE_SECONDS / max(at_most, _SAMPLE_SECONDS / 16 / repeats)), _MOST_REPEATS
            )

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
    """Samples until the two quickest agree, as delayed ones seldom do. A long, hopeless kernel gets one."""
    samples = [sample_us()]
    if samples[0] > min(max(hopeless_us, _LONG_SECONDS * 1e6), _SLOW_SECONDS * 1e6):
        return tuple(samples)
    while len(samples) < _MOST_SAMPLES and sum(samples) < 2 * _SLOW_SECONDS * 1e6:
        samples.append(sample_us())
        quickest, second, *_ = sorted(samples)
        least, agreement = _FOR_THE_HOPELESS if quickest > hopeless_us else _FOR_THE_PROMISING
        if len(samples) >= least and second <= agreement * quickest:
            break
    return tuple(samples)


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


def race_seconds(default_us: float, best_us: float) -> float:
    """Roughly how long the finals of one dispatch hold the device."""
    default, best = (max(time_us / 1e6, 1.5 * _SAMPLE_SECONDS) for time_us in (default_us, best_us))
    return ROUNDS * (min(default, _SLOW_SECONDS) + _USUAL_RIVALS * best) + default


def _far_behind(samples_us: Sequence[float], lead_us: float) -> bool:
    return min(samples_us) > max(_OUT_OF_THE_RACE * lead_us, _SLOW_SECONDS * 1e6)
