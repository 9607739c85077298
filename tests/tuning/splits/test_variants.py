"""A split hits its own op, and leaves an ordinary batch and one small dispatch."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.marks import further
from tuner.files.targets import load_target
from tuner.specs.blocks import with_entries
from tuner.specs.splits.entries import render_split
from tuner.specs.splits.split_file import empty_splits
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_imported_ops
from tuner.tuning.plan import make_plan
from tuner.tuning.splits import rewrite_check
from tuner.tuning.splits.variants import VariantReader, split_away
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request
from tuner.workloads.workload import Workload

MODELS = Path(__file__).parents[2] / "models"
COMPILER = Compiler(load_target("mi300x"))
DECODING = Request("attention", "1x2x1x64", kv_len=512)


def source_of(request):
    return workload_for(request, COMPILER.target).source


def variant_of(source, splits):
    plan = make_plan(COMPILER, Workload("model", source, 8))
    return plan.groups[0].problem, VariantReader(COMPILER, plan).variant(plan.groups[0], splits)


@pytest.mark.parametrize("model", ["skinny_torch.mlir", "decoding_torch.mlir"])
def test_transposes_grouped_heads_and_consumers_stay_fused(model):
    whole, variant = variant_of(MODELS / model, 64)
    part = variant.group.problem
    assert part.size("batch") == 64 * whole.size("batch") and part.size("m") == whole.size("m")
    assert not part.fusion.obstacle and len(variant.added) == 1 and not variant.removed


def test_a_split_that_would_take_another_op_too_is_refused():
    a, b, x, y = (f"tensor<{sizes}xf32>" for sizes in ("8x512", "512x16", "8x16", "16x8"))
    c, d = "tensor<16x512xf32>", "tensor<512x8xf32>"
    source = f"""func.func @main(%a: {a}, %b: {b}, %c: {c}, %d: {d}, %x: {x}, %y: {y}) -> ({x}, {y}) {{
      %0 = linalg.matmul ins(%a, %b : {a}, {b}) outs(%x : {x}) -> {x}
      %1 = linalg.matmul ins(%c, %d : {c}, {d}) outs(%y : {y}) -> {y}
      return %0, %1 : {x}, {y}
    }}"""
    assert "would also change matmul_16x8x512" in variant_of(source, 2)[1]


def test_an_entry_takes_no_other_size_mask_or_scores():
    plain, product = source_of(DECODING), Request("matmul", "2x16x32x512")
    ops = [*read_imported_ops(COMPILER, plain), *read_imported_ops(COMPILER, source_of(product))]
    splits = with_entries(empty_splits(), [render_split(op, 2) for op in ops])
    changed = "%twice = arith.addf %score, %score : f32\n iree_linalg_ext.yield %twice"
    sources = {
        plain: True,
        source_of(replace(DECODING, mask="padding:9")): False,
        source_of(replace(DECODING, kv_len=1024)): False,
        plain.replace("iree_linalg_ext.yield %score", changed): False,
        source_of(replace(product, shape="?x16x32x512")): False,
    }
    for source, taken in sources.items():
        assert bool(split_away(COMPILER, make_plan(COMPILER, Workload("model", source, 2)), splits)) == taken


@pytest.mark.parametrize(
    ("source", "splits", "right", "wrong"),
    [
        further(source_of(Request("matmul", "2x3x5x96", "i8")), 3, "addi %so_far", "subi %so_far"),
        (source_of(Request("matmul", "8x8x1024", transpose_b=True)), 32, "%products[4,", "%products[0,"),
        (MODELS / "decoding_torch.mlir", 4, "math.exp2", "math.exp"),
    ],
    ids=["i8", "f16", "attention"],
)
def test_the_reference_tells_a_right_rewrite_from_a_wrong_one(monkeypatch, source, splits, right, wrong):
    (op,) = read_imported_ops(COMPILER, source)
    assert rewrite_check.rewrite_fault(COMPILER, op, splits, seed=0) == ""
    entry = render_split(op, splits)
    monkeypatch.setattr(
        rewrite_check, "render_split", lambda *_: replace(entry, body=entry.body.replace(right, wrong))
    )
    assert "are wrong" in rewrite_check.rewrite_fault(COMPILER, op, splits, seed=0)
