import numpy as np
import pytest

from tuner.reference.weights import plausible_weight
from tuner.values.dispatch import Buffer
from tuner.values.parameters import Parameter


def weight(key, *shape, seed=0):
    return plausible_weight(Parameter("model", key, Buffer(shape, "f16")), seed).astype(np.float32)


@pytest.mark.parametrize("shape", [(64, 1024), (64, 32, 3, 3)])
def test_a_layer_keeps_the_size_of_its_input(shape):
    rows = weight("layer.weight", *shape).reshape(64, -1)
    assert np.linalg.norm(rows, axis=1).mean() == pytest.approx(1, abs=0.05)


def test_a_variance_is_positive_whatever_its_name_and_a_bias_is_small():
    assert min(weight("bn.running_var", 256).min(), weight("onnx::Div_7", 1, 256, 1, 1).min()) >= 0.5
    assert np.abs(weight("fc.bias", 256)).max() < 0.2


def test_the_values_depend_on_the_name_and_the_seed_alone():
    assert np.array_equal(weight("q", 8, 8), weight("q", 8, 8))
    assert not np.array_equal(weight("q", 8, 8), weight("k", 8, 8))
    assert not np.array_equal(weight("q", 8, 8), weight("q", 8, 8, seed=1))
