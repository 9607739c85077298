import json
import os
from pathlib import Path

import numpy as np
import pytest

from tuner.errors import InputError
from tuner.files.safetensors import check_float_types
from tuner.toolchain.parameters import read_weights
from tuner.values.dispatch import Buffer
from tuner.values.parameters import Parameter, ParameterFile

MODEL = Path(__file__).parents[1] / "models/external_weights.mlir"
CONTENT = np.arange(2048, dtype=np.uint16).tobytes()


def safetensors(path, dtype="F32", shape=(32, 32)):
    tensor = {"dtype": dtype, "shape": shape, "data_offsets": [0, len(CONTENT)]}
    header = json.dumps({"__metadata__": {"format": "pt"}, "layer.weight": tensor}).encode()
    path.write_bytes(len(header).to_bytes(8, "little") + header + CONTENT)
    return ParameterFile("model", path)


@pytest.mark.parametrize("name", [b"W.SAFETENSORS", b"caf\xe9.safetensors"])
def test_a_file_is_read_whatever_its_name(tmp_path, name):
    weights = read_weights([safetensors(tmp_path / os.fsdecode(name))])
    assert weights["model", "layer.weight"].tobytes() == CONTENT


def test_another_format_is_refused_with_those_that_are_read(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.irpa or \.safetensors or \.gguf"):
        read_weights([safetensors(tmp_path / "pytorch_model.bin")])


def test_floats_of_the_same_width_are_told_apart_and_integers_may_hold_any_type(tmp_path):
    needed = [Parameter("model", "layer.weight", Buffer((32, 64), "f16"))]
    for dtype in ("F16", "I16"):
        check_float_types([safetensors(tmp_path / "w.safetensors", dtype, (32, 64))], needed)
    with pytest.raises(InputError, match=r"model::layer.weight as f16, but .*w.safetensors holds it as bf16"):
        check_float_types([safetensors(tmp_path / "w.safetensors", "BF16", (32, 64))], needed)


def test_a_search_refuses_weights_of_another_float_type(cli, tmp_path):
    weights = safetensors(tmp_path / "w.safetensors", "BF16", (32, 64))
    ran = cli("search", "model", MODEL, "--target", "cpu", "--parameters", weights)
    assert ran.status == 2 and ran.err.endswith("holds it as bf16\n")
