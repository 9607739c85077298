"""`tuner search model`, from the file to the end-to-end figure."""

from dataclasses import replace
from pathlib import Path

import pytest

import tuner
from tuner.errors import CompileError
from tuner.files.targets import load_target
from tuner.report.records import read_run
from tuner.specs.proof import compile_program
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.tuning.search import end_to_end
from tuner.workers.local import LocalWorkers
from tuner.workloads.workload import Workload

pytestmark = pytest.mark.usefixtures("shared_work")

MODELS = Path(__file__).parents[2] / "models"
TWO_FUSIONS = MODELS / "two_fusions.mlir"
SQUARE = "64x64x64"
ON_CPU = ["--target", "cpu", "--trials", 1, "--json"]
CPU = Compiler(load_target("cpu"))


@pytest.fixture
def slow_default(monkeypatch):
    """Delays the default in the finals, so that the candidate wins on any host."""
    race = LocalWorkers.race

    def delayed(self, device, case, modules, seconds):
        timings = race(self, device, case, modules, seconds)
        times = (1000.0 if module == case.baseline else 10.0 for module in modules)
        return [
            replace(t, samples_us=(us,) * len(t.samples_us)) for t, us in zip(timings, times, strict=True)
        ]

    monkeypatch.setattr(LocalWorkers, "race", delayed)


