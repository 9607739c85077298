"""Whole searches of configs and scripts together, with made-up estimates."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import tuner
from tests.marks import further
from tuner.errors import CompileError
from tuner.schedules import registry
from tuner.schedules.kinds import KERNEL
from tuner.schedules.registry import kind_of
from tuner.toolchain import builds
from tuner.tuning.finals import selection
from tuner.tuning.trials import baseline, evaluator, loop

pytestmark = pytest.mark.usefixtures("shared_work")

MATMUL = ["matmul", "--shape", "64x64x64", "--target", "mi300x", "--json"]
SEARCH = ["search", *MATMUL, "--device", "none"]
SCRIPT_TEXT = "apply_registered_pass"


@pytest.fixture
def times(monkeypatch):
    """Leaves the kernels out, and gives every trial of a kind the same estimate."""
    monkeypatch.setattr(registry, "SCHEDULES", [own for own in registry.SCHEDULES if own.kind != KERNEL])
    table = {"default": 1000, "config": 100, "script": 50}

    def estimate(problem, target, config, build):
        return table[kind_of(config) if config else "default"]

    for module in (baseline, evaluator):
        monkeypatch.setattr(module, "estimate_build", estimate)
    return table


def kinds(ran):
    return [row["kind"] for row in ran.rows]


def test_the_default_searches_every_kind_but_generate_writes_a_config(cli, times):
    run = tuner.search("matmul", shape="64x64x64", target="mi300x", devices=["none"], trials=2)
    (result,) = run.results
    assert [kind_of(trial.config) for trial in result.trials] == ["config", "script"]
    assert result.written and (kind_of(result.config), result.checked_on) == ("script", "emulator")
    assert cli(*SEARCH, "--trials", 2).json["folder"] == str(run.folder)
    assert re.search(r"--schedule.*?default: config", cli("generate", "--help").out, re.S)


def test_the_best_config_is_a_finalist_and_wins_on_the_margin(cli, times, monkeypatch):
    monkeypatch.setattr(selection, "FINALISTS", 1)
    times["script"] = 80
    ran = cli(*SEARCH, "--trials", 2)
    (result,) = ran.json["results"]
    assert (result["written"], result["best_us"], result["checked_on"]) == (True, 100, "emulator")
    assert "a script took 20.0% less time than the best config, but a script must save 30%" in ran.err


def test_a_wrong_script_gives_way_to_the_next_though_a_config_works(cli, times, monkeypatch):
    real, planted = builds.build, []

    def build(job, stop=None):
        built = real(job, stop)
        if job.product == "assembly" and SCRIPT_TEXT in (job.spec or "") and not planted:
            planted.append(built.kernel.digest)
        if built.kernel.digest not in planted:
            return built
        return replace(built, assembly=re.sub(r"\tv_mfma.*\n", "\ts_nop 0\n", built.assembly, count=1))

    monkeypatch.setattr(builds, "build", build)
    monkeypatch.setattr(selection, "FINALISTS", 1)
    ran = cli(*SEARCH, "--trials", 4, "--cache-size", 0)
    assert ran.rows[1]["status"] == "wrong_result" and ran.json["results"][0]["best_us"] == 50


@pytest.mark.parametrize(
    ("failing", "working"),
    [("config", "script"), further("script", "config")],
)
def test_a_kind_that_keeps_failing_is_left_and_the_other_goes_on(cli, times, monkeypatch, failing, working):
    real = builds.build

    def build(job, stop=None):
        if job.spec and (SCRIPT_TEXT in job.spec) == (failing == "script"):
            raise CompileError("no such pass")
        return real(job, stop)

    monkeypatch.setattr(builds, "build", build)
    monkeypatch.setattr(loop, "PATIENCE", 1)
    ran = cli(*SEARCH, "--trials", 4, "--cache-size", 0)
    assert (kinds(ran).count(failing), kinds(ran).count(working)) == (1, 3)
    assert ran.status == 0 and ran.json["results"][0]["written"]
    (warning,) = ran.json["warnings"]
    assert warning.startswith(f"no {failing} that was tried") and warning.endswith("no such pass")


def test_carried_trials_leave_room_for_the_new_kind_and_fresh_forgets_them(cli, times):
    cli(*SEARCH, "--trials", 2, "--schedule", "config")
    for _ in range(2):
        assert kinds(cli(*SEARCH, "--trials", 2)) == ["config", "config", "script"]
    for fresh in (["--fresh"], []):
        assert kinds(cli(*SEARCH, "--trials", 1, *fresh)) == ["config"]


def test_a_damaged_study_of_configs_is_passed_over_with_a_warning(cli, times):
    folder = Path(cli(*SEARCH, "--trials", 1, "--schedule", "config").json["folder"])
    next(folder.glob("studies/*")).write_text("nonsense\n")
    ran = cli(*SEARCH, "--trials", 1)
    assert ran.status == 0 and "no trials were carried over" in ran.json["warnings"][0]


@pytest.mark.parametrize("command", ["search", "generate"])
@pytest.mark.parametrize(("op", "target"), [("depthwise", "mi300x"), ("attention", "cpu")])
def test_where_no_kernel_serves_one_line_says_so(cli, command, op, target):
    shape = {"depthwise": "1x8x8x16x3x3", "attention": "1x1x64x64"}[op]
    ran = cli(command, op, "--shape", shape, "--target", target, "--schedule", "kernel")
    assert ran.status == 1
    assert f"no kernel is legal on {target}: there is no kernel for" in ran.out + ran.err
