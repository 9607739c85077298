import os
import shutil

import pytest

from tuner.report.records import write_run
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import CheckedOn, Measurement, Source, Status, Trial
from tuner.values.result import DispatchResult, EndToEnd, SearchResult, Skipped, Unsearched
from tuner.values.roofline import Roofline

WHOLE = EndToEnd(2400.0, 1200.0, True)
UNBEATEN = {"best_us": 250.0, "config": None, "entry": ""}


def card(flops, byte_count):
    return Roofline(flops, byte_count, peak_tflops=400.0, bandwidth_tbps=2.0)


@pytest.fixture
def dispatch():
    """Makes a search of 16 timed trials and two failures. Time is 6400 / tile_m; prefetch does nothing."""

    def make(name="matmul", source=Source.MEASURED, **changes):
        trials, place = [], CheckedOn.DEVICE if source is Source.MEASURED else None
        for number, tile in enumerate([16, 32, 16, 64] * 4):
            config = Config(pipeline="TileAndFuse", tile_m=tile, prefetch=number // 4)
            kernel = KernelStats(
                f"k{number}", threads=256, registers=tile * 2, spills=0, shared_bytes=tile * 512
            )
            outcome = Measurement(Status.OK, source, 6400 / tile, kernel=kernel, checked_on=place)
            trials.append(Trial(number, config, outcome))
        for number in (16, 17):
            failure = Measurement(Status.COMPILE_FAILED, source, error=f"needs {number * 8192} bytes of LDS")
            trials.append(Trial(number, Config(pipeline="TileAndFuse", tile_m=number * 64), failure))
        fields = {
            "default_us": 250.0,
            "best_us": 100.0,
            "config": trials[3].config,
            "trials": tuple(trials),
            "written": True,
            "verdict": "The winner was written.",
            "entry": '\n  transform.named_sequence @match_a(%op: tensor<4xf16>) { "&amp;" }\n',
            "flops": 10**10,
            "peak_tflops": 400.0,
            "checked_on": place if changes.get("best_us", True) else None,
        }
        return DispatchResult(name=name, source=source, **fields | changes)

    return make


@pytest.fixture
def store(tmp_path):
    """Writes a run of the given dispatches into a folder under tmp_path."""

    def write(name, *results, **changes):
        folder = tmp_path / name
        fields = {
            "spec": folder / "spec.mlir",
            "csv": folder / "trials.csv",
            "iree_flags": (
                "--iree-rocm-target=gfx942",
                f"--iree-codegen-tuning-spec-path={folder}/spec.mlir",
            ),
            "target": "gfx942",
            "device": "Test GPU",
            "iree_version": "3.14.0",
            "date": "2026-03-01T10:00:00Z",
        }
        run = SearchResult(folder=folder, results=results, **fields | changes)
        write_run(run)
        run.spec.write_text("".join(result.entry for result in results if result.has_entry))
        return run

    return write


@pytest.fixture
def model(store, dispatch):
    """Writes a model's run. All the calls of its dispatches take 2,000 µs untuned and 1,000 tuned."""

    def write(name, whole=WHOLE, **changes):
        results = (
            dispatch("matmul", calls=4, default_us=350.0, roofline=card(10**10, 10**6)),
            dispatch("norm", written=False, verdict="a tie", roofline=card(0, 10**8), **UNBEATEN),
        )
        copy = Unsearched("copy", "it has no root op", 2, Source.MEASURED, 175.0, roofline=card(0, 3 * 10**8))
        fields = {"end_to_end": whole, "unsearched": (copy,), "skipped": (Skipped(copy.name, copy.reason),)}
        return store(name, *results, **fields | changes)

    return write


@pytest.fixture(scope="module")
def browser():
    """Playwright's own flags turn off background networking, updates and sync."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", "--disable-quic"],
            chromium_sandbox=os.geteuid() != 0,
        )
