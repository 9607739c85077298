"""One entry for a dynamic length against a search at each static length. Prints a Markdown table.

python benchmarks/lengths.py [--heads N] [--kv-heads N] [--at N,N,...] [--trials N] [--target NAME]

The op is causal attention with a head size of 128, at O3. The times are those of the searches' finals.
"""

import argparse
import sys
import tempfile

import tuner


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--heads", type=int, default=32)
    parser.add_argument("--kv-heads", type=int)
    parser.add_argument("--at", default="77,512,4096")
    parser.add_argument("--trials", type=int)
    parser.add_argument("--target", default="auto")
    options = parser.parse_args()

    def search(length: int | str, at: str = "") -> tuner.DispatchResult:
        with tempfile.TemporaryDirectory() as out:
            run = tuner.search(
                "attention",
                shape=f"1x{options.heads}x{length}x128",
                kv_heads=options.kv_heads,
                mask="causal",
                at=at,
                trials=options.trials,
                target=options.target,
                iree_flags=["--iree-opt-level=O3"],
                out=out,
            )
        print(f"{length}: {run.results[0].config}", file=sys.stderr)
        return run.results[0]

    dynamic = search("?", options.at)
    print(f"Times are {dynamic.source}, in µs. The dynamic entry was checked on: {dynamic.checked_on}.\n")
    print("| Length | IREE's default | Dynamic entry | Static entry | Ratio |\n|---|---|---|---|---|")
    for own in dynamic.by_length:
        static_us = search(own.length).best_us
        default = f"{own.default_us:,.1f}" if own.default_us else "fails"
        times = f"{own.best_us:,.1f} | {static_us:,.1f} | {own.best_us / static_us:.2f}"
        print(f"| {own.length:,} | {default} | {times} |", flush=True)
    return int(dynamic.failed)


if __name__ == "__main__":
    sys.exit(main())
