"""Whole searches that run their candidates, on the CPU."""

import re
from pathlib import Path

import pytest

from tests.marks import further
from tuner.errors import ChildCrashError
from tuner.specs.notes import read_notes
from tuner.workers import runner_pool

pytestmark = pytest.mark.usefixtures("shared_work")

ATTENTION = ["attention", "--shape", "1x2x128x64", "--dtype", "f32", "--target", "cpu"]
SEARCH = ["search", *ATTENTION, "--json", "--trials", "2"]


def test_a_winner_is_measured_and_checked_and_defends_its_file(cli, tmp_path):
    ran = cli(*SEARCH, "--spec", "spec.mlir")
    (result,) = ran.json["results"]
    assert result["written"] and {row["checked"] for row in ran.rows} == {"checked"}
    written = (tmp_path / "spec.mlir").read_text()
    (note,) = read_notes(written)
    assert note.source == "measured" and note.tuned_us == pytest.approx(result["best_us"], abs=0.1)

    knobs = [f"--set={knob}={value}" for knob, value in result["config"].items()]
    cli("generate", *ATTENTION, *knobs, "-o", "same.mlir")
    again = cli(
        *SEARCH, "--spec", "spec.mlir", "--out", "elsewhere", "--trials", 0, "--candidate", "same.mlir"
    )
    assert again.json["results"][0]["config"] == result["config"]
    assert (tmp_path / "spec.mlir").read_text() == written


def test_faulty_candidates_are_rejected_right_after_a_correct_one(cli, tmp_path):
    knobs = ["tile_m=64", "tile_n=64", "vector_m=4", "vector_n=64", "vector_k=4"]
    cli("generate", *ATTENTION, *(f"--set={knob}" for knob in knobs), "-o", "right.mlir")
    right = (tmp_path / "right.mlir").read_text()
    faults = {
        "head_tiled.mlir": right.replace("vector_reduction = [0, 0, 0,", "vector_reduction = [0, 0, 16,"),
        "other_size.mlir": right.replace("128x64xf32", "256x64xf32"),
        "bad_pipeline.mlir": re.sub(r"#iree_cpu.pipeline<\w+>", "#iree_gpu.pipeline<TileAndFuse>", right),
    }
    for name, text in faults.items():
        (tmp_path / name).write_text(text)
    ran = cli(*SEARCH, "--trials", 0, *(f"--candidate={name}" for name in ["right.mlir", *faults]))
    assert [row["status"] for row in ran.rows] == ["ok", "wrong_result", "not_applied", "compile_failed"]
    assert [bool(row["time_us"]) for row in ran.rows] == [True, False, False, False]
    assert "[0, 0, 16," not in Path(ran.json["spec"]).read_text()


def test_a_crash_on_the_device_costs_one_trial(cli, monkeypatch):
    real, runs = runner_pool.Child.call, []

    def call(child, function, *args, limits):
        runs.extend([function] * function.endswith(":run"))
        if function.endswith(":run") and len(runs) == 2:
            function, args = "os:abort", ()
        return real(child, function, *args, limits=limits)

    monkeypatch.setattr(runner_pool.Child, "call", call)
    ran = cli(*SEARCH)
    assert ran.status == 0 and sorted(row["status"] for row in ran.rows) == ["crashed", "ok"]


@pytest.mark.parametrize(
    ("step", "entrant"),
    [
        pytest.param(":enter", 2, id="a leader"),
        pytest.param(":sample", 1, id="the default", marks=pytest.mark.exhaustive),
    ],
)
def test_a_crash_in_the_finals_costs_one_finalist(cli, monkeypatch, step, entrant):
    real, calls = runner_pool.Child.call, []

    def call(child, function, *args, limits):
        calls.append(function)
        if function.endswith(step) and calls.count(function) == entrant:
            function, args = "os:abort", ()
        return real(child, function, *args, limits=limits)

    monkeypatch.setattr(runner_pool.Child, "call", call)
    ran = cli(*SEARCH)
    (result,) = ran.json["results"]
    assert ran.status == 0 and [row["status"] for row in ran.rows] == ["ok", "ok"]
    assert result["best_us"] and (result["default_us"] is None) == (entrant == 1)
    assert Path(ran.json["csv"]).with_name("run.log").read_text().count("finals: fails in the finals") == 1


def test_a_device_that_dies_before_the_finals_leaves_its_trials(cli, monkeypatch):
    def race(*_):
        raise ChildCrashError("it does not open")

    monkeypatch.setattr(runner_pool.RunnerPool, "race", race)
    ran = cli(*SEARCH)
    assert ran.status == 1 and len(ran.rows) == 2 and not ran.json["results"][0]["written"]


@pytest.mark.parametrize(
    "workload",
    [
        further("attention --shape Bx4x32x64 --kv-heads 2 --kv-len 77 --mask window:8 --layout sdxl"),
        further("attention --shape 1x2x32x64 --dtype f8"),
        further("attention --shape 1x2x32x64 --dtype bf16 --mask causal"),
        "matmul --shape 50x61x73 --dtype bf16 --cache cold",
        further("matmul --shape Bx32x64x64 --dtype i8 --broadcast-rhs --transpose-b"),
        further("matmul --shape 1x256x512 --dtype f32 --transpose-b"),
        further("matmul --shape 64x64x64 --dtype f32 --schedule script"),
        "conv --shape 1x8x8x16x3x3x16 --layout nchw --stride 2",
        further("conv --shape Bx8x8x16x3x3x16 --dtype i8"),
    ],
)
def test_each_kind_of_workload_gives_the_right_numbers(cli, workload):
    ran = cli("search", *workload.split(), "--target", "cpu", "--json", "--trials", 1)
    assert ran.status == 0
    assert [(row["status"], row["source"]) for row in ran.rows] == [("ok", "measured")]
