from pathlib import Path

import numpy as np
import pytest

import tuner
from tests.reference.samples import computed
from tests.schedules.selection import first
from tuner.workloads.request import Request

MODEL = Path(__file__).parents[2] / "models/depthwise_torch.mlir"


@pytest.mark.parametrize("layout", ["nhwc", "nchw"])
def test_the_reference_filters_each_channel_alone(layout):
    (image, weights), actual = computed(Request("depthwise", "2x4x5x3x2x3", "f32", layout=layout, stride=2))
    if layout == "nchw":
        image, weights, actual = (np.moveaxis(array, -3, -1) for array in (image, weights, actual))
    for n, row, column, channel in np.ndindex(2, 4, 5, 3):
        window = image[n, 2 * row : 2 * row + 2, 2 * column : 2 * column + 3, channel]
        assert actual[n, row, column, channel] == pytest.approx(
            (window * weights[..., channel]).sum(), abs=1e-5
        )


@pytest.mark.parametrize(
    "options",
    first(
        1,
        [
            {"shape": "Bx8x8x16x3x3", "dtype": "i8"},
            {"shape": "1x7x9x6x5x5", "dtype": "f32", "layout": "nchw", "stride": 2},
        ],
    ),
    ids=["dynamic batch", "no batch"],
)
def test_it_gives_the_right_numbers_on_the_cpu(tmp_path, options):
    (result,) = tuner.search("depthwise", **options, target="cpu", trials=2, out=tmp_path).results
    assert [(t.measurement.status, t.measurement.source) for t in result.trials] == [("ok", "measured")] * 2


@pytest.mark.parametrize("name", first(1, ["h100", "gfx942"]))
def test_an_entry_from_a_shape_takes_the_op_of_a_pytorch_model_and_upgrades(cli, tmp_path, name):
    target = ["--target", name, "--json"]
    cli("generate", "depthwise", "--shape", "2x16x16x32x3x3", "--layout", "nchw", *target, "-o", "spec.mlir")
    checked = cli("check", "spec.mlir", MODEL, *target).json
    assert [entry["status"] for entry in checked["entries"]] == ["applied"] and checked["untuned"] == []

    (tmp_path / "old.mlir").write_text((tmp_path / "spec.mlir").read_text().replace("iree=3.", "iree=2."))
    (entry,) = cli("upgrade", "old.mlir", "-o", "new.mlir", *target).json["entries"]
    assert (entry["status"], entry["reason"]) == ("ported", "")
    assert cli("check", "new.mlir", MODEL, *target).json["passed"]