def test_list_merges_equal_dispatches_and_writes_nothing(cli, tmp_path):
    ran = cli("search", "model", TWO_FUSIONS, "--target", "cpu", "--list", "--json")

    relu, tanh, wide = ran.json["dispatches"]
    assert [row["calls"] for row in (relu, tanh, wide)] == [2, 1, 1]
    assert relu["entry"] == tanh["entry"] != wide["entry"]
    assert SQUARE in relu["entry"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pattern", ["64x512x64", "forward_*_matmul_64x5??x64_f32"])
def test_only_takes_a_part_of_a_name_or_a_glob(pattern):
    plan = make_plan(CPU, Workload("model", TWO_FUSIONS, 8), [pattern])

    assert [group.labels for group in plan.groups] == [("forward_dispatch_3_matmul_64x512x64_f32",)]
    assert [skipped.reason for skipped in plan.skipped] == ["--only leaves it out"] * 2


def test_only_that_selects_nothing_is_bad_input(cli):
    ran = cli("search", "model", TWO_FUSIONS, *ON_CPU, "--only", "conv")

    assert ran.status == 2
    assert "--only conv selects no tunable dispatch" in ran.err


def test_a_static_dispatch_that_a_dynamic_entry_could_match_is_among_its_other_matches():
    function = """
        func.func @{name}(%x: tensor<{m}x32xf32>, %w: tensor<32x48xf32>, %y: tensor<{m}x48xf32>)
            -> tensor<{m}x48xf32> {{
          %sums = linalg.matmul ins(%x, %w : tensor<{m}x32xf32>, tensor<32x48xf32>)
              outs(%y : tensor<{m}x48xf32>) -> tensor<{m}x48xf32>
          return %sums : tensor<{m}x48xf32>
        }}"""
    source = function.format(name="dynamic", m="?") + function.format(name="static", m=16)

    dynamic, static = make_plan(CPU, Workload("model", source, 8)).groups

    assert dynamic.other_matches == static.dispatches
    assert static.other_matches == ()


@pytest.mark.usefixtures("slow_default")
def test_one_entry_serves_two_fusions_and_the_model_is_compared_end_to_end(cli):
    ran = cli("search", "model", TWO_FUSIONS, *ON_CPU, "--only", SQUARE)

    assert ran.status == 0, ran.err
    results, end_to_end = ran.json["results"], ran.json["end_to_end"]
    assert [(r["calls"], r["trials"], r["written"], r["checked"]) for r in results] == [
        (2, 1, True, True),
        (1, 0, True, True),
    ]
    assert end_to_end["outputs_match"] is True
    assert "changes nothing" not in end_to_end["note"]
    assert end_to_end["speedup"] == pytest.approx(end_to_end["default_us"] / end_to_end["tuned_us"])
    (entry,) = cli("check", ran.json["spec"], TWO_FUSIONS, "--target", "cpu", "--json").json["entries"]
    assert entry["status"] == "applied"
    assert sorted(entry["dispatches"]) == sorted(result["name"] for result in results)


@pytest.mark.usefixtures("slow_default")
def test_a_winner_that_fails_in_another_fusion_is_not_written(monkeypatch, tmp_path):
    build = LocalWorkers.build

    def overflowing(self, job):
        if job.spec and "math.tanh" in job.source:
            raise CompileError("too much shared memory")
        return build(self, job)

    monkeypatch.setattr(LocalWorkers, "build", overflowing)

    run = tuner.search("model", TWO_FUSIONS, target="cpu", trials=1, only=[SQUARE], out=tmp_path)

    relu, tanh = run.results
    assert (relu.written, tanh.written) == (False, False)
    assert f"does not compile (too much shared memory) in {tanh.name}" in relu.verdict
    assert SQUARE not in run.spec.read_text()


@pytest.mark.usefixtures("slow_default")
def test_a_spec_that_changes_the_outputs_of_the_model_is_not_written(cli, monkeypatch):
    model = MODELS / "mlp_torch.mlir"
    miscompiled = model.read_text().replace("torch.aten.relu", "torch.aten.abs")
    monkeypatch.setattr(
        end_to_end,
        "compile_program",
        lambda compiler, source, spec: compile_program(compiler, miscompiled if spec else source, spec),
    )

    ran = cli("search", "model", model, "--batch", 20, *ON_CPU)

    assert ran.status == 1
    assert ran.json["end_to_end"]["outputs_match"] is False
    (result,) = ran.json["results"]
    assert not result["written"]
    assert "with the spec, in the output of @forward" in result["verdict"]
    assert read_run(Path(ran.json["folder"])).results[0].flops == 2 * 20 * 48 * 32
    assert "48x32" not in Path(ran.json["spec"]).read_text()


def test_a_default_that_fails_in_every_dispatch_gets_one_short_warning(monkeypatch, tmp_path):
    build, error = LocalWorkers.build, "failed to distribute " + "and so on " * 40

    def refusing(self, job):
        if job.spec is None:
            raise CompileError(error)
        return build(self, job)

    monkeypatch.setattr(LocalWorkers, "build", refusing)
    options = {"target": "cpu", "devices": ["none"], "schedule": "config", "trials": 1, "out": tmp_path}

    run = tuner.search("model", TWO_FUSIONS, only=[SQUARE], **options)

    (warning,) = run.warnings
    assert warning.startswith("IREE's default fails for 2 dispatches") and "failed to distribute" in warning
    assert len(warning) < 300 > len(run.results[0].verdict) and error in run.log.read_text()


@pytest.mark.exhaustive
def test_a_model_without_its_weights_runs_on_made_up_ones(cli):
    ran = cli("search", "model", MODELS / "external_weights.mlir", *ON_CPU)

    assert ran.status == 0, ran.err
    (result,) = ran.json["results"]
    assert (result["calls"], result["source"], result["checked"]) == (5, "measured", True)
    assert ran.json["end_to_end"]["tuned_us"] and ran.json["end_to_end"]["outputs_match"] is True
    assert "its weights were made up" in ran.json["end_to_end"]["note"]


def test_a_short_time_limit_goes_to_the_most_time_and_lists_the_rest(tmp_path):
    """The wide product is the larger, but the square one is called three times, and each call has a cost."""
    options = {"target": "mi300x", "devices": ["none"], "schedule": "config", "jobs": 1, "out": tmp_path}
    run = tuner.search("model", TWO_FUSIONS, time_limit=0.001, **options)

    assert [SQUARE in result.name for result in run.results] == [True, True]
    assert [(s.name, s.reason) for s in run.skipped] == [
        ("forward_dispatch_3_matmul_64x512x64_f32", "the time limit was reached")
    ]
    assert run.end_to_end.note == "it compiles with the spec, and was not run: there is no device"
