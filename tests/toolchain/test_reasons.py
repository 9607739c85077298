"""A dispatch that cannot be tuned says what it is."""

from tests.schedules import stage_models
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload

SORT = """
func.func @main(%x: tensor<4x64xf32>) -> tensor<4x64xf32> {
  %e = tensor.empty() : tensor<4x64xf32>
  %y = iree_linalg_ext.sort dimension(1) ins(%x : tensor<4x64xf32>) outs(%e : tensor<4x64xf32>) {
  ^bb0(%a: f32, %b: f32):
    %less = arith.cmpf olt, %a, %b : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<4x64xf32>
  return %y : tensor<4x64xf32>
}"""
REASONS = {
    SORT: "it is a sort",
    stage_models.transpose(8, 16): "it is elementwise, and 128 elements are too few to gain from a config",
    stage_models.pad("2x4x8"): "it is a copy, and 64 elements are too few to gain from a config",
    stage_models.column_reduction(8, 16, "arith.subf %in, %out : f32"): (
        "its reduction is no plain sum, product, maximum or minimum"
    ),
}


def test_each_has_its_own_reason():
    model = "".join(text.replace("@main", f"@f{at}") for at, text in enumerate(REASONS))

    program = read_payload(Compiler(load_target("h100")), model)

    assert [dispatch.reason for dispatch in program.dispatches] == list(REASONS.values())


def test_a_payload_with_a_product_leaves_its_other_dispatches_alone():
    model = stage_models.side_by_side(16, 16, 16) + stage_models.softmax("4x64").replace("@main", "@other")

    products, softmax = read_payload(Compiler(load_target("h100")), model).dispatches

    assert products.problem and softmax.problem is None
    assert softmax.reason == "it is a reduction beside the shape's op; `search model` tunes those"
