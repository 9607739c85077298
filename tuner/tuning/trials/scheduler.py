"""Keeps every core compiling across dispatches, and gives a limited time to those that can gain most."""

import contextlib
import math
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass

from tuner.errors import InputError, TunerError
from tuner.tuning.trials.evaluator import Evaluation
from tuner.tuning.trials.loop import TrialLoop
from tuner.tuning.trials.testbed import Testbed
from tuner.workers.timing import race_seconds

# A dispatch with this share of the time gets its opening trials, a few at a time, before any gets more.
HEAVY_SHARE = 0.01
OPENING_TRIALS = 6
_BURST = 3
# After this many trials that found nothing better, a gain counts half.
_HALF_LIFE = 16
_UNKNOWN = 30
_IMPROVEMENT = 0.99
# A legal set can take tens of megabytes.
_MOST_OPEN = 12
_MOST_THREADS = 4096
_LATENCIES = 16
_MOST_RESERVED = 0.5


@dataclass(eq=False)
class Stake:
    """What one study could gain: `calls` times the way from its best time down to `floor_us`.

    `open` starts or continues its trials, and `close` frees what only they need. Its finals time `races`
    dispatches, and cost as much again as `finals_trials` trials. `error` is what ended it.
    """

    open: Callable[[], TrialLoop]
    close: Callable[[], None]
    calls: int = 1
    default_us: float = math.inf
    floor_us: float = 1.0
    races: int = 0
    finals_trials: int = 0
    loop: TrialLoop | None = None
    error: TunerError | None = None
    started: bool = False
    done: bool = False
    begun: int = 0
    best_us: float = math.inf
    improved_at: int = 0

    @property
    def total_us(self) -> float:
        """A dispatch that nothing runs yet counts as a slow one."""
        time_us = min(self.best_us, self.default_us)
        return self.calls * (time_us if time_us < math.inf else _UNKNOWN * self.floor_us)

    @property
    def race_seconds(self) -> float:
        best_us = self.total_us / self.calls
        return self.races * race_seconds(self.default_us if self.default_us < math.inf else best_us, best_us)

    @property
    def gain_us(self) -> float:
        """The floor is a guess, so some gain is always thought possible."""
        return max(self.total_us - self.calls * self.floor_us, 0.05 * self.total_us)

    @property
    def promise(self) -> float:
        """The gain that one more trial may bring."""
        staleness = (self.begun - self.improved_at) / _HALF_LIFE
        return float(self.gain_us / (self.begun + OPENING_TRIALS) * 0.5**staleness)


class Scheduler:
    """Studies are asked and told on the calling thread. `bugs_named` makes a bug a TunerError."""

    def __init__(
        self, testbed: Testbed, bugs_named: Callable[[], contextlib.AbstractContextManager[None]]
    ) -> None:
        self._testbed = testbed
        self._bugs_named = bugs_named
        self._in_flight: dict[Future[Evaluation], tuple[Stake, float]] = {}
        self._waiting: set[Stake] = set()
        self._latencies: deque[float] = deque(maxlen=_LATENCIES)

    def run(self, stakes: Sequence[Stake], deadline: float, *, insist: bool = True) -> None:
        """Returns early enough for the finals to end by `deadline`. It may `insist` on one trial."""
        start, end = time.monotonic(), deadline
        with self._testbed.threads(_MOST_THREADS) as threads:
            while True:
                if deadline == math.inf:
                    self._fill_in_order(stakes, threads)
                else:
                    reserved = min(self._closing_seconds(stakes), _MOST_RESERVED * (deadline - start))
                    end = deadline - max(reserved, 0) if time.monotonic() <= end else end
                    self._testbed.cutoff.at = end
                    self._fill_by_gain(stakes, threads, end, insist)
                if not self._in_flight:
                    break
                self._finish_some()
        self._testbed.cutoff.at = math.inf
        for stake in stakes:
            self._close(stake)

    def _fill_in_order(self, stakes: Sequence[Stake], threads: Executor) -> None:
        """A study always has its whole window, so what it is asked does not depend on the number of cores."""
        for stake in stakes:
            if stake.loop or len(self._in_flight) < self._testbed.capacity:
                while self._is_ready(stake):
                    self._begin(stake, threads)

    def _fill_by_gain(self, stakes: Sequence[Stake], threads: Executor, end: float, insist: bool) -> None:
        heavy_us = HEAVY_SHARE * sum(stake.total_us for stake in stakes)

        def turn(stake: Stake) -> tuple[int, float]:
            if stake.begun < OPENING_TRIALS and stake.total_us >= heavy_us:
                return stake.begun // _BURST, -stake.total_us
            return OPENING_TRIALS, -stake.promise

        while len(self._in_flight) < self._testbed.capacity:
            ready = [stake for stake in stakes if self._is_ready(stake)]
            owed = insist and not any(stake.started for stake in stakes)
            if not ready or (time.monotonic() > end and not owed):
                return
            self._begin(min(ready, key=turn), threads)
            opened = [stake for stake in stakes if stake.loop]
            idle = [stake for stake in opened if stake.loop and not stake.loop.in_flight]
            if len(opened) > _MOST_OPEN and idle:
                self._close(max(idle, key=turn))

    def _is_ready(self, stake: Stake) -> bool:
        return not (stake.done or stake in self._waiting) and (stake.loop is None or stake.loop.has_room)

    def _begin(self, stake: Stake, threads: Executor) -> None:
        with self._charged_to(stake):
            loop = stake.loop = stake.loop or stake.open()
            stake.started = True
            if future := loop.begin(threads) if loop.has_room else None:
                self._in_flight[future] = stake, time.monotonic()
            else:
                self._waiting.add(stake)
            stake.begun, stake.best_us = loop.begun, loop.best_us
            if not loop.in_flight:
                stake.done = True
                self._close(stake)

    def _finish_some(self) -> None:
        # Estimates return in order, so that a seed gives the same spec on every host.
        awaited = self._in_flight if self._testbed.measuring else [next(iter(self._in_flight))]
        for future in wait(awaited, return_when=FIRST_COMPLETED).done:
            stake, start = self._in_flight.pop(future)
            self._latencies.append(time.monotonic() - start)
            self._waiting.discard(stake)
            if loop := stake.loop:
                with self._charged_to(stake):
                    loop.finish(future)
                if loop.best_us < _IMPROVEMENT * stake.best_us:
                    stake.improved_at = loop.begun
                stake.best_us = loop.best_us
                if loop.begun >= loop.budget and not loop.in_flight:
                    stake.done = True
                    self._close(stake)

    def _closing_seconds(self, stakes: Sequence[Stake]) -> float:
        """For the trials in flight, and for the finals."""
        started = [stake for stake in stakes if stake.started and not stake.error]
        races = sum(stake.race_seconds for stake in started)
        rounds = 1 + sum(stake.finals_trials for stake in started) / self._testbed.capacity
        return races + rounds * statistics.median(self._latencies or [0])

    def _close(self, stake: Stake) -> None:
        if stake.loop:
            stake.loop = None
            stake.close()

    @contextlib.contextmanager
    def _charged_to(self, stake: Stake) -> Iterator[None]:
        try:
            with self._bugs_named():
                yield
        except InputError:
            raise
        except TunerError as error:
            stake.error, stake.done = error, True
            self._close(stake)
