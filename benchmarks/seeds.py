"""Repeats the headline search with several seeds and no cached kernels, and shows where the time goes.

python benchmarks/seeds.py [COUNT]
"""

import json
import os
import subprocess
import sys
import tempfile
import time

HEADLINE = [sys.executable, "-m", "tuner", "search", "attention", "--shape", "2x10x4096x64"]
# The first words of the progress line that starts each stage.
STAGES = {"attention": "trials", "Comparing": "finals", "Checking": "proof"}


def search(seed: int, out: str) -> tuple[dict, dict[str, float]]:
    starts = {"start": time.monotonic()}
    with subprocess.Popen(
        [*HEADLINE, "--seed", str(seed), "--cache-size", "0", "--out", out, "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # The NVIDIA driver has a cache of its own.
        env={**os.environ, "CUDA_CACHE_DISABLE": "1"},
    ) as process:
        for line in process.stderr:
            for words, stage in STAGES.items():
                if line.startswith(words):
                    starts.setdefault(stage, time.monotonic())
        run = json.load(process.stdout)
    ends = [*list(starts.values())[1:], time.monotonic()]
    return run, {stage: end - start for (stage, start), end in zip(starts.items(), ends, strict=True)}


def main() -> None:
    winners = []
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 5):
        with tempfile.TemporaryDirectory() as out:
            run, seconds = search(seed, out)
        (result,) = run["results"]
        winners.append(result["best_us"])
        print(
            f"seed {seed}: {result['best_us']:.1f} µs {result['source']}, {result['speedup']:.3f}×,"
            f" in {sum(seconds.values()):.1f} s ({', '.join(f'{k} {v:.1f}' for k, v in seconds.items())})"
        )
    print(f"{run['device'] or 'no GPU'}: the winners are within {max(winners) / min(winners) - 1:.1%}")


if __name__ == "__main__":
    main()
