import ml_dtypes
import numpy as np
import pytest

from tuner.errors import InputError
from tuner.workloads.inputs import Input, parse_input


@pytest.mark.parametrize(
    ("text", "shape", "expected"),
    [
        ("1x4xf32=1", (1, 4), np.ones((1, 4), np.float32)),
        ("2x2xi32=[1 2][3 4]", (2, 2), np.array([[1, 2], [3, 4]], np.int32)),
        (" 3xbf16=0.5,-1,2e1 ", (3,), np.array([0.5, -1, 20], ml_dtypes.bfloat16)),
        ("1x?xsi64=7", (1, 3), np.full((1, 3), 7)),
        ("2xui8=255", (2,), np.full(2, -1, np.int8)),
        ("2xi1=1 0", (2,), np.array([True, False])),
        ("2xf32=-3.4028235e38 -inf", (2,), np.array([np.finfo(np.float32).min, -np.inf], np.float32)),
        ("f32=2.5", (), np.float32(2.5)),
    ],
)
def test_values_are_read_as_iree_spells_them(text, shape, expected):
    np.testing.assert_array_equal(parse_input(text).array(shape), expected, strict=True)


@pytest.mark.parametrize(
    "array",
    [np.arange(6).reshape(2, 3), np.asfortranarray(np.eye(2, 3, 1, np.float16)), np.array([True, False])],
)
def test_a_npy_file_gives_its_own_sizes_type_and_values(array, tmp_path):
    with (tmp_path / "a=b.NPY").open("wb") as file:
        np.save(file, array)

    given = parse_input(f"@{tmp_path}/a=b.NPY")

    np.testing.assert_array_equal(given.array(given.shape), array, strict=True)


def test_an_example_is_repeated_or_cut_to_a_length(tmp_path):
    np.array([[1, 2, 3], [4, 5, 6]], np.int32).tofile(tmp_path / "raw")
    example = Input((2, None), "i32", tmp_path / "raw", (2, 3))

    assert example.array((2, 5)).tolist() == [[1, 2, 3, 1, 2], [4, 5, 6, 4, 5]]
    assert example.array((2, 1)).tolist() == [[1], [4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected sizes and a type"),
        ("1x512", "expected sizes and a type"),
        ("-1x4xf32", "expected sizes and a type"),
        ("1x4xfloat", "the type float"),
        ("1x4xf32=1 2", "one number or 4, not 2"),
        ("?xf32=1 2", "one number, not 2"),
        ("2xi32=1.5", "whole numbers"),
        ("2xi8=300", "does not fit in i8"),
        ("2xf16=1e9", "does not fit in f16"),
        ("2xf32=@raw", "has 3 bytes, and such a tensor has 8"),
        ("?xi8=@raw", "no \\? can stand"),
        ("2xf32=@missing", "No such file"),
        ("@missing.npy", "No such file"),
        ("@raw", "only a .npy file"),
        ("@short.npy", "cut short"),
        ("@empty.npy", "cut short"),
        ("@objects.npy", "no array of numbers"),
        ("@words.npy", "only plain numbers"),
        ("@unclosed.npy", "no array of numbers"),
        ("@crlf.npy", "1 byte after its array"),
        ("@big.npy", "big-endian; save them after astype\\('float32'"),
        ("@bf16.npy", "save it with tofile, and write 2x3xbf16=@FILE"),
    ],
)
def test_a_bad_input_is_refused_with_its_cause(text, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("whole", np.zeros(100))
    np.save("objects", np.array([{}]))
    np.save("words", np.array(["a"]))
    np.save("big", np.ones(2, ">f4"))
    np.save("bf16", np.ones((2, 3), ml_dtypes.bfloat16))
    whole = (tmp_path / "whole.npy").read_bytes()
    (tmp_path / "short.npy").write_bytes(whole[:300])
    (tmp_path / "unclosed.npy").write_bytes(whole.replace(b"}", b" "))
    (tmp_path / "crlf.npy").write_bytes(whole.replace(b"\n", b"\r\n"))
    (tmp_path / "empty.npy").touch()
    (tmp_path / "raw").write_bytes(b"abc")

    with pytest.raises(InputError, match=f"^--input .*{cause}"):
        parse_input(text)
