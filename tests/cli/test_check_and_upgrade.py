"""The two commands as scripts see them: output, exit status and files."""

import codecs
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.specs.samples import MEASURED, entry_for, mmt, program, saved
from tuner.cli.main import main
from tuner.errors import TunerError
from tuner.files.targets import load_target
from tuner.specs.blocks import render_library
from tuner.toolchain.installation import compiler_path
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

PROBLEM = mmt(64, 64, 64)
CURRENT = render_library([entry_for(PROBLEM, note=replace(MEASURED, source="estimated"))])
STALE = render_library([entry_for(PROBLEM, "old", note=None)]).replace(
    "#iree_gpu.pipeline<VectorDistribute>", "LLVMGPUVectorDistribute"
)
UNEMULATED = ("--target", "mi250x")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "modèle à 2").mkdir()
    return tmp_path / "modèle à 2"


@pytest.fixture
def tuner(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


def from_windows(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


def test_check_reads_a_spec_saved_on_windows_and_prints_one_object(tuner, folder):
    spec = saved(folder, "spec.mlir", CURRENT.replace("\n", "\r\n"))
    files = spec, saved(folder, "a.mlir", program(a=PROBLEM))
    status, out, _ = tuner("check", *files, "--target", "mi300x", "--json")
    printed = json.loads(out)
    (entry,) = printed["entries"]
    assert (status, printed["untuned"]) == (0, [])
    assert (entry["name"], entry["status"], entry["reason"]) == ("match_mmt_64x64x64_f16_f32", "applied", "")
    assert entry["dispatches"] == ["a_dispatch_0_matmul_64x64x64_f16xf16xf32"]
    assert "estimated" in entry["warnings"][0]


@pytest.mark.parametrize(("options", "expected"), [([], 1), (["--allow-unmatched"], 0)])
def test_check_gates_on_an_unmatched_entry(tuner, folder, options, expected):
    files = saved(folder, "spec.mlir", CURRENT), saved(folder, "a.mlir", program(a=mmt(64, 64, 32)))
    status, out, _ = tuner("check", *files, "--target", "mi300x", *options)
    assert status == expected
    assert "where k is 32, not 64" in out
    assert "untuned    a_dispatch_0_matmul_64x64x32" in out


def test_upgrade_leaves_the_old_file_and_prints_flags_that_load_the_new(tuner, folder):
    old, new = saved(folder, "old.mlir", from_windows(STALE)), folder / "new.mlir"
    status, out, _ = tuner("upgrade", old, "-o", new, "--json")
    printed = json.loads(out)
    assert (status, printed["spec"], old.read_bytes()) == (0, str(new), from_windows(STALE))
    assert [(entry["name"], entry["status"]) for entry in printed["entries"]] == [("match_old", "ported")]
    command = [compiler_path(), saved(folder, "a.mlir", program(a=PROBLEM)), *printed["iree_flags"]]
    compiled = subprocess.check_output([*command, "--compile-to=executable-configurations"], text=True)
    assert "workgroup = [32, 32, 0]" in compiled

    in_place = saved(folder, "in place.mlir", STALE)
    assert tuner("upgrade", in_place, "-o", in_place)[0] == 0
    assert in_place.read_bytes() == new.read_bytes()


def test_upgrade_keeps_each_text_that_it_replaces(tuner, folder):
    spec, backups = folder / "spec.mlir", {}
    for note in ("first", "second"):
        text = f"// my {note} note\n{STALE}"
        saved(folder, spec.name, text).chmod(0o640)
        status, out, err = tuner("upgrade", spec, "-o", spec, *UNEMULATED, "--json")
        backup = Path(json.loads(out)["backup"])
        assert (status, backup.stat().st_mode & 0o777) == (0, 0o640)
        assert f"Backup  {backup}" in err
        backups[backup] = text

    assert json.loads(tuner("upgrade", spec, "-o", spec, *UNEMULATED, "--json")[1])["backup"] is None
    assert {path: path.read_text() for path in folder.iterdir() if path != spec} == backups
    assert len(backups) == 2


def test_a_run_that_fails_leaves_the_file_as_it_was(tuner, folder, monkeypatch):
    def fail(*_):
        raise TunerError("the disk is full")

    monkeypatch.setattr("tuner.specs.upgrade._prove_whole", fail)
    spec = saved(folder, "spec.mlir", STALE)
    assert tuner("upgrade", spec, "-o", spec, *UNEMULATED) == (1, "", "error: the disk is full\n")
    assert (spec.read_text(), list(folder.iterdir())) == (STALE, [spec])


def test_nothing_is_written_if_every_entry_is_dropped(tuner, folder):
    text = STALE.replace("LLVMGPUVectorDistribute", "LLVMGPUWarpReduction")
    spec = saved(folder, "spec.mlir", text)
    status, out, _ = tuner("upgrade", spec, "-o", spec)
    assert (status, spec.read_text()) == (1, text)
    assert "WarpReduction, has no counterpart" in out


def test_a_search_stops_before_tuning_into_a_stale_spec(tuner, folder):
    spec = saved(folder, "spec.mlir", STALE)
    options = "--shape", "64x64x64", "--target", "mi300x", "--spec", spec, "--out", folder / "runs"
    status, _, err = tuner("search", "matmul", *options)
    assert (status, spec.read_text(), list(folder.iterdir())) == (2, STALE, [spec])
    assert "`tuner upgrade " in err


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        (["check", "SPEC", "SPEC"], STALE, "tuner upgrade"),
        (["check", "SPEC", "SPEC"], CURRENT[:-20], "spec.mlir:"),
        (["check", "SPEC", "absent.mlir"], CURRENT, "cannot read absent.mlir"),
        (["check", "SPEC", "SPEC", "--jobs", "0"], CURRENT, "--jobs"),
        (["upgrade", "SPEC", "-o", "SPEC"], "", "spec.mlir:1: the text ends with no entry point"),
        (["upgrade", "SPEC", "-o", "SPEC"], b"ML\xefR\x00", "bytecode"),
        (["upgrade", "SPEC", "-o", "."], STALE, "it is a folder"),
        (["upgrade", "SPEC", "-o", "SPEC", "--", "--no-such-flag"], STALE, "no-such-flag"),
    ],
    ids=["stale", "truncated", "no input", "jobs", "empty", "bytecode", "folder", "flag"],
)
def test_bad_input_gets_one_line(tuner, folder, arguments, content, message):
    spec = saved(folder, "spec.mlir", content)
    command, *rest = (spec if argument == "SPEC" else argument for argument in arguments)
    status, out, err = tuner(command, "--target", "mi300x", *rest)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "run", [pytest.param("h200-attention-script", marks=pytest.mark.exhaustive), "h100-attention"]
)
def test_the_curated_nvidia_script_and_kernel_can_be_checked(cli, tmp_path, run):
    spec = Path(__file__).parents[2] / "results/curated" / run / "spec.mlir"
    (tmp_path / "op.mlir").write_text(
        workload_for(Request("attention", "2x10x4096x64"), load_target("h200")).source
    )
    assert cli("check", spec, "op.mlir", "--target", "h200", "--json").json["passed"]


def test_a_cpu_convolution_that_iree_rebuilds_is_ported_with_its_special_form(cli, tmp_path):
    cli("generate", "conv", "--shape", "1x8x8x16x3x3x16", "--target", "cpu", "-o", "spec.mlir")
    (tmp_path / "old.mlir").write_text((tmp_path / "spec.mlir").read_text().replace("iree=3.", "iree=2."))
    (entry,) = cli("upgrade", "old.mlir", "-o", "new.mlir", "--json").json["entries"]
    assert entry["status"] == "ported" and "IREE rebuilds this op" in (tmp_path / "new.mlir").read_text()
