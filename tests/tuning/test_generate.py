from pathlib import Path

from tests.schedules import stage_models
from tuner.tuning.generate import generate
from tuner.tuning.settings import Settings
from tuner.values.config import Config
from tuner.workloads.request import Request

TWO_FUSIONS = Path(__file__).parents[1] / "models" / "two_fusions.mlir"


def generated(model, folder, schedule):
    settings = Settings(target="cpu", schedule=schedule, out=folder / "out")
    return generate(Request("model"), model, settings, Config())


def test_a_dispatch_that_no_spec_can_configure_has_its_reason_and_no_spec_is_written(tmp_path):
    (model := tmp_path / "model.mlir").write_text(stage_models.transpose(8, 16))
    result = generated(model, tmp_path, "config")
    (skipped,) = result.skipped
    assert skipped.failed and "dispatch_0" in skipped.name and "elementwise" in skipped.reason
    assert not result.configs and not result.spec.exists()


def test_each_dispatch_that_the_schedule_does_not_serve_has_its_reason(tmp_path):
    skipped = generated(TWO_FUSIONS, tmp_path, "kernel").skipped
    assert len({own.name for own in skipped}) == 3
    assert all(own.failed and "no kernel is legal on cpu" in own.reason for own in skipped)
