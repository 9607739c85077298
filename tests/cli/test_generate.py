import pytest

from tests.toolchain.test_reasons import SORT
from tuner.specs.notes import read_notes
from tuner.toolchain import builds

MATMUL = ["generate", "matmul", "--shape", "32x320x32", "--target", "mi300x", "-o", "spec.mlir", "--json"]
SUITE = """
knobs_for: gfx942
workloads:
  - {op: matmul, shape: 64x64x64, knobs: {tile_m: 64, tile_n: 32}}
  - {op: matmul, shape: 64x64x64, dtype: f8}
"""


def test_given_knobs_stay_and_the_rest_are_filled_in(cli, tmp_path):
    ran = cli(*MATMUL, "--set", "tile_n=160", "--set", "subgroups_n=5")
    ((name, config),) = ((entry["name"], entry["config"]) for entry in ran.json["entries"])
    assert (config["tile_n"], config["subgroups_n"]) == (160, 5) and config["tile_m"] > 0
    assert ran.json["iree_flags"][-1] == f"--iree-codegen-tuning-spec-path={tmp_path / 'spec.mlir'}"
    text = (tmp_path / "spec.mlir").read_text()
    assert f"@match_{name} -> @apply_{name}" in text and "checked_on=emulator" in text
    assert ran.json["entries"][0]["checked_on"] == "emulator"


def test_an_entry_that_no_emulator_can_run_says_so(cli, tmp_path):
    ran = cli(*MATMUL, "--target", "mi355x")
    assert ran.json["entries"][0]["checked_on"] is None and "not checked: the emulator runs gfx942" in ran.err
    assert "numbers were not checked" in (tmp_path / "spec.mlir").read_text()


def test_a_measured_entry_is_not_replaced(cli, tmp_path):
    cli(*MATMUL, "--target", "mi355x")
    spec = tmp_path / "spec.mlir"
    spec.write_text(measured := spec.read_text().replace("source=unranked", "source=measured"))
    ran = cli(*MATMUL, "--target", "mi355x", "--set", "tile_m=16")
    assert ran.status == 2 and "has a measured entry" in ran.err
    assert spec.read_text() == measured


def test_a_suite_is_counted_and_goes_into_one_file_that_one_compile_proves(cli, tmp_path, monkeypatch):
    real, compiles = builds.configure, []
    monkeypatch.setattr(builds, "configure", lambda *arguments: compiles.append(1) or real(*arguments))
    (tmp_path / "suite.yaml").write_text(SUITE)
    ran = cli("generate", "suite", "suite.yaml", "--target", "mi300x", "-o", "spec.mlir", "--json")
    assert (ran.status, len(compiles)) == (0, 1) and "2/2 workloads" in ran.err.splitlines()
    assert len(read_notes((tmp_path / "spec.mlir").read_text())) == 2
    assert ran.json["entries"][0]["config"]["tile_n"] == 32


def test_a_failure_in_a_suite_stops_no_other_workload(cli, tmp_path):
    (tmp_path / "suite.yaml").write_text(SUITE)
    ran = cli("generate", "suite", "suite.yaml", "--target", "mi250x", "-o", "spec.mlir")
    assert (ran.status, len(read_notes((tmp_path / "spec.mlir").read_text()))) == (1, 1)
    assert "the suite's knobs are for gfx942" in ran.out and "Failed: suite.yaml:5" in ran.out


def test_each_dispatch_that_gets_no_entry_is_listed_with_its_reason(cli, tmp_path):
    (tmp_path / "model.mlir").write_text(SORT)
    ran = cli("generate", "model", "model.mlir", "--target", "mi355x", "-o", "spec.mlir", "--json")
    assert (ran.status, ran.json["spec"], (tmp_path / "spec.mlir").exists()) == (1, None, False)
    assert ran.err.endswith("\n  it is a sort\nNo entry was written.\n")


@pytest.mark.parametrize(
    ("workload", "knobs", "pipeline"),
    [
        pytest.param(
            "matmul --shape 1024x1024x1024 --target h200 --schedule script",
            {"unroll": 2},
            "Script",
            marks=pytest.mark.exhaustive,
        ),
        ("matmul --shape 1024x1024x1024 --target h200", {"unroll": 2}, "Script"),
        ("matmul --shape 256x256x256 --target mi355x", {"pipeline": "Threads", "thread_m": 4}, "Threads"),
        ("attention --shape 1x2x64x64 --target mi355x", {"pipeline": "Reduction"}, "Reduction"),
    ],
)
def test_a_knob_that_no_searched_config_has_can_be_set(cli, workload, knobs, pipeline):
    assignments = [f"--set={name}={value}" for name, value in knobs.items()]
    (entry,) = cli("generate", *workload.split(), *assignments, "-o", "spec.mlir", "--json").json["entries"]
    assert {**knobs, "pipeline": pipeline}.items() <= entry["config"].items()
