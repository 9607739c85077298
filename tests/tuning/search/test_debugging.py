"""The log, the files of a failed trial, and what becomes of a bug of ours."""

import csv
import logging
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tuner
from tuner.tuning.trials import evaluator
from tuner.workers import runner_pool

ESTIMATED = ["search", "matmul", "--shape", "64x64x64", "--target", "h100", "--device", "none", "--json"]
ESTIMATED += ["--schedule", "config"]
ATTENTION = ["attention", "--shape", "1x2x128x64", "--dtype", "f32", "--target", "cpu"]
MEASURED = [
    "search",
    "matmul",
    "--shape",
    "32x32x32",
    "--target",
    "cpu",
    "--json",
    "--trials",
    2,
    "--schedule",
    "config",
]


def statuses(ran):
    with Path(ran.json["csv"]).open() as file:
        return [row["status"] for row in csv.DictReader(file)]


def repeated(failure):
    return subprocess.run(
        [failure.resolve() / "repeat.sh"], cwd="/", capture_output=True, text=True, check=False
    )


def test_a_run_writes_a_log_that_verbose_shows(cli):
    quiet = cli(*ESTIMATED, "--trials", 1)
    first = Path(quiet.json["log"]).read_text()
    assert all(words in first for words in ("--shape=64x64x64", "IREE 3.", "trial 0: ok", "finals: "))
    assert "iree-compile " in first and "trial 0: ok" not in quiet.err

    for trial, arguments in enumerate([[*ESTIMATED, "--verbose"], ["-v", *ESTIMATED]], 1):
        before = Path(quiet.json["log"]).read_text()
        loud = cli(*arguments, "--trials", trial + 1)
        added = Path(loud.json["log"]).read_text().removeprefix(before)
        assert f"trial {trial}: ok" in added and "trial 0: ok" not in added and added in loud.err
    assert "trial 0: ok" not in cli(*ESTIMATED, "--trials", 1, "--fresh").err


@pytest.mark.usefixtures("shared_work")
def test_searches_side_by_side_keep_their_logs_apart_and_out_of_the_programs_own(tmp_path, capfd):
    def search(size):
        options = {"target": "h100", "devices": ["none"], "schedule": "config", "trials": 1, "out": tmp_path}
        return tuner.search("matmul", shape=(size, 64, 64), **options).log.read_text()

    logging.getLogger().addHandler(handler := logging.StreamHandler())
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(search, (32, 48))
    logging.getLogger().removeHandler(handler)
    assert "32x64x64" in first and "48x64x64" not in first and "32x64x64" not in second
    assert capfd.readouterr().err == ""


@pytest.mark.usefixtures("shared_work")
def test_a_failed_trial_keeps_its_files_and_a_command_that_fails_the_same_way(cli, tmp_path):
    knobs = ["tile_m=64", "tile_n=64", "vector_m=4", "vector_n=64", "vector_k=4"]
    cli("generate", *ATTENTION, *(f"--set={knob}" for knob in knobs), "-o", "right.mlir")
    right = (tmp_path / "right.mlir").read_text()
    (tmp_path / "refused.mlir").write_text(
        re.sub(r"#iree_cpu.pipeline<\w+>", "#iree_gpu.pipeline<TileAndFuse>", right)
    )
    (tmp_path / "wrong.mlir").write_text(right.replace("reduction = [0, 0, 0,", "reduction = [0, 0, 16,"))
    options = ["--trials", 0, "--out", "it's $(here)", "--json"]
    candidates = [f"--candidate={name}.mlir" for name in ("right", "refused", "wrong")]
    ran = cli("search", *ATTENTION, *options, *candidates, "--", "--iree-opt-level=O1")
    assert statuses(ran) == ["ok", "compile_failed", "wrong_result"]

    failures = Path(ran.json["folder"]) / "failures"
    refused, wrong = sorted(failures.glob("*/*"))
    assert (refused.name, wrong.name) == ("trial-1", "trial-2") and f"Failed  {failures}" in ran.err
    assert {path.name for path in refused.iterdir()} == {"source.mlir", "spec.mlir", "error.txt", "repeat.sh"}
    heading, _, _, *diagnostics = (refused / "error.txt").read_text().splitlines()
    cause = heading.removeprefix("compile_failed: ")
    assert len(diagnostics) > 3 and cause in "\n".join(diagnostics)
    again = repeated(refused)
    assert again.returncode != 0 and cause in again.stderr

    again = repeated(wrong)
    assert again.returncode == 1 and (wrong / "error.txt").read_text().splitlines()[0] in again.stdout
    assert cli("report", "it's $(here)", "--json").json["runs"] == 1

    fresh = cli("search", *ATTENTION, *options, candidates[0], "--fresh", "--", "--iree-opt-level=O1")
    assert not list(failures.glob("*/*")) and "Failed  " not in fresh.err


@pytest.fixture
def bug_in_a_child(monkeypatch):
    real, runs = runner_pool.Child.call, []

    def call(child, function, *args, limits):
        runs.extend([function] * function.endswith(":run"))
        if function.endswith(":run") and len(runs) > 1:
            function, args = "statistics:median", ([1, None],)
        return real(child, function, *args, limits=limits)

    monkeypatch.setattr(runner_pool.Child, "call", call)
    return "in median"


@pytest.fixture
def bug_in_the_tuner(monkeypatch):
    monkeypatch.setattr(evaluator.Evaluator, "assess", lambda *args: None + 1)
    return "in evaluate"


@pytest.mark.parametrize("bug", ["bug_in_a_child", "bug_in_the_tuner"])
@pytest.mark.usefixtures("shared_work")
def test_a_bug_is_logged_with_its_traceback_and_held_against_no_config(
    cli, request, monkeypatch, tmp_path, bug
):
    place = request.getfixturevalue(bug)
    ran = cli(*MEASURED)
    (skipped,) = ran.json["skipped"]
    assert ran.status == 1 and "Traceback" not in ran.err
    assert (
        skipped["reason"].startswith("a bug in the tuner: TypeError") and ran.json["log"] in skipped["reason"]
    )
    assert place in Path(ran.json["log"]).read_text()
    (journal,) = Path(ran.json["folder"]).glob("studies/*")
    assert '"measurement"' not in journal.read_text()

    monkeypatch.undo()
    monkeypatch.chdir(tmp_path)
    assert (
        set(statuses(cli(*MEASURED))) <= {"ok", "duplicate"}
        and journal.read_text().count('"measurement"') == 2
    )


def test_a_bug_before_the_first_trial_is_not_called_bad_input(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(
        "tuner.toolchain.dispatches._PROGRAM_READER", "tuner.toolchain.ir.traversal:read_program"
    )
    ran = cli(*ESTIMATED)
    (log,) = tmp_path.glob("results/*/run.log")
    (line,) = ran.err.splitlines()
    assert ran.status == 1 and "a bug in the tuner" in line and log.name in line
    assert "Traceback" in log.read_text()
    elsewhere = cli("generate", *ESTIMATED[1:6])
    assert elsewhere.status == 1 and "Traceback" in elsewhere.err
