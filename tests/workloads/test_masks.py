"""`--mask` must give the dispatch that PyTorch's export gives under the same flags."""

import pytest

from tests.specs.attentions import O3, dispatch_of, pytorch
from tests.specs.samples import MI300X
from tuner.toolchain.compiler import Compiler
from tuner.values.fusion import Band
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

DEFAULT = Compiler(MI300X)


def problem_of(compiler, shape, **options):
    return dispatch_of(workload_for(Request("attention", shape, **options), MI300X).source, compiler).problem


@pytest.mark.parametrize("compiler", [DEFAULT, O3], ids=["default", "O3"])
@pytest.mark.parametrize(
    ("batch", "key_heads", "dtype"),
    [pytest.param(1, 4, "f16", marks=pytest.mark.exhaustive), (2, 2, "bf16"), ("?", 2, "f16")],
)
def test_a_causal_shape_is_pytorchs_export(compiler, batch, key_heads, dtype):
    ours = problem_of(compiler, f"{batch}x4x256x64", kv_heads=key_heads, dtype=dtype, mask="causal")
    assert ours == dispatch_of(pytorch(key_heads=key_heads, batch=batch, dtype=dtype), compiler).problem
    assert (ours.fusion.band is not None) == (compiler is O3)


@pytest.mark.parametrize(
    ("compiler", "key_heads"), [(DEFAULT, 4), pytest.param(O3, 4, marks=pytest.mark.exhaustive), (O3, 2)]
)
def test_a_dynamic_length_is_pytorchs_export(compiler, key_heads):
    ours = problem_of(compiler, "1x4x?x64", kv_heads=key_heads, mask="causal")
    assert ours == dispatch_of(pytorch(key_heads=key_heads, length="?"), compiler).problem
    assert [loop.role for loop in ours.loops if loop.dynamic] == ["m", "k2"]


@pytest.mark.parametrize(
    ("mask", "options", "band"),
    [
        ("window:8", {"kv_heads": 2}, Band(-8, 8, period=128)),
        ("padding:50", {"kv_len": 77, "layout": "sdxl"}, Band(limit=50)),
        ("causal", {"dtype": "f8"}, Band(highest=0)),
    ],
)
def test_each_mask_is_a_band_at_o3(mask, options, band):
    fusion = problem_of(O3, "2x4x128x64", mask=mask, **options).fusion
    assert (fusion.band, fusion.obstacle) == (band, "")
