"""`.ci/run` runs the tests marked `oldest` again, with the oldest IREE and libraries that are declared."""

import subprocess
import tomllib
from pathlib import Path

import pytest

from tuner.files.targets import load_target
from tuner.schedules.scripts.base import Script
from tuner.specs import support
from tuner.toolchain import installation
from tuner.toolchain.installation import compiler_path, installed_release
from tuner.toolchain.releases import SUPPORTED, Release
from tuner.values.dispatch import APPLIED_MARKER
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

MATMUL = ["matmul", "--shape", "32x32x64", "--target", "mi355x", "--json"]
SEARCH = ["search", *MATMUL, "--device", "none", "--trials", 1]


@pytest.fixture
def pretend(monkeypatch):
    """The real IREE, under other version numbers."""

    def pretend(compiler, runtime=None):
        versions = {"iree-base-compiler": compiler, "iree-base-runtime": runtime or compiler}
        monkeypatch.setattr(installation, "_versions", lambda: versions)

    return pretend


@pytest.fixture
def without_a_pass(monkeypatch):
    real = Script.render
    monkeypatch.setattr(Script, "render", lambda *args: real(*args).replace("iree-gpu-lower-ops", "gone"))


@pytest.mark.oldest
@pytest.mark.parametrize(
    ("target", "schedule"),
    [pytest.param("mi300x", "config", marks=pytest.mark.exhaustive), ("h100", "script")],
)
def test_the_headline_search_writes_an_entry_that_applies(cli, target, schedule):
    options = ["--target", target, "--device", "none", "--schedule", schedule, "--trials", 3, "--json"]
    ran = cli("search", "attention", "--shape", "2x10x4096x64", *options)
    assert ran.status == 0 and ran.json["results"][0]["written"]
    assert installed_release().tested and ran.json["warnings"] == []
    payload = workload_for(Request("attention", "2x10x4096x64"), load_target(target)).source
    command = [compiler_path(), "-", *ran.json["iree_flags"], "--compile-to=executable-configurations"]
    assert APPLIED_MARKER in subprocess.check_output(command, input=payload, text=True)


@pytest.mark.oldest
@pytest.mark.exhaustive
@pytest.mark.parametrize("target", ["mi300x", "h100"])
def test_a_split_and_the_kernel_for_its_parts_are_written(cli, target):
    options = ["--target", target, "--device", "none", "--schedule", "kernel", "--trials", 1, "--json"]
    ran = cli("search", "matmul", "--shape", "16x16x131072", "--transpose-b", "--tune-flags", *options)
    (result,) = ran.json["results"]
    assert ran.status == 0 and result["written"] and result["splits"] > 1
    assert result["checked"] == (target == "mi300x")
    assert "// knobs: pipeline=Kernel" in Path(ran.json["spec"]).read_text()


@pytest.mark.oldest
@pytest.mark.exhaustive
def test_a_measured_search_and_its_report(cli):
    ran = cli("search", "matmul", "--shape", "64x64x64", "--target", "cpu", "--trials", 2, "--json")
    assert ran.status == 0 and ran.json["results"][0]["checked"]
    assert cli("report", "results", "--json").json["runs"] == 1


def test_the_project_declares_the_oldest_supported_release():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert {f"iree-base-{part}>={SUPPORTED[0].name}" for part in ("compiler", "runtime")} <= {
        *project["dependencies"]
    }


@pytest.mark.parametrize("version", ["3.15.0", "3.14.0rc20261101", "4.0.0.dev0+abc", "unknown"])
def test_a_newer_release_or_a_nightly_is_untested(pretend, version):
    pretend(version)
    (warning,) = installation.installation_warnings()
    assert f"IREE {version} is not a release that the tuner was tested with (3.13 and 3.14)" in warning


def test_a_runtime_of_another_release_gets_a_warning(pretend):
    pretend("3.13.1", "3.14.0")
    (warning,) = installation.installation_warnings()
    assert "compiler is 3.13.1 and its runtime 3.14.0" in warning


def test_every_command_that_compiles_runs_on_a_nightly_and_warns(cli, pretend, tmp_path):
    pretend("3.15.0rc20261220")
    (tmp_path / "op.mlir").write_text(
        workload_for(Request("matmul", "32x32x64"), load_target("mi355x")).source
    )
    runs = [
        cli(*SEARCH, "--schedule", "script"),
        cli("generate", *MATMUL, "-o", "spec.mlir"),
        cli("check", "spec.mlir", "op.mlir", "--target", "mi355x", "--json"),
        cli("upgrade", "spec.mlir", "-o", "new.mlir", "--json"),
    ]
    for ran in runs:
        (warning,) = ran.json["warnings"]
        assert ran.status == 0 and "3.15.0rc20261220" in warning and warning in ran.err


@pytest.mark.usefixtures("without_a_pass")
def test_scripts_that_a_nightly_cannot_build_are_left_out_with_its_error(cli, pretend):
    pretend("3.15.0rc20261220")
    ran = cli(*SEARCH, "--schedule", "any", "--trials", 2)
    assert ran.status == 0 and "Script" not in Path(ran.json["csv"]).read_text()
    assert "scripts are left out" in ran.json["warnings"][-1] and "gone" in ran.json["warnings"][-1]
    alone = cli(*SEARCH, "--schedule", "script")
    assert alone.status == 1 and "cannot build a script" in alone.json["skipped"][0]["reason"]


def test_a_kind_that_a_release_is_known_to_lack_is_left_out_with_its_reason(cli, monkeypatch):
    release = Release("3.13", cannot_build={"script": "it lacks a pass"})
    monkeypatch.setattr(support, "installed_release", lambda: release)
    ran = cli("generate", *MATMUL, "--schedule", "any", "-o", "spec.mlir")
    assert ran.json["entries"][0]["config"]["pipeline"] != "Script" and "it lacks a pass" in ran.err
