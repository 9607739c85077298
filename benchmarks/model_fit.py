"""Fits the GPU model's constants to replay tables, and shows how each table fares when it is left out.

python benchmarks/model_fit.py TABLE.csv... [--shipped]
"""

import argparse
import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import spearmanr

from tuner.cost.gpu import CONSTANTS, Constants, gpu_time
from tuner.cost.prior import demand_of, prior_us
from tuner.schedules.columns import KnobColumns
from tuner.tuning.replay.tables import Table, read_table

# Every fit starts from, and is drawn towards, round figures that owe nothing to a left-out table.
START = Constants(
    launch_us=3,
    l2_bytes_per_cycle=50,
    shared_cost=1,
    matrix_cost=1,
    write_cost=1,
    spill_cycles=16,
    overlap=2,
    vector_cycles=4,
)
PULL = 0.5


class Timed:
    """A table's rows that have a time."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.configs = [
            config for config, time in zip(table.assumed_configs, table.times_us, strict=True) if time
        ]
        self.times = np.array([time for time in table.times_us if time])
        self.demand = demand_of(table.problem, table.target, KnobColumns(self.configs))

    def predicted(self, constants: Constants) -> np.ndarray:
        return gpu_time(self.table.problem, self.table.target, self.demand, constants).time_us

    def errors(self, constants: Constants) -> np.ndarray:
        """Rows that are fast, or that the model takes for fast, count most, and order more than scale."""
        predicted, actual = np.log(self.predicted(constants)), np.log(self.times)
        weights = np.exp(-2 * np.maximum(np.minimum(predicted, actual) - actual.min() - 0.2, 0))
        errors = predicted - actual
        errors -= 0.6 * np.average(errors, weights=weights**2)
        return errors * weights * np.sqrt(200 / (weights**2).sum())


def fit(tables: Sequence[Table]) -> Constants:
    timed = [Timed(table) for table in tables]
    start = np.array(dataclasses.astuple(START))

    def residuals(steps: np.ndarray) -> np.ndarray:
        constants = Constants(*start * np.exp(steps))
        return np.concatenate([*(rows.errors(constants) for rows in timed), PULL * steps])

    solution = least_squares(residuals, np.zeros(len(start)), loss="soft_l1", f_scale=0.1, ftol=1e-5)
    return Constants(*(float(f"{value:.3g}") for value in start * np.exp(solution.x)))


@contextlib.contextmanager
def using(backend: str, constants: Constants) -> Iterator[None]:
    shipped, CONSTANTS[backend] = CONSTANTS[backend], constants
    try:
        yield
    finally:
        CONSTANTS[backend] = shipped


def constants_without(table: Table, tables: Sequence[Table]) -> Constants:
    """Fitted to the other tables. With no others, they stay as shipped."""
    others = [other for other in tables if other is not table]
    return fit(others) if others else CONSTANTS[table.target.backend]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--shipped", action="store_true", help="fit nothing, and judge the shipped constants")
    arguments = parser.parse_args()
    tables = {path.stem: read_table(path) for path in arguments.tables}
    known = [] if arguments.shipped else list(tables.values())
    print("| Table | Rank correlation | Median error | First pick | Best of 8 | Best of 32 |")
    print("|---|---|---|---|---|---|")
    for name, table in tables.items():
        rows = Timed(table)
        with using(table.target.backend, constants_without(table, known)):
            predicted = prior_us(table.problem, table.target, rows.configs)
        ordered = rows.times[predicted.argsort(kind="stable")] / table.best_us
        picks = " | ".join(f"{ordered[:count].min():.2f}" for count in (1, 8, 32))
        error = np.median(np.abs(predicted / rows.times - 1))
        print(f"| {name} | {spearmanr(predicted, rows.times).statistic:.2f} | {error:.0%} | {picks} |")
    if known:
        print(f"\nFitted to all: {fit(known)}")


if __name__ == "__main__":
    main()
