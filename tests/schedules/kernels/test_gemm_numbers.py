"""The kernels give the reference's numbers for contractions and convolutions as models have them."""

import pytest

from tests.schedules.kernels.running import FUSED_PADDING, MI300X, faults, hardware_for, on_both
from tests.schedules.selection import named
from tests.specs import products
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.plan import make_plan
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

# Each with the knobs that the MFMA kernel is to have, so that the few configs that are emulated differ.
SHAPES = {
    "ragged tiles and a narrow result": (
        Request("matmul", "200x272x328", transpose_b=True, result_dtype="f16"),
        {"ping_pong": 1, "tile_k": 64, "thread_n": 8},
    ),
    "a batch, with both factors along their lines": (
        Request("matmul", "3x136x160x96", "bf16", transpose_a=True),
        {"intrinsic": "MFMA_F32_32x32x8_BF16", "stages": 2},
    ),
    "odd sizes": (Request("matmul", "50x37x75"), {}),
    "short runs": (Request("matmul", "70x132x98", "bf16"), {}),
    "one row": (Request("matmul", "1x96x1088", transpose_b=True), {"subgroups_k": 4}),
    "a dynamic M": (Request("matmul", "?x80x128", batch=77), {"tile_n": 80}),
    "heads and a dynamic batch": (Request("contraction", "?x3x40x48x64", equation="bmk,hnk->bhmn"), {}),
    "a padded convolution with a dynamic batch": (
        Request("conv", "?x9x10x48x3x3x64", padding=1),
        {"tile_k": 64},
    ),
    "a stride, a dilation and 3 channels": (Request("conv", "2x7x9x32x3x3x3", stride=2, dilation=2), {}),
    "channels first": (Request("conv", "2x6x12x40x3x3x16", layout="nchw"), {}),
    "channels first, padded": (Request("conv", "1x7x7x32x3x3x24", layout="nchw", padding=1, stride=2), {}),
    "channels first, in patches": (Request("conv", "2x4x6x32x8x8x3", layout="nchw", stride=8), {}),
    "channels first, 1x1": (Request("conv", "2x8x8x64x1x1x48", "bf16", layout="nchw"), {}),
}
EIGHT_BITS = {
    "f8 along its lines": (
        Request("matmul", "96x144x200", "f8"),
        {"intrinsic": "MFMA_F32_32x32x16_F8E4M3FNUZ"},
    ),
    "i8 in turns": (
        Request("matmul", "?x128x320x192", "i8", transpose_b=True, broadcast_rhs=True),
        {"ping_pong": 1, "tile_k": 64},
    ),
    "i8 of odd sizes": (Request("matmul", "35x66x131", "i8"), {}),
}


def sliced():
    """The lhs is a misaligned part of wider rows, and the rhs takes every other element of its rows."""
    wide, part = "tensor<64x136xf16>", "tensor<64x64xf16>"
    slices = f"""
  %shifted = tensor.extract_slice %lhs[0, 3] [64, 64] [1, 1] : {wide} to {part}
  %sparse = tensor.extract_slice %rhs[0, 0] [64, 64] [1, 2] : {wide} to {part}"""
    return products.matmul(before=slices, lhs="%shifted", rhs="%sparse", extra={"%lhs": wide, "%rhs": wide})


DYNAMIC_DEPTH = """
func.func @main(%lhs: tensor<48x?xf16>, %rhs: tensor<?x64xf16>) -> tensor<48x64xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<48x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<48x64xf32>) -> tensor<48x64xf32>
  %sums = linalg.matmul ins(%lhs, %rhs : tensor<48x?xf16>, tensor<?x64xf16>)
      outs(%zeros : tensor<48x64xf32>) -> tensor<48x64xf32>
  return %sums : tensor<48x64xf32>
}"""
MODELS = {
    "a dynamic depth": DYNAMIC_DEPTH,
    "bias, GELU and a residual": products.linear("?"),
    "a transposed result": products.MODELS["a transposed result"],
    "sums in f16": products.MODELS["f16 sums"],
    "slices": sliced(),
}


def faults_of(workers, target, request, knobs):
    hardware_for(target)
    compiler = Compiler(target, FUSED_PADDING)
    (group,) = make_plan(compiler, workload_for(request, target)).groups
    assert bool(group.problem.fusion.padding) == bool(request.padding)
    return faults(workers, compiler, group.dispatches[0], **knobs if target is MI300X else {})


@pytest.mark.parametrize(
    ("target", "name"),
    on_both(
        SHAPES,
        "odd sizes",
        "heads and a dynamic batch",
        "a padded convolution with a dynamic batch",
        "channels first",
    ),
)
def test_a_shape(workers, target, name):
    assert faults_of(workers, target, *SHAPES[name]) == []


@pytest.mark.parametrize("name", named(EIGHT_BITS, "i8 in turns"))
def test_eight_bits(workers, name):
    assert faults_of(workers, MI300X, *EIGHT_BITS[name]) == []


@pytest.mark.parametrize(("target", "name"), on_both(MODELS, "bias, GELU and a residual"))
def test_a_model(workers, target, name):
    hardware_for(target)
    compiler = Compiler(target)
    (dispatch,) = read_payload(compiler, MODELS[name], dynamic_size=150).dispatches
    assert faults(workers, compiler, dispatch) == []
