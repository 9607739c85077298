"""Searches into an `--out` that has other runs, with estimates for an H100."""

import json
from pathlib import Path

import pytest

import tuner
from tuner.errors import CompileError
from tuner.toolchain import builds
from tuner.tuning.studies.winners import WINNERS_FILE

pytestmark = pytest.mark.usefixtures("shared_work")

MODEL = """func.func @NAME(%a: tensor<ROWSx256xf16>, %b: tensor<256x256xf16>) -> tensor<ROWSx256xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<ROWSx256xf32>
  %sums = linalg.fill ins(%zero : f32) outs(%empty : tensor<ROWSx256xf32>) -> tensor<ROWSx256xf32>
  %product = linalg.matmul ins(%a, %b : tensor<ROWSx256xf16>, tensor<256x256xf16>)
      outs(%sums : tensor<ROWSx256xf32>) -> tensor<ROWSx256xf32>
  return %product : tensor<ROWSx256xf32>
}"""


@pytest.fixture
def search(tmp_path):
    def run(name, rows=256, trials=2, **options):
        (model := tmp_path / f"{name}.mlir").write_text(
            MODEL.replace("NAME", name).replace("ROWS", str(rows))
        )
        options = {
            "target": "h100",
            "devices": ["none"],
            "schedule": "config",
            "out": tmp_path / "out",
        } | options
        return tuner.search("model", model, trials=trials, **options)

    return run


def test_a_dispatch_of_another_model_goes_straight_to_the_finals(search):
    first = search("first")
    (before,), (after,) = first.results, search("second").results
    assert after.trials == () and after.written and after.config == before.config
    assert f"reused from {first.folder.name}" in after.verdict
    assert len(search("second", fresh=True).results[0].trials) == 2


def test_a_similar_shape_and_a_longer_search_start_from_the_winner(search):
    path = search("first", trials=1).folder / WINNERS_FILE
    content = json.loads(path.read_text())
    planted = content["winners"][0]["leaders"][0]["config"]
    planted["tile_k"] = 32 if planted["tile_k"] != 32 else 64
    path.write_text(json.dumps(content))
    for run in (search("longer", trials=2), search("similar", rows=512, trials=1)):
        assert run.results[0].trials[0].config["tile_k"] == planted["tile_k"]
        Path(run.folder / WINNERS_FILE).unlink()


def test_it_is_searched_after_all_if_no_reused_finalist_works(search, monkeypatch):
    search("first", trials=1)
    real = builds.build

    def build(job, stop=None):
        if job.spec:
            raise CompileError("not in this dispatch")
        return real(job, stop)

    monkeypatch.setattr(builds, "build", build)
    (after,) = search("second", trials=1, cache_size=0).results
    assert [trial.measurement.error for trial in after.trials] == ["not in this dispatch"]
