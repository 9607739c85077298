"""Whole searches for an MI300X that is not there."""

import subprocess
from pathlib import Path

import pytest

import tuner
from tuner.errors import ChildTimeoutError, CompileError
from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.specs.notes import read_notes
from tuner.toolchain import builds
from tuner.toolchain.installation import compiler_path
from tuner.values.dispatch import APPLIED_MARKER
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

pytestmark = pytest.mark.usefixtures("shared_work")

# IREE's default has no matrix instruction for 77 keys, so any candidate beats it.
WORKLOAD = ["attention", "--shape", "2x4x256x64", "--kv-len", "77"]
SEARCH = ["search", *WORKLOAD, "--target", "mi300x", "--device", "none", "--json", "--trials", "2"]
SEARCH += ["--schedule", "config"]


def test_a_search_writes_a_spec_that_iree_applies_and_calls_it_estimated(cli, tmp_path):
    ran = cli(*SEARCH)
    (result,) = ran.json["results"]
    assert ran.status == 0 and result["written"] and result["source"] == "estimated"
    assert result["speedup"] == pytest.approx(result["default_us"] / result["best_us"])
    assert {(row["source"], row["checked"], row["checked_on"]) for row in ran.rows} == {
        ("estimated", "checked", "emulator"),
        ("estimated", "not checked", ""),
    }
    assert "µs estimated" in ran.err and "numbers  checked in the emulator" in ran.err
    text = Path(ran.json["spec"]).read_text()
    assert [(note.source, note.checked_on) for note in read_notes(text)] == [("estimated", "emulator")]

    payload = workload_for(Request("attention", "2x4x256x64", kv_len=77), load_target("mi300x")).source
    command = [compiler_path(), "-", *ran.json["iree_flags"], "--compile-to=executable-configurations"]
    assert APPLIED_MARKER in subprocess.check_output(command, input=payload, text=True, cwd="/")


def test_the_python_api_returns_what_the_command_prints(cli):
    (printed,) = cli(*SEARCH).json["results"]
    options = {"target": "mi300x", "devices": ["none"], "schedule": "config", "trials": 2, "out": "api"}
    run = tuner.search("attention", shape=(2, 4, 256, 64), kv_len=77, **options)
    (result,) = run.results
    assert (result.best_us, result.config.to_dict()) == (printed["best_us"], printed["config"])
    with pytest.raises(tuner.InputError, match="did you mean 'trials'"):
        tuner.search("attention", trails=2)


def test_the_same_command_continues_its_study_and_another_seed_does_not(cli):
    first = cli(*SEARCH)
    stamp = Path(first.json["spec"]).stat().st_mtime_ns
    winner, runner_up = sorted(first.rows, key=lambda row: float(row["time_us"]))
    again = cli(*SEARCH)
    # The winner is now the file's entry, so the runner-up is its challenger, and is emulated.
    assert again.rows == [winner, {**runner_up, "checked": "checked", "checked_on": "emulator"}]
    assert not again.json["results"][0]["written"]
    assert Path(first.json["spec"]).stat().st_mtime_ns == stamp
    before = again.rows
    longer = cli(*SEARCH, "--trials", 3).rows
    assert len(longer) == 3 and longer[:2] == before
    assert len(cli(*SEARCH, "--trials", 1, "--fresh").rows) == 1
    assert cli(*SEARCH, "--trials", 1, "--seed", 1).json["csv"] != first.json["csv"]


def test_an_estimate_enters_an_existing_file_only_when_accepted(cli, tmp_path):
    spec = tmp_path / "dépôt spec.mlir"
    head, tail = b"// caf\xe9\r\n", b"// the end"
    spec.write_bytes(before := head + render_library().replace("\n", "\r\n").encode() + tail)
    assert "--accept-estimate" in cli(*SEARCH, "--spec", spec).err
    assert spec.read_bytes() == before
    assert cli(*SEARCH, "--spec", spec, "--accept-estimate").json["results"][0]["written"]
    after = spec.read_bytes()
    assert after.startswith(head) and after.endswith(tail) and after.count(b"\n") == after.count(b"\r\n")


@pytest.fixture
def slow_entry(cli, tmp_path):
    cli(
        "generate",
        *WORKLOAD,
        "--target",
        "mi300x",
        "--set",
        "tile_m=256",
        "--set",
        "tile_k=16",
        "-o",
        "s.mlir",
    )
    return (tmp_path / "s.mlir").read_text()


def test_an_estimate_never_replaces_a_measurement(cli, tmp_path, slow_entry):
    (tmp_path / "s.mlir").write_text(measured := slow_entry.replace("source=unranked", "source=measured"))
    assert "never replaces a measured" in cli(*SEARCH, "--spec", "s.mlir", "--accept-estimate").err
    assert (tmp_path / "s.mlir").read_text() == measured


def test_a_winner_that_an_earlier_entry_would_shadow_is_not_written(cli, tmp_path, slow_entry):
    pair = next(line for line in slow_entry.splitlines(True) if "-> @apply_attention" in line)
    early = slow_entry.replace(pair, "").replace("-> @apply_nothing\n", f"-> @apply_nothing\n{pair}")
    (tmp_path / "s.mlir").write_text(early := early.replace("attention_8x", "early_8x"))
    ran = cli(*SEARCH, "--spec", "s.mlir", "--accept-estimate")
    assert ran.status == 1 and "@match_early" in ran.err and "shadows the entry" in ran.err
    assert (tmp_path / "s.mlir").read_text() == early


def test_more_trials_than_configs_end_with_the_space(cli):
    ran = cli(
        "search",
        "matmul",
        "--shape",
        "1x1x64",
        "--target",
        "h100",
        "--device",
        "none",
        "--json",
        "--trials",
        999,
    )
    assert ran.status == 0 and 0 < len(ran.rows) < 999


def test_an_empty_space_comes_with_its_reason(cli):
    ran = cli("search", "conv", "--shape", "1x8x8x16x3x3x16", "--target", "mi300x", "--schedule", "script")
    assert ran.status == 1 and "no script is legal on mi300x: " in ran.out


def failing(monkeypatch, error, times):
    real, left = builds.build, [error] * times

    def build(job, stop=None):
        if job.spec and left:
            raise left.pop()
        return real(job, stop)

    monkeypatch.setattr(builds, "build", build)


def test_when_the_first_candidates_all_fail_the_search_stops_with_the_error(cli, monkeypatch):
    failing(monkeypatch, CompileError("no such intrinsic"), 64)
    ran = cli(*SEARCH, "--trials", 64, "--cache-size", 0)
    assert ran.status == 1 and "no such intrinsic" in ran.err and len(ran.rows) < 32


def test_a_time_out_costs_one_trial(cli, monkeypatch):
    failing(monkeypatch, ChildTimeoutError("no result"), 1)
    ran = cli(*SEARCH, "--cache-size", 0)
    assert sorted(row["status"] for row in ran.rows) == ["ok", "timeout"]
    assert ran.json["results"][0]["written"]


def test_a_ukernel_enters_the_finals(cli):
    ran = cli("search", "matmul", "--shape", "4096x4096x4096", "--transpose-b", *SEARCH[6:], "--trials", 1)
    assert "hand-written kernel from --iree-rocm-enable-tensor-ukernels" in ran.err
