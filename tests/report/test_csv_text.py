import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuner.report.csv_text import csv_text


def cells(value, delimiter=","):
    text = csv_text(["first", "value"], [{"first": "x", "value": value}]).decode()
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=SUM(A1)", "'=SUM(A1)"),
        ("--flag", "'--flag"),
        ("@match_a", "'@match_a"),
        ("\t+1", "' +1"),
        ('tile=1, "é"\r\nnext', 'tile=1, "é" next'),
        ("file\udce9", "file?"),
        (-1.5, "-1.5"),
        (1 / 3, "0.3333333"),
        (float("nan"), ""),
        (None, ""),
        (True, "true"),
        (0, "0"),
    ],
)
def test_cell(value, cell):
    assert cells(value)[1] == ["x", cell]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('=+-@;,"\t\r\n a'), st.sampled_from(",;"))
def test_no_text_becomes_a_formula_with_either_delimiter(text, delimiter):
    _, row = cells(text, delimiter)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
