import pytest

from tuner.report.comparison import compare
from tuner.report.folders import read_results
from tuner.values.measurement import Source


@pytest.fixture
def changes(tmp_path):
    return lambda: compare(read_results(tmp_path / "old"), read_results(tmp_path / "new")).changes


def test_the_largest_slowdown_comes_first(store, dispatch, changes):
    store("old/r", *map(dispatch, "abcdeg"))
    times = {"a": 102.0, "b": 50.0, "c": 110.0, "d": 150.0, "e": None, "f": 1.0}
    store("new/r", *(dispatch(name, best_us=time_us) for name, time_us in times.items()))
    assert [(c.row.result.name, c.trend, c.ratio) for c in changes()] == [
        ("d", "slower", 1.5),
        ("c", "slower", 1.1),
        ("b", "faster", 0.5),
        ("a", "same", 1.02),
        ("e", "not comparable", None),
        ("f", "new", None),
        ("g", "gone", None),
    ]


def test_the_newest_runs_are_paired_and_what_differs_is_noted(store, dispatch, changes):
    store("old/a", dispatch(best_us=999.0), date="2025-01-01T00:00:00Z")
    store("old/b", dispatch())
    store("new/a", dispatch(default_us=125.0), iree_version="3.15.0", device="Other GPU")
    (change,) = changes()
    assert (change.ratio, change.default_ratio) == (1.0, 0.5)
    assert change.note == "IREE 3.14.0 before, 3.15.0 now; device Test GPU before, Other GPU now"


def test_an_estimate_is_never_set_against_a_measurement(store, dispatch, changes):
    store("old/r", dispatch(source=Source.ESTIMATED))
    store("new/r", dispatch(best_us=10.0))
    (change,) = changes()
    assert (change.trend, change.ratio, change.default_ratio) == ("not comparable", None, None)

    store("old/older", dispatch(best_us=20.0), date="2025-01-01T00:00:00Z")
    assert [(c.trend, c.ratio) for c in changes()] == [("faster", 0.5), ("gone", None)]


def test_another_target_or_layout_is_another_dispatch(store, dispatch, changes):
    store("old/r", dispatch())
    store("new/a", dispatch(), target="gfx950")
    store("new/b", dispatch(layout="B transposed"))
    assert [change.trend for change in changes()] == ["new", "new", "gone"]
