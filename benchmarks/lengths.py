"""One entry for a dynamic length against a search at each static length. Prints a Markdown table.

python benchmarks/lengths.py [--heads N] [--kv-heads N] [--at N,N,...] [--trials N] [--target NAME]

The op is causal attention with a head size of 128, at O3. At each length the two entries are timed in turns,
because a card's clock depends on what ran before. The last column compares the searches' own finals.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import tuner
from tuner.tuning.plan import make_plan
from tuner.tuning.search.run import run_search
from tuner.tuning.search.setup import opened
from tuner.tuning.settings import Settings, parse_lengths
from tuner.workers.cases import Case, case_of
from tuner.workloads.request import Request

COLUMNS = ("Length", "IREE's default", "Dynamic entry", "Static entry", "Ratio", "Ratio in the finals")


@dataclass(frozen=True)
class Searched:
    """`cases` are the op at each length over which it was ranked, and `module` is its build with the spec."""

    result: tuner.DispatchResult
    cases: list[Case]
    module: bytes


def searched(request: Request, settings: Settings) -> Searched:
    run = run_search(request, None, settings, tuner.Progress())
    (result,) = run.results
    if run.failed or result.source != "measured":
        sys.exit(f"{request.shape} has no measured entry: {result.verdict}")
    print(f"{request.shape}: {result.config}", file=sys.stderr)
    with opened(request, None, settings, tuner.Progress()) as setup:
        testbed = setup.testbed
        (group,) = make_plan(testbed.compiler, setup.workloads.only, (), print).groups
        (dispatch,) = group.dispatches
        module = testbed.workers.build(testbed.job(dispatch, run.spec.read_text("utf-8"))).module
    return Searched(result, [case_of(own, settings.seed, group.mask) for own in dispatch.ranked], module)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--heads", type=int, default=32)
    parser.add_argument("--kv-heads", type=int)
    parser.add_argument("--at", type=parse_lengths, default="77,512,4096")
    parser.add_argument("--trials", type=int)
    parser.add_argument("--target", default="auto")
    options = parser.parse_args()

    def op(length: int | str, out: str, at: tuple[int, ...] = ()) -> tuple[Request, Settings]:
        shape, flags = f"1x{options.heads}x{length}x128", ("--iree-opt-level=O3",)
        return (
            Request("attention", shape, kv_heads=options.kv_heads, mask="causal"),
            # A folder for each, so that no search learns from another.
            Settings(options.target, trials=options.trials, iree_flags=flags, out=Path(out, shape), at=at),
        )

    with tempfile.TemporaryDirectory() as out:
        dynamic = searched(*op("?", out, options.at))
        statics = [searched(*op(own.length, out)) for own in dynamic.result.by_length]
        print(f"Times are in µs. The dynamic entry was checked on: {dynamic.result.checked_on}.\n")
        print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
        request, settings = op("?", out, options.at)
        with opened(request, None, settings, tuner.Progress()) as setup:
            workers, device = setup.testbed.workers, setup.testbed.hardware.devices[0]
            for own, case, static in zip(dynamic.result.by_length, dynamic.cases, statics, strict=True):
                samples = workers.in_turns(device, [(case, dynamic.module), (static.cases[0], static.module)])
                dynamic_us, static_us = map(statistics.median, samples)
                default = f"{own.default_us:,.1f}" if own.default_us else "fails"
                ratios = f"{dynamic_us / static_us:.2f} | {own.best_us / static.result.best_us:.2f}"
                print(f"| {own.length:,} | {default} | {dynamic_us:,.1f} | {static_us:,.1f} | {ratios} |")


if __name__ == "__main__":
    main()
