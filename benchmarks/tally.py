"""Counts the trials of runs by status: python benchmarks/tally.py RESULTS_DIR... [--errors]"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path

NOT_COMPILED = ("compile_failed", "not_applied", "crashed", "timeout")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="show each distinct error")
    arguments = parser.parse_args()
    groups = defaultdict(list)
    for table in sorted(path for folder in arguments.folders for path in folder.rglob("trials.csv")):
        with table.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                groups[row["target"], row["workload"]].append(row)
    totals = defaultdict(Counter)
    for (target, workload), rows in groups.items():
        statuses = Counter(row["status"] for row in rows)
        totals[target] += statuses
        print(f"{target:9} {workload:62} {describe(statuses)}")
        if arguments.errors:
            for error, count in Counter(row["error"][:130] for row in rows if not row["time_us"]).most_common(
                2
            ):
                print(f"{'':12}{count} x {error}")
    for target, statuses in totals.items():
        print(f"{target:9} {'all':62} {describe(statuses)}")


def describe(statuses: Counter) -> str:
    compiled = 1 - sum(statuses[status] for status in NOT_COMPILED) / statuses.total()
    return f"{compiled:6.1%} compile  " + ", ".join(f"{count} {status}" for status, count in statuses.items())


if __name__ == "__main__":
    main()
