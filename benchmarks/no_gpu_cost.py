"""What the headline search costs with no GPU, in CPU seconds and memory.

python benchmarks/no_gpu_cost.py [TRIALS...]
"""

import contextlib
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

HEADLINE = [sys.executable, "-m", "tuner", "search", "attention", "--shape", "2x10x4096x64"]
UNCACHED = ["--device", "none", "--target", "mi300x", "--cache-size", "0", "--json"]


def cpu_seconds(process: psutil.Process) -> float:
    """With its finished children."""
    return sum(process.cpu_times()[:4])


def measure(trials: int, out: Path) -> None:
    with (out / "run.json").open("w+") as output:
        command = [*HEADLINE, *UNCACHED, "--trials", str(trials), "--out", out]
        search = psutil.Process(subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL).pid)
        peak, first_compile = 0, None
        # The process is left unreaped, so that its own time can be told from its children's.
        while not os.waitid(os.P_PID, search.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            with contextlib.suppress(psutil.Error):
                family = [search, *search.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if first_compile is None and any("spec-path" in " ".join(m.cmdline()) for m in family):
                    first_compile = sum(map(cpu_seconds, family))
            time.sleep(0.05)
        own, total = sum(search.cpu_times()[:2]), cpu_seconds(search)
        output.seek(0)
        with Path(json.load(output)["csv"]).open(encoding="utf-8-sig", newline="") as table:
            compiled = sum(bool(row["time_us"]) for row in csv.DictReader(table))
    print(
        f"{trials} trials: {total:.1f} CPU s, of which the tuner's own {own:.1f} ({own / total:.1%},"
        f" {1e3 * own / trials:.0f} ms a trial); first candidate after {first_compile:.1f} CPU s;"
        f" at most {peak / 1e6:.0f} MB resident in all processes; {compiled} compiled"
    )


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or [64]):
        with tempfile.TemporaryDirectory() as folder:
            measure(count, Path(folder))
