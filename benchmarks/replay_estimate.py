"""What `tuner replay --estimate` chooses, with the model fitted to the other tables only.

python benchmarks/replay_estimate.py TABLE.csv... [--shipped]
"""

import argparse
from pathlib import Path
from statistics import geometric_mean, median

from model_fit import constants_without, using

from tuner.tuning.replay.estimator import estimator
from tuner.tuning.replay.loop import replay
from tuner.tuning.replay.tables import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=64)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shipped", action="store_true", help="fit nothing, and use the shipped constants")
    arguments = parser.parse_args()
    tables = {path.stem: read_table(path) for path in arguments.tables}
    known = [] if arguments.shipped else list(tables.values())
    print("| Table | Chosen over best | Median error | Largest error |\n|---|---|---|---|")
    ratios = []
    for name, table in tables.items():
        with using(table.target.backend, constants_without(table, known)), estimator(table) as evaluate:
            result = replay(table, "guided", arguments.trials, arguments.seed, 8, evaluate)
        errors = [abs(estimate / table.times_us[row] - 1) for row, estimate in result.times_us.items()]
        ratios.append(table.times_us[result.best_row] / table.best_us)
        print(f"| {name} | {ratios[-1]:.2f} | {median(errors):.0%} | {max(errors):.0%} |", flush=True)
    print(f"| Geometric mean | {geometric_mean(ratios):.2f} | | |")


if __name__ == "__main__":
    main()
