"""Runs the real study and sampler against a recorded table."""

from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from tuner.tuning.replay.tables import Table
from tuner.tuning.samplers.legal import valid_time
from tuner.tuning.studies.study import Study
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Status


@dataclass(frozen=True)
class Replay:
    """`results` holds each row that was tried, in order."""

    results: dict[int, Measurement]

    @property
    def times_us(self) -> dict[int, float]:
        return {row: time for row, result in self.results.items() if (time := valid_time(result))}

    @property
    def best_row(self) -> int | None:
        times = self.times_us
        return min(times, key=times.__getitem__, default=None)


def replay(
    table: Table,
    sampler: str,
    trials: int,
    seed: int,
    in_flight: int = 1,
    evaluate: Callable[[Config], Measurement] | None = None,
) -> Replay:
    """With `evaluate`, its results stand in for the table's times. A failed row fails either way.

    Results return in the order asked, so a seed always gives the same rows.
    """

    def result_of(row: int) -> Measurement:
        if table.times_us[row] is None:
            return Measurement(Status.CRASHED, table.source, error="the table marks this row as failed")
        if evaluate:
            return evaluate(table.assumed_configs[row])
        return Measurement(Status.OK, table.source, table.times_us[row])

    rows = _rows_by_config(table)
    study = Study(None, {}, table.problem, table.target, list(rows), sampler, seed)
    results: dict[int, Measurement] = {}
    flying: deque[tuple[int, int, Future[Measurement]]] = deque()
    pool = ThreadPoolExecutor(in_flight)
    try:
        while True:
            while len(flying) < min(in_flight, trials - len(results)) and (asked := study.ask()):
                number, config = asked
                flying.append((number, rows[config], pool.submit(result_of, rows[config])))
            if not flying:
                return Replay(results)
            number, row, result = flying.popleft()
            results[row] = result.result()
            study.tell(number, results[row])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _rows_by_config(table: Table) -> dict[Config, int]:
    """Rows that look alike may differ in a knob that was not recorded, so each stays a choice of its own."""
    seen: Counter[Config] = Counter()
    rows = {}
    for row, config in enumerate(table.assumed_configs):
        rows[Config(config, repeat=seen[config]) if seen[config] else config] = row
        seen[config] += 1
    return rows
