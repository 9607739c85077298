"""The options of matmuls and convolutions: the stored type, a transposed A, dilation and padding."""

import numpy as np
import pytest

import tuner
from tests.reference.samples import FUSE_PADDING, MI300X, computed
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import program_of
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request
from tuner.workloads.suite import read_suite

CONV = "2x4x6x5x3x3x7"


def program(request, *flags):
    return program_of(Compiler(MI300X, flags), workload_for(request, MI300X))


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        (Request("matmul", "4x5x6", result_dtype="f32"), "matmul_4x5x6_f16"),
        (Request("matmul", "4x5x6", result_dtype="F16"), "matmul_4x5x6_f16_to_f16"),
        (Request("matmul", "4x5x6", transpose_a=True), "matmul_transpose_a_4x5x6_f16"),
        (
            Request("conv", CONV, stride=2, dilation=3, padding=1),
            f"conv_nhwc_stride2_dilation3_padding1_{CONV}_f16",
        ),
    ],
)
def test_the_name_shows_what_is_not_the_default(asked, name):
    assert workload_for(asked, MI300X).name == name


@pytest.mark.parametrize(
    ("asked", "accumulator"),
    [
        (Request("matmul", "Bx4x5x6", "f8", result_dtype="bf16"), "f32"),
        (Request("contraction", "4x5x6", "i8", equation="mk,nk->nm", result_dtype="f32"), "i32"),
        (Request("conv", CONV, result_dtype="f16"), "f32"),
    ],
)
def test_one_dispatch_accumulates_as_ever_and_stores_the_result_type(asked, accumulator):
    (dispatch,) = program(asked).dispatches
    stored = [buffer.dtype for buffer in dispatch.buffers if buffer.access == "write"]
    assert (dispatch.problem.output.dtype, stored) == (accumulator, [asked.result_dtype])


def test_padding_is_a_dispatch_of_its_own_unless_the_flag_fuses_it():
    asked = Request("conv", CONV, padding=1)
    assert [len(program(asked, *flags).dispatches) for flags in ([], [FUSE_PADDING])] == [2, 1]


@pytest.mark.parametrize(
    ("layout", "stride", "dilation", "padding", "size"),
    [
        pytest.param("nhwc", 1, 2, 2, (4, 6), marks=pytest.mark.exhaustive),
        ("nchw", 2, 1, 1, (8, 12)),
        ("nhwc", 2, 3, 1, (11, 15)),
    ],
)
def test_a_padded_and_dilated_convolution_equals_its_loops(layout, stride, dilation, padding, size):
    asked = Request("conv", CONV, "i8", layout=layout, stride=stride, dilation=dilation, padding=padding)
    (image, weights), output = computed(asked, FUSE_PADDING)
    if layout == "nchw":
        image, output = image.transpose(0, 2, 3, 1), output.transpose(0, 2, 3, 1)
        weights = weights.transpose(2, 3, 1, 0)
    assert image.shape[1:3] == size
    padded = np.pad(image.astype(int), [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    for n, y, x, c in np.ndindex(output.shape):
        window = padded[n, stride * y :: dilation, stride * x :: dilation][:3, :3]
        assert output[n, y, x, c] == (window * weights[..., c]).sum()


def test_a_suite_takes_the_options(tmp_path):
    (path := tmp_path / "suite.yaml").write_text(
        "- {op: matmul, shape: 4x5x6, transpose_a: true, result_dtype: bf16}\n"
        f"- {{op: conv, shape: {CONV}, dilation: 2, padding: 1}}\n"
        f"- {{op: conv, shape: {CONV}, padding: 0}}\n"
    )
    assert [item.request for item in read_suite(path)] == [
        Request("matmul", "4x5x6", transpose_a=True, result_dtype="bf16"),
        Request("conv", CONV, dilation=2, padding=1),
        Request("conv", CONV),
    ]


def test_a_search_checks_a_fused_pad_and_a_narrowed_result(tmp_path):
    options = {"shape": "1x8x8x16x3x3x16", "dilation": 2, "padding": 2, "result_dtype": "f16"}
    run = tuner.search(
        "conv",
        **options,
        target="mi300x",
        schedule="config",
        trials=1,
        iree_flags=[FUSE_PADDING],
        out=tmp_path,
    )
    (result,) = run.results
    assert result.name == "conv_nhwc_dilation2_padding2_1x8x8x16x3x3x16_f16_to_f16"
    assert not run.failed and not run.skipped
