"""Best found over the table's best: the median of 10 seeds, for each sampler.

python benchmarks/replay_samplers.py TABLE.csv... [--leave-out] [--worst]
"""

import argparse
import dataclasses
import math
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from model_fit import constants_without, using

from tuner.cost.gpu import CONSTANTS, Constants
from tuner.tuning.replay.loop import replay
from tuner.tuning.replay.tables import Table, read_table

BUDGETS = (32, 64)
# A sampler, its trials in flight, and by what factor at most each constant of the prior is put off.
RUNS = {
    "guided": ("guided", 1, 1),
    "guided, 16 in flight": ("guided", 16, 1),
    "guided, spoilt prior": ("guided", 1, 4),
    "tpe": ("tpe", 1, 1),
    "random": ("random", 1, 1),
}


def spoilt(constants: Constants, factor: float, seed: int) -> Constants:
    values = np.array(dataclasses.astuple(constants))
    return Constants(*values * factor ** np.random.default_rng(seed).uniform(-1, 1, len(values)))


def ratios(table: Table, sampler: str, in_flight: int, factor: float, seed: int) -> list[float]:
    """One per budget. A shorter replay is the start of a longer one."""
    backend = table.target.backend
    with using(backend, spoilt(CONSTANTS[backend], factor, seed)):
        rows = replay(table, sampler, max(BUDGETS), seed, in_flight).results
    times = [table.times_us[row] or math.inf for row in rows]
    return [min(times[:budget]) / table.best_us for budget in BUDGETS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--worst", action="store_true", help="show the worst seed in place of the median")
    parser.add_argument("--leave-out", action="store_true", help="fit the prior to the other tables first")
    arguments = parser.parse_args()
    tables = {path.stem: read_table(path) for path in arguments.tables}
    known = list(tables.values()) if arguments.leave_out else []
    over_seeds = max if arguments.worst else median
    print("| After 32 / 64 trials |", " | ".join(RUNS), "|")
    print("|---" * (len(RUNS) + 1) + "|")
    lines = []
    for name, table in tables.items():
        with using(table.target.backend, constants_without(table, known)):
            found = [[ratios(table, *run, seed) for seed in range(arguments.seeds)] for run in RUNS.values()]
        lines.append(np.apply_along_axis(over_seeds, 1, found))
        show(name, lines[-1])
    show("Geometric mean", np.apply_along_axis(geometric_mean, 0, lines))


def show(name: str, line: np.ndarray) -> None:
    cells = (" / ".join(f"{ratio:.3f}" for ratio in cell) for cell in line)
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
