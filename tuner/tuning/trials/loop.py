"""The loop that keeps every core compiling while the device measures."""

import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tuner.specs.entries import render_entry
from tuner.specs.marked import MarkedSpec, marked_entry, marked_library
from tuner.tuning.search.context import Context
from tuner.tuning.studies.study import Study
from tuner.tuning.trials.evaluator import Evaluator
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Status, Trial
from tuner.values.problem import Problem

# If this many trials fail before one works, the rest would too.
PATIENCE = 8


def spec_for(context: Context, problem: Problem, config: Config) -> MarkedSpec:
    return marked_entry(render_entry(problem, context.target, config))


@contextlib.contextmanager
def threads_for(context: Context, count: int) -> Iterator[ThreadPoolExecutor]:
    """On Ctrl-C, stops the children before it waits for the threads."""
    with ThreadPoolExecutor(max(count, 1)) as threads:
        try:
            yield threads
        except KeyboardInterrupt:
            context.workers.cancel()
            raise


def run_trials(
    context: Context, study: Study, evaluator: Evaluator, problem: Problem, budget: int, deadline: float
) -> None:
    """Runs until `budget` configs have been tried, in this run or earlier ones, or until `deadline`."""

    def attempt(config: Config) -> Measurement:
        return evaluator.evaluate(spec_for(context, problem, config), config)

    finished = [trial.measurement for trial in study.trials if trial.config]
    begun, window = len(finished), _window(context, budget)
    failures = 0 if all(measurement.time_us is None for measurement in finished) else None
    first_of_run = begun
    in_flight: dict[Future[Measurement], tuple[int, Config]] = {}
    with threads_for(context, window + 1) as threads:
        baseline = threads.submit(evaluator.baseline)
        while True:
            while len(in_flight) < window and begun < budget and (failures or 0) < PATIENCE:
                if (begun > first_of_run and time.monotonic() > deadline) or (asked := study.ask()) is None:
                    break
                in_flight[threads.submit(attempt, asked[1])] = asked
                begun += 1
            if not in_flight:
                break
            # Estimates return in order, so that a seed gives the same spec on every host.
            done = (
                wait(in_flight, return_when=FIRST_COMPLETED).done
                if context.measuring
                else [next(iter(in_flight))]
            )
            for future in done:
                number, config = in_flight.pop(future)
                measurement = future.result()
                study.tell(number, measurement)
                context.progress.advance(Trial(number, config, measurement))
                if failures is not None:
                    failures = (
                        None
                        if measurement.time_us is not None
                        else failures + (measurement.status is not Status.TIMEOUT)
                    )
        baseline.result()


def run_candidates(context: Context, study: Study, evaluator: Evaluator) -> None:
    """A hand-written spec is tried once, unless it timed out."""
    tried = {trial.label for trial in study.trials if trial.measurement.status is not Status.TIMEOUT}
    pending = {label: spec for label, spec in context.candidates.items() if label not in tried}
    with threads_for(context, 1) as threads:
        for label, spec in pending.items():
            number, measurement = (
                study.add(label),
                threads.submit(evaluator.evaluate, marked_library(spec), None).result(),
            )
            study.tell(number, measurement)
            context.progress.advance(Trial(number, None, measurement, label))


def _window(context: Context, budget: int) -> int:
    """Trials in flight. More keep the cores busy, and fewer let the sampler learn between them."""
    slots = context.workers.slots
    filled = slots + (max(slots // 2, 1) if context.measuring else 0)
    if context.settings.sampler in ("random", "exhaustive"):
        return 2 * filled
    learning = max(PATIENCE, budget // 4)
    return min(filled, learning) if context.measuring else min(learning, 64)
