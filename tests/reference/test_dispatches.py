"""A shape's payload and the reference that interprets it, against formulas that know of neither."""

import tracemalloc
from math import prod

import numpy as np
import pytest

from tests.marks import further
from tests.reference.samples import computed, dispatch_of
from tests.workloads.test_references import plain_attention
from tuner.reference.dispatches import sample_of
from tuner.reference.inputs import input_sets
from tuner.reference.tensors import evaluate
from tuner.workers.fixtures import reference_of
from tuner.workloads.masks import parse_mask
from tuner.workloads.request import Request


def case(op, shape, **options):
    return computed(Request(op, shape, **options))


def test_masked_attention_over_several_tiles_of_keys_equals_the_plain_formula():
    dispatch = dispatch_of(
        Request("attention", "1x2x1300x16", dtype="f32", mask="causal"), "--iree-opt-level=O3"
    )
    inputs = input_sets(dispatch, seed=0)[0]
    (output,) = reference_of(dispatch, inputs).values()
    expected = plain_attention(*inputs.values(), np.tri(1300, dtype=bool))
    np.testing.assert_allclose(evaluate(output.tensor).values, expected, atol=1e-5)


@pytest.mark.parametrize("mask", ["causal", "window:5"])
def test_each_head_of_a_group_is_timed_with_the_whole_mask(mask):
    dispatch = dispatch_of(Request("attention", "1x4x32x16", kv_heads=2, mask=mask))
    parsed = parse_mask(mask, 32, 32)
    timed = input_sets(dispatch, 0, parsed.of_one_head)[0][3].reshape(4, 32, 32)
    assert ((timed == 0 if mask == "causal" else timed != 0) == parsed.array(32, 32)).all()


def test_attention_never_holds_a_matrix_of_all_scores():
    dispatch = dispatch_of(Request("attention", "1x1x8192x8"))
    (output,) = reference_of(dispatch, input_sets(dispatch, seed=0)[0]).values()
    tracemalloc.start()
    evaluate(output.tensor)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8192 * 8192


def test_a_sample_has_the_edges_and_equals_that_part_of_the_whole():
    dispatch = dispatch_of(Request("conv", "2x9x11x24x3x3x5", "i8", stride=2))
    (output,) = reference_of(dispatch, input_sets(dispatch, seed=0)[0]).values()
    axes = sample_of(output.tensor.shape, 300)
    assert 75 < prod(map(len, axes)) <= 300
    assert [(axis[0], axis[-1] + 1) for axis in axes] == [(0, size) for size in output.tensor.shape]
    assert np.array_equal(evaluate(output.tensor, axes).values, evaluate(output.tensor).values[np.ix_(*axes)])


def test_grouped_key_heads_in_the_sdxl_layout():
    (query, key, value), output = case(
        "attention", "2x6x8x16", dtype="f32", kv_heads=2, kv_len=5, layout="sdxl"
    )
    key, value = (np.repeat(array, 3, axis=1) for array in (key, value.swapaxes(-1, -2)))
    expected = plain_attention(query.reshape(2, 6, 8, 16), key, value).transpose(0, 2, 1, 3)
    np.testing.assert_allclose(output.reshape(expected.shape), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("op", "shape", "options", "equation"),
    [
        ("matmul", "3x5x7", {}, "mk,kn->mn"),
        further("matmul", "3x5x7", {"transpose_b": True}, "mk,nk->mn"),
        further("matmul", "3x5x7", {"transpose_a": True}, "km,kn->mn"),
        ("matmul", "Bx3x5x7", {"transpose_a": True, "transpose_b": True}, "bkm,bnk->bmn"),
        further("matmul", "2x3x5x7", {}, "bmk,bkn->bmn"),
        ("matmul", "Bx3x5x7", {"broadcast_rhs": True, "transpose_b": True}, "bmk,nk->bmn"),
        ("contraction", "2x3x4x5x6", {"equation": "bmk,hnk->bhmn"}, "bmk,hnk->bhmn"),
    ],
)
def test_integer_contractions_are_exact(op, shape, options, equation):
    inputs, output = case(op, shape, dtype="i8", **options)
    assert output.dtype == np.int32
    assert np.array_equal(
        output.ravel(), np.einsum(equation, *(array.astype(np.int64) for array in inputs)).ravel()
    )


@pytest.mark.parametrize("layout", ["nhwc", "nchw"])
def test_a_strided_convolution_equals_its_loops(layout):
    (image, weights), output = case("conv", "2x3x4x5x3x2x6", dtype="i8", stride=2, layout=layout)
    if layout == "nchw":
        image, output = image.transpose(0, 2, 3, 1), output.transpose(0, 2, 3, 1)
        weights = weights.transpose(2, 3, 1, 0)
    for n, y, x, c in np.ndindex(2, 3, 4, 5):
        window = image[n, 2 * y : 2 * y + 3, 2 * x : 2 * x + 2].astype(int)
        assert output[n, y, x, c] == (window * weights[..., c]).sum()
