"""The reference reads fp4 and its scales as IREE does."""

import tuner
from tests.schedules import stage_models


def test_an_mxfp4_model_is_checked_alone_and_end_to_end(tmp_path):
    model = tmp_path / "model.mlir"
    model.write_text(stage_models.mxfp4(4, 8, 2))

    run = tuner.search("model", model, target="cpu", trials=1, out=tmp_path)

    assert [result.checked_on for result in run.results] == ["device"]
    assert run.end_to_end.outputs_match is True
