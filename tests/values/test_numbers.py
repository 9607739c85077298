import pytest

from tuner.values.numbers import counted, figure


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1130.2, "1,130"),
        (45430.0, "45,430"),
        (99.96, "100"),
        (18.24, "18.2"),
        (4.251, "4.25"),
        (0.012345, "0.0123"),
        (1e-9, "0.000000"),
        (-4.251, "-4.25"),
        (0, "0"),
        (float("inf"), "inf"),
    ],
)
def test_a_figure_has_three_digits_and_no_exponent(value, text):
    assert figure(value) == text


def test_a_count_agrees_with_its_noun():
    assert [counted(n, "call") for n in (0, 1, 1024)] == ["0 calls", "1 call", "1,024 calls"]
    assert counted(2, "dispatch", "dispatches") == "2 dispatches"
