"""Begins and finishes the trials of one study, several of which are in flight at once."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future

from tuner.schedules.registry import kind_of
from tuner.schedules.space import violation
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry, marked_library
from tuner.specs.reading.library import Library
from tuner.tuning.studies.inheritance import Inheritance
from tuner.tuning.studies.study import Study
from tuner.tuning.trials.evaluator import Evaluation, Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.measurement import Status, Trial
from tuner.values.problem import Problem

# If this many trials of a kind fail before one works, the rest would too. Not so for wrong numbers.
PATIENCE = 8

Listener = Callable[[Trial, Evaluation], None]


class TrialLoop:
    """Goes on until `budget` configs have been tried, in this run or earlier ones.

    `finished` hears of each trial, on the calling thread, once the study has it.
    """

    def __init__(
        self,
        testbed: Testbed,
        study: Study,
        evaluator: Evaluator,
        problem: Problem,
        budget: int,
        finished: Listener,
        *,
        learning: bool,
    ) -> None:
        self._testbed, self._study, self._evaluator, self._problem = testbed, study, evaluator, problem
        self._finished = finished
        # An earlier release may have tried what is now illegal.
        earlier = [t for t in study.trials if t.config and not violation(problem, testbed.target, t.config)]
        self.budget = budget
        self.begun = (study.inheritance or Inheritance()).spent(earlier, budget, study.kinds)
        self.best_us = min((t.measurement.time_us or math.inf for t in earlier), default=math.inf)
        self.in_flight: dict[Future[Evaluation], tuple[int, Config]] = {}
        self._window = _window(testbed, budget, learning)
        self._worked = {kind_of(t.config) for t in earlier if t.config and t.measurement.time_us}
        self._failures: Counter[str] = Counter()
        self._has_baseline = False

    @property
    def has_room(self) -> bool:
        return len(self.in_flight) < self._window and self.begun < self.budget

    def begin(self, threads: Executor) -> Future[Evaluation] | None:
        """None if no config is worth trying, at least until one of those in flight has finished."""
        pending = Counter(kind_of(config) for _, config in self.in_flight.values())
        failing = {kind for kind, count in self._failures.items() if count + pending[kind] >= PATIENCE}
        if not (asked := self._study.ask(failing - self._worked)):
            return None
        if not self._has_baseline:
            self._has_baseline = True
            threads.submit(self._evaluator.baseline)
        future = threads.submit(self._attempt, asked[1])
        self.in_flight[future] = asked
        self.begun += 1
        return future

    def finish(self, future: Future[Evaluation]) -> None:
        number, config = self.in_flight.pop(future)
        evaluation = future.result()
        measurement = evaluation.measurement
        self._study.tell(number, measurement)
        self._finished(Trial(number, config, measurement), evaluation)
        if measurement.time_us:
            self._worked.add(kind_of(config))
            self.best_us = min(self.best_us, measurement.time_us)
        elif measurement.status not in (Status.TIMEOUT, Status.WRONG_RESULT):
            self._failures[kind_of(config)] += 1

    def _attempt(self, config: Config) -> Evaluation:
        entry = render_entry(self._problem, self._testbed.target, config)
        return self._evaluator.evaluate(marked_entry(entry), config)


def try_hand_written(
    testbed: Testbed, study: Study, evaluator: Evaluator, specs: Mapping[str, Library], finished: Listener
) -> None:
    """`specs` are by their labels. Each is tried once, unless it timed out."""
    tried = {trial.label for trial in study.trials if trial.measurement.status is not Status.TIMEOUT}
    with testbed.threads(1) as threads:
        for label, spec in specs.items():
            if label not in tried:
                number = study.add(label)
                evaluation = threads.submit(evaluator.evaluate, marked_library(spec), None).result()
                study.tell(number, evaluation.measurement)
                finished(Trial(number, None, evaluation.measurement, label), evaluation)


def _window(testbed: Testbed, budget: int, learning: bool) -> int:
    """Trials in flight. More keep the cores busy, and fewer let a sampler learn between them."""
    if not learning:
        return 2 * testbed.capacity
    return min(max(PATIENCE, budget // 4), testbed.capacity if testbed.measuring else 64)
