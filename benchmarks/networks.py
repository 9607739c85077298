"""Tuned networks against `torch.compile`, on an NVIDIA GPU. Prints a Markdown table.

python benchmarks/networks.py [NETWORK]... [--unseen] [--time-limit SECONDS] [--deeper NETWORK]... [--kernels]
                              [--out DIR]

Each network is searched as an `nn.Module` in f16 with `--tune-flags`, built with the flags that the search
prints, and timed in turns with `torch.compile` in its default mode. A time is the sum of all that a call runs
on the device, from the CUDA profiler. An error is the relative distance from PyTorch's outputs in f32.
"Untried" is the largest share of the tuned time in one kernel that had no trials.
--deeper searches the network again with one more layer, into the same folder. --kernels lists every kernel.
The exit status is 1 if a search fails, or if an error is over three times that of `torch.compile`.
All that PyTorch prints goes to DIR/pytorch.log, or without --out to results/pytorch.log.
"""

import argparse
import contextlib
import multiprocessing
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

from versus import deployed
from versus.deployed import COMPILED, TUNED, Measured
from versus.networks import NETWORKS, UNSEEN
from versus.output import LOG_FILE, divert_to

import tuner

COLUMNS = (
    "Network",
    "Search, s",
    "Trials",
    "Untried",
    "Tuned, µs",
    "`torch.compile`, µs",
    "Ratio",
    "Errors",
    "Flags",
)
MOST_ERROR_RATIO = 3


def untried_share(run: tuner.SearchResult, measured: Measured) -> float:
    """A copy that the runtime makes is no dispatch, and has no trials either."""

    def key(name: str) -> str:
        return re.sub(r"\W|_", "", name)

    tried = {key(result.name) for result in run.results}
    timing = measured.timings[TUNED]
    return max((us for name, us in timing.kernels.items() if key(name) not in tried), default=0) / timing.us


def row(name: str, more_layers: int, child: Executor, options: argparse.Namespace) -> float | None:
    """Prints it, and returns the ratio unless something is wrong."""
    network = (NETWORKS | UNSEEN)[name]
    title = network.title + ", with one more layer" * more_layers
    module, inputs = network.in_f16(more_layers)
    start = time.monotonic()
    run = tuner.search(module, inputs, tune_flags=True, time_limit=options.time_limit, out=options.out / name)
    seconds = time.monotonic() - start
    if run.end_to_end.failed:
        print(f"| {title} | {seconds:.0f} | failed: {run.end_to_end.note} |", flush=True)
        return None
    measured = child.submit(deployed.measure, name, more_layers, run).result()
    tuned_us, compiled_us = (measured.timings[own].us for own in (TUNED, COMPILED))
    flags = next(trial.flags for trial in run.flag_trials if trial.chosen)
    cells = (
        *(title, f"{seconds:.0f}", sum(len(result.trials) for result in run.results)),
        *(f"{untried_share(run, measured):.1%}", f"{tuned_us:,.1f}", f"{compiled_us:,.1f}"),
        f"{tuned_us / compiled_us:.2f}",
        f"{measured.errors[TUNED]:.1e}, {measured.errors[COMPILED]:.1e}",
        " ".join(f"`{flag}`" for flag in flags),
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    for contender, timing in measured.timings.items() if options.kernels else ():
        for kernel, us in timing.kernels.items():
            print(f"{contender:>14} {us:8.1f} µs  {kernel[:100]}", file=sys.stderr, flush=True)
    is_right = measured.errors[TUNED] <= MOST_ERROR_RATIO * measured.errors[COMPILED]
    return tuned_us / compiled_us if is_right and not run.failed else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("networks", nargs="*", metavar="NETWORK", help=", ".join(NETWORKS | UNSEEN))
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--time-limit", type=float, default=120)
    parser.add_argument("--deeper", action="append", default=[], choices=NETWORKS | UNSEEN, metavar="NETWORK")
    parser.add_argument("--kernels", action="store_true")
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    names = options.networks or list(UNSEEN if options.unseen else NETWORKS)
    if unknown := set(names) - {*NETWORKS, *UNSEEN}:
        parser.error(f"unknown network {min(unknown)}")
    log = (options.out or Path("results")) / LOG_FILE
    log.parent.mkdir(parents=True, exist_ok=True)
    spawn = multiprocessing.get_context("spawn")
    with contextlib.ExitStack() as stack:
        options.out = options.out or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # A process for each, so that PyTorch compiles them all at once, and has ended before a search begins.
        children = {
            (name, more): stack.enter_context(ProcessPoolExecutor(1, spawn, divert_to, (log,)))
            for name in names
            for more in range(1 + (name in options.deeper))
        }
        for prepared in [child.submit(deployed.prepare, *case) for case, child in children.items()]:
            prepared.result()
        print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|", flush=True)
        ratios = {case: row(*case, child, options) for case, child in children.items()}
    if None in ratios.values():
        return 1
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios[name, 0] for name in names):.2f}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
