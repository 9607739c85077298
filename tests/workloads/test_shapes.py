import pytest

from tuner.errors import InputError
from tuner.workloads.masks import parse_mask
from tuner.workloads.shapes import parse_shape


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
    with pytest.raises(InputError, match="none of the 4 keys"):
        parse_mask(text, queries, 4)
