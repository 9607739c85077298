import numpy as np
import pytest

from tuner.reference.accuracy import mismatch
from tuner.reference.arrays import packed, unpacked
from tuner.reference.tensors import Numbers


def test_rounding_passes_and_one_nan_does_not():
    values = np.linspace(1, 2, 4096, dtype=np.float32)
    expected, rounded = Numbers(values, values / 1000), values.astype(np.float16)
    assert mismatch(rounded, expected) == ""
    rounded[70] = np.nan
    assert mismatch(rounded, expected).startswith("1 of 4,096 elements (0.0244%) is wrong; element 70 is nan")


def test_integers_must_be_equal_unless_they_have_an_error():
    right = np.full(8, 2**30, np.int32)
    actual = right + (np.arange(8) == 3).astype(np.int32)
    assert mismatch(actual, Numbers(right)).startswith("1 of 8 elements")
    assert mismatch(actual, Numbers(right, np.float32(np.arange(8) == 3))) == ""


def test_an_infinity_must_be_the_same_and_an_unspecified_element_may_be_anything():
    expected = Numbers(np.float32([-np.inf, np.nan, 0]), np.float32([0, 0, np.inf]))
    assert mismatch(np.float32([-np.inf, np.nan, np.nan]), expected) == ""
    assert mismatch(np.float32([np.inf, 0, 5]), expected).startswith("2 of 3")


@pytest.mark.parametrize("count", [4, 5])
def test_four_bit_integers_are_packed_with_the_first_in_the_lower_half(count):
    values = np.int8([-8, 7, -1, 2, 3][:count])
    content = packed(values, "i4")
    assert content.tolist() == [0x78, 0x2F, 0x03][: -(-count // 2)]
    assert np.array_equal(unpacked(content, [count], "i4"), values)


@pytest.mark.parametrize(
    ("actual", "right", "words"),
    [
        (np.int32([2**30 + 1]), np.int32([2**30]), "1,073,741,825, not 1,073,741,824"),
        (np.float32([2.5e6]), np.float32([0.25]), "2,500,000, not 0.25"),
    ],
)
def test_a_wrong_element_is_printed_without_an_exponent(actual, right, words):
    assert mismatch(actual, Numbers(right)) == f"1 of 1 element (100%) is wrong; element 0 is {words}"
