"""Whole programs, compiled for the CPU and run, against the reference."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tests.marks import further
from tests.reference.fusions import CAUSAL, FUSIONS, product_then
from tuner.files.targets import load_target
from tuner.reference.programs import ProgramReference, plain_mismatch
from tuner.reference.tensors import stored
from tuner.specs.proof import compile_program
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import host_processor
from tuner.toolchain.dispatches import read_graphs, read_program
from tuner.workers.cases import EndToEndCase

CPU = Compiler(load_target("cpu"))
MANY_OPS = (Path(__file__).parents[1] / "models/many_ops.mlir").read_text()
SCANNED = """
    func.func @main(%values: tensor<4x16x3xf32>) -> tensor<4x16x3xf32> {
      %zero = arith.constant dense<0.0> : tensor<4x3xf32>
      %blank = tensor.empty() : tensor<4x16x3xf32>
      %sums, %total = iree_linalg_ext.scan dimension(1) inclusive(true) ins(%values : tensor<4x16x3xf32>)
          outs(%blank, %zero : tensor<4x16x3xf32>, tensor<4x3xf32>) {
      ^bb0(%a: f32, %b: f32):
        %sum = arith.addf %a, %b : f32
        iree_linalg_ext.yield %sum : f32
      } -> tensor<4x16x3xf32>, tensor<4x3xf32>
      return %sums : tensor<4x16x3xf32>
    }"""
SORTED = """
    func.func @main(%values: tensor<64xf32>) -> tensor<64xf32> {
      %blank = tensor.empty() : tensor<64xf32>
      %sorted = iree_linalg_ext.sort dimension(0) ins(%values : tensor<64xf32>)
          outs(%blank : tensor<64xf32>) {
      ^bb0(%a: f32, %b: f32):
        %in_order = arith.cmpf ole, %a, %b : f32
        iree_linalg_ext.yield %in_order : i1
      } -> tensor<64xf32>
      return %sorted : tensor<64xf32>
    }"""


@cache
def module_of(text):
    return compile_program(CPU, text, None)


@pytest.fixture
def compared(workers, tmp_path):
    """`untuned` and `tuned` are edits, which stand for a compiler that gets the model wrong."""

    def compare(text, untuned=("", ""), tuned=("", ""), **known):
        (model := tmp_path / "model.mlir").write_text(text)
        entries = read_program(CPU, model).entry_points
        graphs = read_graphs(CPU, model, tuple(entry.name for entry in entries))
        modules = {edit: module_of(text.replace(*edit)) for edit in (untuned, tuned)}
        case = EndToEndCase(
            entries, "f16" if "f16" in text else "f32", 0, None, modules[untuned], modules[tuned], graphs
        )
        return workers.end_to_end(host_processor(), replace(case, **known))

    return compare


@pytest.mark.parametrize("text", [MANY_OPS, further(CAUSAL)], ids=["many ops", "attention from PyTorch"])
def test_a_right_program_matches(compared, text):
    result = compared(text)
    assert (result.outputs_match, result.default_fault) == (True, ""), result.note


def test_a_spec_that_agrees_with_a_wrong_default_does_not_match(compared):
    wrong = ("0.25 : f32", "0.5 : f32")
    result = compared(MANY_OPS, untuned=wrong, tuned=wrong)
    assert result.outputs_match is False and "are wrong" in result.default_fault
    assert "it is wrong without the spec too" in result.note


def test_a_spec_that_mends_a_wrong_default_matches(compared):
    fusion = FUSIONS["lookup"]
    result = compared(fusion.text, untuned=fusion.faults["indices cut to a byte"])
    assert result.outputs_match and "in the output of @main" in result.default_fault


@pytest.mark.exhaustive
def test_an_inverted_comparison_does_not_match(compared):
    fusion = FUSIONS["comparison"]
    assert compared(fusion.text, tuned=fusion.faults["inverted"]).outputs_match is False


def test_with_no_reference_agreement_is_not_called_a_match(compared):
    result = compared(SORTED)
    assert result.outputs_match is None and result.tuned_us
    assert "was not checked: the reference does not know the op iree_linalg_ext.sort" in result.note


def test_with_no_reference_a_default_that_is_known_to_be_wrong_does_not_fail_the_spec(compared):
    assert compared(SORTED, untuned=("ole", "oge")).outputs_match is False
    result = compared(SORTED, untuned=("ole", "oge"), wrong_default="the sort")
    assert result.outputs_match is None and result.tuned_us
    assert "differs from its untuned build, but IREE's default is wrong for the sort" in result.note


def test_a_running_sum_has_a_reference_that_no_wrong_default_overrules(compared):
    assert compared(SCANNED).outputs_match
    assert compared(SCANNED, tuned=("addf", "subf"), wrong_default="another").outputs_match is False


@pytest.mark.exhaustive
def test_the_running_sum_of_a_vector_has_a_reference(compared):
    vector = SCANNED.replace("4x16x3x", "16x").replace("4x3x", "").replace("dimension(1)", "dimension(0)")
    assert compared(vector).outputs_match


def test_a_program_that_amplifies_rounding_gets_the_room_that_it_needs(tmp_path):
    text = FUSIONS["normalisation"].text.replace("arith.subf %s, %a", "math.floor %s")
    (model := tmp_path / "model.mlir").write_text(text)
    generator = np.random.default_rng(0)
    lhs, rhs = (generator.normal(size=shape).astype(np.float16) for shape in ((32, 96), (96, 48)))
    ones = stored(np.ones(48, np.float32), "f32")
    graph = read_graphs(CPU, model, ("main",))["main"]
    reference = ProgramReference(graph, [stored(lhs, "f16"), stored(rhs, "f16"), ones, ones], "f32")
    sums = lhs.astype(np.float32) @ rhs.astype(np.float32)

    slightly_off = np.floor(sums * np.float32(1.0003))
    assert reference.quick_mismatch([slightly_off])
    assert plain_mismatch([slightly_off], reference.outputs, "f32") and not reference.mismatch([slightly_off])
    assert reference.mismatch([np.floor(sums * np.float32(1.2))])
    assert not reference.quick_mismatch([slightly_off])


def test_weights_inside_a_model_are_read(compared):
    weights = np.random.default_rng(0).normal(size=(512, 48)).astype(np.float16)
    text = product_then("%y = arith.negf %x : f32", "f32", depth=512).replace(
        ", %rhs: tensor<512x48xf16>", ""
    )
    text = text.replace(
        "%zero =", "%rhs = arith.constant dense_resource<weights> : tensor<512x48xf16>\n%zero ="
    )
    # The first four bytes ask for an alignment of 64.
    content = f"0x40000000{weights.tobytes().hex().upper()}"
    assert compared(
        f'{text}\n{{-# dialect_resources: {{builtin: {{\n  weights: "{content}"\n}}}} #-}}'
    ).outputs_match
