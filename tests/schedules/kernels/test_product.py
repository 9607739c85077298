"""How an op is seen as a matrix product."""

import pytest

from tests.schedules.kernels.running import H100
from tests.schedules.samples import group_of
from tuner.schedules.kernels.product import product_of
from tuner.workloads.request import Request

PATCHES = Request("conv", "2x4x4x32x14x14x4", layout="nchw", stride=14)


@pytest.mark.parametrize(
    ("request_", "left", "right"),
    [
        (Request("matmul", "64x68x66"), ("first", "depth", 2), ("second", "column", 4)),
        (Request("matmul", "64x64x77", transpose_a=True), ("first", "row", 8), ("second", "column", 8)),
        (Request("conv", "2x8x8x32x3x3x3"), ("first", "depth", 1), ("second", "column", 8)),
        (Request("conv", "2x8x8x32x3x3x8", layout="nchw"), ("second", "depth", 8), ("first", "column", 1)),
        (Request("conv", "2x6x6x32x1x1x8", layout="nchw"), ("second", "depth", 8), ("first", "column", 4)),
        (PATCHES, ("second", "depth", 8), ("first", "depth", 2)),
    ],
    ids=["short runs", "transposed A", "three channels", "channels first", "channels first, 1x1", "patches"],
)
def test_each_factor_is_read_along_its_memory(request_, left, right):
    factors = product_of(group_of(request_, H100).problem).factors
    assert [(factor.name, factor.along, factor.run) for factor in factors] == [left, right]
