"""Best found over the table's best: the median of 10 seeds, for each sampler.

python benchmarks/replay_samplers.py TABLE.csv... [--leave-out]
"""

import argparse
import math
from pathlib import Path
from statistics import geometric_mean, median

from model_fit import constants_fitted_without

from tuner.tuning.replay import replay
from tuner.tuning.tables import Table, read_table

BUDGETS = (32, 64)
RUNS = (("guided", 1), ("guided", 16), ("tpe", 1), ("random", 1))


def ratios(table: Table, sampler: str, in_flight: int, seeds: int) -> list[float]:
    """One per budget. A shorter replay is the start of a longer one."""
    runs = [list(replay(table, sampler, max(BUDGETS), seed, in_flight).results) for seed in range(seeds)]
    times = [time or math.inf for time in table.times_us]
    return [
        median(min(times[row] for row in rows[:budget]) for rows in runs) / table.best_us
        for budget in BUDGETS
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--leave-out", action="store_true", help="fit the prior to the other tables first")
    arguments = parser.parse_args()
    tables = {path.stem: read_table(path) for path in arguments.tables}
    print("| After 32 / 64 trials |", " | ".join(f"{name}, {count} in flight" for name, count in RUNS), "|")
    print("|---" * (len(RUNS) + 1) + "|")
    lines = []
    for name, table in tables.items():
        with constants_fitted_without(table, list(tables.values()) if arguments.leave_out else []):
            lines.append([ratios(table, *run, arguments.seeds) for run in RUNS])
        show(name, lines[-1])
    columns = zip(*lines, strict=True)
    show(
        "Geometric mean",
        [[geometric_mean(cells) for cells in zip(*column, strict=True)] for column in columns],
    )


def show(name: str, line: list[list[float]]) -> None:
    print(
        f"| {name} |",
        " | ".join(" / ".join(f"{ratio:.3f}" for ratio in cell) for cell in line),
        "|",
        flush=True,
    )


if __name__ == "__main__":
    main()
