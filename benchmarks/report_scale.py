"""Times `tuner report` on many large runs, and the page's opening in Chromium.

The runs are synthetic. They have the size and the form of real ones, and their times mean nothing.

    python benchmarks/report_scale.py [--runs 200] [--trials 500] [--keep DIR]
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser
from report_screenshot import chromium

from tuner.report.records import write_run
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.result import DispatchResult, SearchResult

KNOBS = {
    "pipeline": ("TileAndFuse", "VectorDistribute"),
    "intrinsic": ("MFMA_F32_16x16x16_F16", "MFMA_F32_32x32x8_F16"),
    "tile_m": (16, 32, 64, 128, 256),
    "tile_n": (16, 32, 64, 128, 256),
    "tile_k": (16, 32, 64, 128),
    "subgroups_m": (1, 2, 4),
    "subgroups_n": (1, 2, 4),
    "prefetch": (0, 2, 3),
    "waves_per_eu": (0, 1, 2, 4),
    "reorder": ("none", "transpose"),
    "pad_shared": (0, 1),
}


def synthetic_trial(number: int, source: Source, rng: random.Random) -> Trial:
    config = Config({knob: rng.choice(values) for knob, values in KNOBS.items()})
    if rng.random() < 0.05:
        error = f"uses {rng.randrange(66_000, 200_000)} bytes of shared memory; exceeded the limit of 65536"
        return Trial(number, config, Measurement(Status.COMPILE_FAILED, source, error=error))
    area = config.number("tile_m") * config.number("tile_n")
    digest, counts = f"{rng.getrandbits(64):016x}", rng.sample(range(1000), 6)
    kernel = KernelStats(digest, 256, rng.randrange(32, 512), area // 40_000, area, *counts)
    time_us = (200 + 300_000 / area) * rng.lognormvariate(0, 0.3)
    return Trial(number, config, Measurement(Status.OK, source, time_us, kernel=kernel))


def write_synthetic_run(folder: Path, seed: int, count: int) -> None:
    rng, source = random.Random(seed), Source.ESTIMATED if seed % 3 == 1 else Source.MEASURED
    trials = tuple(synthetic_trial(number, source, rng) for number in range(count))
    best = min(trials, key=lambda trial: trial.measurement.time_us or float("inf"))
    result = DispatchResult(
        name=f"synthetic_{seed}",
        source=source,
        default_us=250.0,
        best_us=best.measurement.time_us,
        config=best.config,
        trials=trials,
        written=True,
        verdict="A synthetic run.",
        entry="// A line of an entry that is about as long as the lines of a real one are.\n" * 50,
        flops=2 * 4096**3 // 4,
        peak_tflops=1307.4,
    )
    paths = (folder, folder / "spec.mlir", folder / "trials.csv")
    write_run(SearchResult(*paths, (), "none", "synthetic", "3.14.0", "2026-01-01T00:00:00Z", (result,)))
    (folder / "spec.mlir").write_text(result.entry)


def opening(browser: Browser, page_file: Path) -> str:
    """The main thread's CPU time depends less on what else the host is doing than the wall clock does."""
    page = browser.new_page(viewport={"width": 1440, "height": 1200})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    start = time.perf_counter()
    page.goto(page_file.resolve().as_uri())
    page.locator("#search-1 [data-chart=knobs] .main-svg").first.wait_for()
    wall = time.perf_counter() - start
    metrics = {
        metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
    }
    page.close()
    size = page_file.stat().st_size / 1e6
    return f"{size:.1f} MB, first charts drawn after {wall:.1f} s ({metrics['ThreadTime']:.1f} CPU s)"


def report(*arguments: str | Path) -> None:
    subprocess.run(
        [sys.executable, "-m", "tuner", "report", *arguments], check=True, stdout=subprocess.DEVNULL
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--trials", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="write the runs and the report here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for seed in range(options.runs):
            write_synthetic_run(folder / f"run-{seed:03}", seed, options.trials)
        report(folder)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"report: {usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MiB at peak"
        )
        report(folder / "run-000")
        with chromium() as browser:
            print(f"page of 1 run: {opening(browser, folder / 'run-000/index.html')}")
            print(f"page of {options.runs} runs: {opening(browser, folder / 'index.html')}")


if __name__ == "__main__":
    main()
