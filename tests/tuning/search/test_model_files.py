from pathlib import Path

MODEL = Path(__file__).parents[2] / "models/two_fusions.mlir"


def test_a_model_that_only_the_tuner_can_read_is_tuned_with_a_warning(cli, tmp_path):
    (tmp_path / "model.mlir").write_text(MODEL.read_text(), encoding="utf-8-sig")
    options = ["--target", "cpu", "--device", "none", "--trials", 1, "--only", "64x512x64", "--json"]
    ran = cli("search", "model", "model.mlir", *options)
    assert ran.status == 0
    assert (
        "model.mlir starts with a byte-order mark; iree-compile needs it saved without one"
        in ran.json["warnings"]
    )
