import numpy as np

from tuner.reference.packing import tiled
from tuner.reference.tensors import evaluate, stored
from tuner.values.packing import Packing


def test_a_tensor_is_cut_into_tiles_whose_overhang_is_free():
    plain = np.arange(20, dtype=np.float32).reshape(5, 4)

    result = evaluate(tiled(stored(plain, "f32"), Packing(axes=(1, 0), tiles=(2, 3), order=(1, 0))))

    expected = np.pad(plain, ((0, 1), (0, 0)), constant_values=-1).reshape(2, 3, 2, 2).transpose(2, 0, 3, 1)
    free = np.isinf(np.broadcast_to(result.bounds, expected.shape))
    assert np.array_equal(np.where(free, -1, result.values), expected)
