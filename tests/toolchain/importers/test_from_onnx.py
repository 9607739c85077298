import importlib.util
import os
from pathlib import Path

import numpy as np
import pytest

from tests.specs.samples import mmt, program
from tests.toolchain.importers.deployment import deployed_output
from tuner.errors import InputError
from tuner.specs.blocks import render_library
from tuner.toolchain.importers import models

onnx = pytest.importorskip("onnx", reason="needs the extra `onnx`")
from_onnx = pytest.importorskip("tuner.toolchain.importers.from_onnx")

WEIGHT = np.random.default_rng(0).standard_normal((32, 48), np.float32)


def save(path, weight=WEIGHT, **options):
    """An old operator set, a weight that is declared as an input too, and names that MLIR must quote."""
    helper, name = onnx.helper, 'onnx::Mat"Mul/1'
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", name], ["h"]), helper.make_node("Softmax", ["h"], ["y"])],
        "torch/jit",
        [helper.make_tensor_value_info(*each) for each in (("x", 1, ["rows", 32]), (name, 1, weight.shape))],
        [helper.make_tensor_value_info("y", 1, ["rows", 48])],
        [onnx.numpy_helper.from_array(weight, name)],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)]), path, **options)
    return path


def imported(path, folder):
    """In this process, which spares the start of a child."""
    folder.mkdir(exist_ok=True)
    return from_onnx.import_file(path.name, path, folder)


def test_a_model_is_tuned_checked_and_deployed_with_the_outputs_of_the_original(cli, tmp_path):
    save("net.onnx")
    options = ["--target", "cpu", "--json"]

    ran = cli(
        "search", "model", "net.onnx", "--input", "20x32xf32", "--trials", 1, "--only", "matmul", *options
    )

    assert ran.status == 0 and ran.json["end_to_end"]["outputs_match"], ran.err
    model = Path(ran.json["model"])
    assert model.parent.samefile(ran.json["folder"]) and model.stat().st_size < WEIGHT.nbytes
    assert f"iree-compile {model} " in ran.err and f"--parameters={ran.json['parameters'][0]}" in ran.err
    x = np.random.default_rng(1).standard_normal((5, 32), np.float32)
    scores = np.exp(x @ WEIGHT)
    output = deployed_output(model, ran.json["iree_flags"], ran.json["parameters"], [x], tmp_path)
    np.testing.assert_allclose(output, scores / scores.sum(1, keepdims=True), atol=1e-5)


def test_check_names_the_users_file_and_not_its_import(cli):
    save("net.onnx")
    Path("spec.mlir").write_text(render_library())
    Path("other.mlir").write_text(program(other=mmt(8, 8, 8)))

    untuned = cli("check", "spec.mlir", "net.onnx", "other.mlir", "--target", "mi355x", "--json").json[
        "untuned"
    ]

    assert any(name.endswith(" in net.onnx") and "matmul" in name for name in untuned)


def test_an_import_is_kept_until_the_file_of_its_weights_changes(tmp_path):
    """The name of the model's folder is not UTF-8, which ONNX's own reader refuses."""
    (tmp_path / "saved").mkdir()
    save(tmp_path / "saved/net.onnx", save_as_external_data=True, location="net.data")
    path = (tmp_path / "saved").rename(tmp_path / os.fsdecode(b"caf\xe9")) / "net.onnx"
    kept = models.kept_in(tmp_path / "run", imported(path, tmp_path / "first"))
    assert kept.has_weights and models.earlier_import(tmp_path / "run") == kept

    path.with_suffix(".data").unlink()

    assert models.earlier_import(tmp_path / "run") is None
    bare = imported(path, tmp_path / "second")
    assert not bare.parameters and bare.path.read_bytes() == kept.path.read_bytes()


def test_a_weight_in_a_constant_node_is_external_too(tmp_path):
    model = onnx.load(save(tmp_path / "net.onnx"))
    weight = model.graph.initializer.pop()
    model.graph.input.pop()
    model.graph.node.insert(0, onnx.helper.make_node("Constant", [], [weight.name], value=weight))
    onnx.save(model, tmp_path / "net.onnx")

    found = imported(tmp_path / "net.onnx", tmp_path / "import")

    assert WEIGHT.tobytes() in found.parameters[0].path.read_bytes() and "dense" not in found.path.read_text()


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[:1000],
        lambda _: b"",
        pytest.param(lambda _: b"func.func @f()", marks=pytest.mark.exhaustive),
    ],
)
def test_a_damaged_file_is_refused_and_nothing_is_written(cli, tmp_path, damage):
    path = save(tmp_path / "net.onnx")
    path.write_bytes(damage(path.read_bytes()))

    ran = cli("search", "model", "net.onnx", "--target", "cpu")

    assert ran.status == 2 and ran.err.startswith("error: net.onnx is cut short, or is not an ONNX model")
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_extra_gets_the_command_that_installs_it(tmp_path, monkeypatch):
    path = save(tmp_path / "net.onnx")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)

    with pytest.raises(InputError, match=r"pip install onnx, or pip install '\.\[onnx\]'"):
        models.import_file(path, tmp_path, pytest.fail)
