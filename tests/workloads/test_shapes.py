from dataclasses import replace

import pytest

from tests.specs.samples import MI300X
from tuner.errors import InputError
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import program_of
from tuner.workloads.catalog import workload_for
from tuner.workloads.masks import parse_mask
from tuner.workloads.request import Request
from tuner.workloads.shapes import parse_shape
from tuner.workloads.suite import read_suite


@pytest.mark.parametrize(
    "text", ["2x10x4096x64", "2X10X4096X64", "2×10×4096×64", "2,10,4096,64", " (2, 10, 4096, 64) "]
)
def test_spellings_of_a_shape(text):
    assert parse_shape(text, "BxHxSxD") == [2, 10, 4096, 64]


@pytest.mark.parametrize("batch", "?Bb")
def test_a_leading_size_may_be_dynamic(batch):
    assert parse_shape(f"{batch}x1x2x3", "BxHxSxD") == [None, 1, 2, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2x10x4096", "not of the form BxHxSxD"),
        ("2x0x4x4", "'0' is not a positive"),
        ("2x-1x4x4", "'-1' is not a positive"),
        ("2x1.5x4x4", "'1.5' is not a positive"),
        ("2x٣x4x4", "is not a positive"),
        ("2x?x4x4", "only the first size may be dynamic"),
    ],
)
def test_a_malformed_shape_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_shape(text, "BxHxSxD")


@pytest.mark.parametrize(
    ("asked", "name", "is_length"),
    [
        (Request("attention", "1x8x?x64", mask="causal"), "attention_1x8xBx64_causal_f16", True),
        (Request("attention", "1x8x?x64", kv_len="?"), "attention_1x8xBx64_f16", True),
        (Request("attention", "1x8x1x64", kv_len="?"), "attention_1x8x1x64_kvB_f16", True),
        (Request("attention", "1x8x?x64", kv_len=" 77"), "attention_1x8xBx64_kv77_f16", True),
        (Request("attention", "?x8x32x64"), "attention_Bx8x32x64_f16", False),
        (Request("matmul", "?x32x64"), "matmul_Bx32x64_f16", False),
        (Request("matmul", "?x?x64"), "matmul_BxBx64_f16", True),
        (Request("matmul", "8x?x32x64"), "matmul_8xBx32x64_f16", True),
    ],
)
def test_a_dynamic_size_is_a_length_unless_it_leads(asked, name, is_length):
    workload = workload_for(asked, MI300X)
    assert (workload.name, workload.is_length) == (name, is_length)


@pytest.mark.parametrize(
    ("asked", "sizes"),
    [
        (Request("attention", "Bx2x?x16", layout="bshd", batch=3), {"batch": 6, "m": 40, "k2": 40}),
        (Request("matmul", "Bx?x8x?", batch=3), {"batch": 3, "m": 40, "k": 40}),
        (Request("attention-backward", "Bx2x?x16", mask="causal", batch=3), {"batch": 6, "m": 40, "n": 40}),
    ],
)
def test_a_dynamic_batch_keeps_its_size_beside_a_dynamic_length(asked, sizes):
    workload = replace(workload_for(asked, MI300X), lengths=(40,))
    problem = program_of(Compiler(MI300X), workload).dispatches[0].problem
    assert {role: problem.size(role) for role in sizes} == sizes


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (Request("attention", "1x8x4x?"), "only the first size and S may be dynamic"),
        (Request("attention", "1x8x4x64", kv_len="long"), "takes a whole number or \\?, not 'long'"),
        (Request("attention", "1x8x?x64", kv_len=77, mask="window:9"), "at some lengths"),
        (Request("attention", "1x8x4x64", kv_len="?", mask="window:2"), "at some lengths"),
    ],
)
def test_a_dynamic_length_that_cannot_work_is_refused(asked, cause):
    with pytest.raises(InputError, match=cause):
        workload_for(asked, MI300X)


def test_a_suite_takes_a_dynamic_length_in_quotes_and_says_so(tmp_path):
    (path := tmp_path / "suite.yaml").write_text('- {op: attention, shape: 1x8x1x64, kv_len: "?"}')
    assert read_suite(path)[0].request == Request("attention", "1x8x1x64", kv_len="?")
    path.write_text("- op: attention\n  shape: 1x8x1x64\n  kv_len: ?")
    with pytest.raises(InputError, match=r"suite.yaml:3: .* needs quotes"):
        read_suite(path)


@pytest.mark.parametrize(
    ("text", "keeps"),
    [
        ("causal", lambda i, j: j <= i),
        ("padding:3", lambda i, j: j < 3),
        ("window:1", lambda i, j: abs(i - j) <= 1),
        ("window:999999999999999999", lambda i, j: True),
    ],
)
def test_masks_keep_the_keys_that_the_manual_says(text, keeps):
    assert parse_mask(text, 5, 7).array(5, 7).tolist() == [[keeps(i, j) for j in range(7)] for i in range(5)]


@pytest.mark.parametrize(("text", "queries"), [("padding:0", 4), ("window:1", 6)])
def test_a_mask_must_leave_each_query_a_key(text, queries):
    with pytest.raises(InputError, match=f"with {queries} queries and 4 keys, .* leaves a query no key"):
        parse_mask(text, queries, 4)
