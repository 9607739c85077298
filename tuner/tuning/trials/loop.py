"""The loop that keeps every core compiling while the device measures."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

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


@dataclass(frozen=True)
class TrialLoop:
    """`finished` hears of each trial, on the calling thread, once the study has it."""

    testbed: Testbed
    study: Study
    evaluator: Evaluator
    finished: Callable[[Trial, Evaluation], None]

    def spent(self, problem: Problem, budget: int) -> int:
        """How much of `budget` the study's trials have used up."""
        return (self.study.inheritance or Inheritance()).spent(self._legal(problem), budget, self.study.kinds)

    def run_configs(self, problem: Problem, budget: int, deadline: float, *, learning: bool) -> None:
        """Runs until `budget` configs have been tried, in this run or earlier ones, or until `deadline`."""
        testbed, study = self.testbed, self.study

        def attempt(config: Config) -> Evaluation:
            return self.evaluator.evaluate(
                marked_entry(render_entry(problem, testbed.target, config)), config
            )

        begun = earlier = self.spent(problem, budget)
        window = self._window(budget, learning)
        worked = {kind_of(t.config) for t in self._legal(problem) if t.config and t.measurement.time_us}
        failures: Counter[str] = Counter()
        in_flight: dict[Future[Evaluation], tuple[int, Config]] = {}
        with testbed.threads(window + 1) as threads:
            baseline = threads.submit(self.evaluator.baseline)
            while True:
                hopeless = {kind for kind, count in failures.items() if count >= PATIENCE} - worked
                while len(in_flight) < window and begun < budget:
                    if (begun > earlier and time.monotonic() > deadline) or not (
                        asked := study.ask(hopeless)
                    ):
                        break
                    in_flight[threads.submit(attempt, asked[1])] = asked
                    begun += 1
                if not in_flight:
                    break
                # Estimates return in order, so that a seed gives the same spec on every host.
                done = (
                    wait(in_flight, return_when=FIRST_COMPLETED).done
                    if testbed.measuring
                    else [next(iter(in_flight))]
                )
                for future in done:
                    number, config = in_flight.pop(future)
                    evaluation = future.result()
                    measurement = evaluation.measurement
                    self._tell(Trial(number, config, measurement), evaluation)
                    if measurement.time_us:
                        worked.add(kind_of(config))
                    failures[kind_of(config)] += measurement.status not in (
                        Status.TIMEOUT,
                        Status.WRONG_RESULT,
                    )
            baseline.result()

    def run_hand_written(self, specs: Mapping[str, Library]) -> None:
        """`specs` are by their labels. Each is tried once, unless it timed out."""
        tried = {trial.label for trial in self.study.trials if trial.measurement.status is not Status.TIMEOUT}
        with self.testbed.threads(1) as threads:
            for label, spec in specs.items():
                if label not in tried:
                    number = self.study.add(label)
                    evaluation = threads.submit(self.evaluator.evaluate, marked_library(spec), None).result()
                    self._tell(Trial(number, None, evaluation.measurement, label), evaluation)

    def _legal(self, problem: Problem) -> list[Trial]:
        """An earlier release may have tried what is now illegal."""
        target = self.testbed.target
        return [t for t in self.study.trials if t.config and not violation(problem, target, t.config)]

    def _tell(self, trial: Trial, evaluation: Evaluation) -> None:
        self.study.tell(trial.number, trial.measurement)
        self.finished(trial, evaluation)

    def _window(self, budget: int, learning: bool) -> int:
        """Trials in flight. More keep the cores busy, and fewer let a sampler learn between them."""
        slots, measuring = self.testbed.workers.slots, self.testbed.measuring
        filled = slots + (max(slots // 2, 1) if measuring else 0)
        if not learning:
            return 2 * filled
        return min(max(PATIENCE, budget // 4), filled if measuring else 64)
