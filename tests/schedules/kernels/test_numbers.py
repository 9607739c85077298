"""The kernels give the reference's numbers for attention as models have it."""

from dataclasses import replace

import pytest

from tests.schedules.kernels.running import H100, MI300X, O3, TARGETS, faults, hardware_for, on_both
from tests.schedules.selection import first
from tests.specs.attentions import (
    BANDS,
    LENGTH,
    PLAIN,
    SOURCES,
    STORED,
    TENSOR,
    attention,
    dispatch_of,
    generic,
    model,
)
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.plan import make_plan
from tuner.values.fusion import Formula, Fusion
from tuner.values.periods import has_period
from tuner.values.problem import Operand
from tuner.workloads.catalog import workload_for
from tuner.workloads.payloads import payload_for
from tuner.workloads.request import Request

SHAPES = {
    "77 keys and a head of 80": Request("attention", "1x4x200x80", "bf16", kv_len=77, kv_heads=2),
    "a transposed V": Request("attention", "1x2x136x96", layout="sdxl", mask="window:40"),
    "a transposed V of odd length": Request("attention", "1x2x100x64", layout="sdxl", kv_len=77),
    "a dynamic batch and a head of 256": Request("attention", "?x1x130x256"),
    "decoding with a head of 256": Request("attention", "1x4x1x256", kv_len=200, kv_heads=2),
    "grouped causal heads of odd length": Request("attention", "1x4x150x128", kv_heads=2, mask="causal"),
    "four causal heads to a group, of dynamic length": Request(
        "attention", "1x4x?x64", batch=77, kv_heads=1, mask="causal"
    ),
    "grouped causal heads of dynamic length": Request(
        "attention", "1x6x?x64", batch=77, kv_heads=2, mask="causal"
    ),
}
DECODING = Request("attention", "2x8x1x128", kv_len=500, kv_heads=2)


def sliced(offset):
    """K is a part of each row of a wider tensor."""
    wide = f"tensor<2x{LENGTH}x{64 + offset}xf16>"
    part = (
        f"%part = tensor.extract_slice %wide[0, 0, {offset}] [2, {LENGTH}, 64] [1, 1, 1] : {wide} to {TENSOR}"
    )
    return model(part, extra={"%wide": wide}, k="%part")


def looked_up():
    """A consumer that reads a tensor of its own."""
    body = """%n = linalg.index 2 : index
    %x = tensor.extract %table[%n] : tensor<64xf16>
    %y = arith.addf %x0, %x : f16"""
    after = generic("%r", TENSOR, body, [("%o", TENSOR, "affine_map<(b, m, n) -> (b, m, n)>")])
    return model(after=after, extra={"%table": "tensor<64xf16>"}, results={"%r": TENSOR})


MODELS = {
    "a negative scale": BANDS["causal"][0].replace("constant 0.125", "constant -0.125"),
    "a scale of zero": BANDS["causal"][0].replace("constant 0.125", "constant 0.0"),
    "large scores": model().replace("constant 0.125", "constant 8.0"),
    "an aligned slice": sliced(8),
    "a misaligned slice": sliced(3),
    "a lookup": looked_up(),
}


def with_a_period(rows):
    lines = ("%row = arith.remsi %i, %period : index", "%seen = arith.cmpi sge, %row, %j : index")
    formula = Formula(lines, (("%i", 1), ("%j", 2)), (("%period", 2),))
    mask = Operand("i1", (3, rows, None), ("d0", "d1", "d4"))
    return payload_for(replace(attention(rows, None, 64), mask=mask, fusion=Fusion(formula=formula)))


def group_of(compiler, request):
    workload = workload_for(request, compiler.target)
    (group,) = make_plan(compiler, replace(workload, lengths=(workload.dynamic_size,))).groups
    return group


def faults_of(workers, target, request, **knobs):
    hardware_for(target)
    compiler = Compiler(target, O3)
    group = group_of(compiler, request)
    return faults(workers, compiler, group.dispatches[0], group.mask, **knobs)


@pytest.mark.parametrize(
    ("target", "name"),
    on_both(
        SHAPES,
        "77 keys and a head of 80",
        "a transposed V of odd length",
        "grouped causal heads of dynamic length",
    ),
)
def test_a_shape(workers, target, name):
    assert faults_of(workers, target, SHAPES[name]) == []


@pytest.mark.parametrize("target", TARGETS)
def test_a_period_that_does_not_divide_the_rows(workers, target):
    """No matcher can prove that it does."""
    hardware_for(target)
    compiler = Compiler(target, O3)
    (dispatch,) = read_payload(compiler, with_a_period(rows=200), 77).dispatches
    assert has_period(dispatch.problem.fusion.formula)
    assert faults(workers, compiler, dispatch) == []


@pytest.mark.parametrize("target", TARGETS)
def test_decoding_with_split_keys(workers, target):
    split = {"subgroups_k": 4} if target is MI300X else {"split_k": 4}
    assert faults_of(workers, target, DECODING, **split) == []


@pytest.mark.hardware
@pytest.mark.parametrize(("tile_m", "tile_k"), [(64, 192), (128, 160), (192, 80), (192, 96)])
def test_causal_tiles_that_leave_no_register_free(workers, tile_m, tile_k):
    """The driver then recomputes a lane's bounds, which it has got wrong."""
    request = Request("attention", "2x32x777x128", kv_heads=8, mask="causal")
    assert faults_of(workers, H100, request, tile_m=tile_m, tile_k=tile_k, persistent=1, lazy_rescale=1) == []


@pytest.mark.parametrize("layout", first(1, ["bhsd", "sdxl"]))
def test_f8(workers, layout):
    assert faults_of(workers, MI300X, Request("attention", "1x2x160x80", "f8", layout=layout)) == []


@pytest.mark.parametrize(("target", "name"), on_both(MODELS, "large scores"))
def test_a_model(workers, target, name):
    hardware_for(target)
    compiler = Compiler(target, O3)
    assert faults(workers, compiler, dispatch_of(MODELS[name], compiler), lazy_rescale=1) == []


@pytest.mark.hardware
@pytest.mark.parametrize("name", [*BANDS, *STORED, *PLAIN, "dynamic", "dynamic in blocks"])
def test_each_fusion_on_hopper(workers, name):
    """`tests/specs/test_kernel_entries.py` has them for gfx942."""
    hardware_for(H100)
    compiler = Compiler(H100, O3)
    assert faults(workers, compiler, dispatch_of(SOURCES[name], compiler)) == []
