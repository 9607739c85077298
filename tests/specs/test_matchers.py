"""An entry must take its op however that is spelled, and no other op."""

import pytest

from tests.specs.samples import MI300X, SMALL_TILES, entry_for
from tuner.specs.blocks import render_library
from tuner.specs.proof import obstacle
from tuner.specs.reading.library import read_library
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.config import Config
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

COMPILER = Compiler(MI300X, ())
ATTENTION_TILES = Config(SMALL_TILES.to_dict(), intrinsic_pv="MFMA_F32_16x16x16_F16", tile_n=64)

MATMUL = """
func.func @main(%a: tensor<64x128xf16>, %b: tensor<128x96xf16>) -> tensor<64x96xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x96xf32>
  %c = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x96xf32>) -> tensor<64x96xf32>
  %d = linalg.matmul ATTRIBUTES ins(%a, %b : tensor<64x128xf16>, tensor<128x96xf16>)
      outs(%c : tensor<64x96xf32>) -> tensor<64x96xf32>
  return %d : tensor<64x96xf32>
}"""
TENSOR = "!torch.vtensor<[2,3,128,64],f16>"
PYTORCH_ATTENTION = f"""
func.func @main(%q: {TENSOR}, %k: {TENSOR}, %v: {TENSOR}) -> {TENSOR} {{
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %no = torch.constant.bool false
  %o = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %dropout, %no, %none, %no
      : {TENSOR}, {TENSOR}, {TENSOR}, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool
      -> {TENSOR}
  return %o : {TENSOR}
}}"""


def payload(op, shape, **options):
    return workload_for(Request(op, shape, **options), MI300X).source


def dispatch_of(source):
    (dispatch,) = (d for d in read_payload(COMPILER, source, 2).dispatches if d.problem)
    return dispatch


def applies(entry, source):
    return not obstacle(COMPILER, read_library(render_library([entry])), entry, [dispatch_of(source)])


@pytest.fixture(scope="module")
def matmul():
    return entry_for(dispatch_of(payload("matmul", "64x96x128")).problem)


@pytest.fixture(scope="module")
def attention():
    return entry_for(dispatch_of(payload("attention", "2x3x128x64")).problem, config=ATTENTION_TILES)


@pytest.mark.parametrize("attributes", ["", '{layer = "q_proj"}'])
def test_an_entry_for_a_generic_takes_the_named_op_too(matmul, attributes):
    assert applies(matmul, MATMUL.replace("ATTRIBUTES", attributes))


@pytest.mark.parametrize(
    ("shape", "options"),
    [("64x96x256", {}), ("64x96x128", {"transpose_b": True}), ("64x96x128", {"dtype": "bf16"})],
)
def test_a_matmul_entry_leaves_other_matmuls(matmul, shape, options):
    assert not applies(matmul, payload("matmul", shape, **options))


def test_an_attention_entry_takes_pytorchs_import(attention):
    assert applies(attention, PYTORCH_ATTENTION)


@pytest.mark.parametrize(
    "options", [{"mask": "causal"}, {"layout": "sdxl"}, {"kv_len": 64}, {"dtype": "bf16"}]
)
def test_an_attention_entry_leaves_other_attention(attention, options):
    assert not applies(attention, payload("attention", "2x3x128x64", **options))


def test_a_spec_with_no_entries_changes_nothing():
    executable = dispatch_of(payload("matmul", "64x96x128")).executable
    empty, none = (build(BuildJob(COMPILER, executable, spec, "kernel")) for spec in (render_library(), None))
    assert empty.kernel == none.kernel
