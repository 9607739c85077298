import pytest

from tuner.report.comparison import compare
from tuner.report.folders import read_results
from tuner.values.measurement import Source
from tuner.values.result import EndToEnd, Skipped


@pytest.fixture
def changes(tmp_path):
    return lambda: compare(read_results(tmp_path / "old"), read_results(tmp_path / "new")).changes


def test_the_largest_slowdown_comes_first(store, dispatch, changes):
    store("old/r", *map(dispatch, "abcdeg"))
    times = {"a": 102.0, "b": 50.0, "c": 110.0, "d": 150.0, "e": None, "f": 1.0}
    store("new/r", *(dispatch(name, best_us=time_us) for name, time_us in times.items()))
    assert [(c.workload, c.trend, c.ratio) for c in changes()] == [
        ("d", "slower", 1.5),
        ("c", "slower", 1.1),
        ("b", "faster", 0.5),
        ("a", "same", 1.02),
        ("e", "not comparable", None),
        ("f", "new", None),
        ("g", "gone", None),
    ]


def test_the_newest_runs_are_paired_and_what_differs_is_noted(store, dispatch, changes):
    store("old/c", dispatch(best_us=999.0), date="2025-01-01T00:00:00Z")
    store("old/b", dispatch())
    store("new/a", dispatch(default_us=125.0), iree_version="3.15.0", device="Other GPU")
    change, older = changes()
    assert (change.ratio, change.default_ratio, older.trend) == (1.0, 0.5, "gone")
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


def regressions(changes):
    return [(c.scope, c.workload, c.trend, c.ratio or c.note) for c in changes if c.is_regression]


def test_a_model_that_is_slower_end_to_end_regresses_though_no_dispatch_does(model, changes):
    model("old/net-gfx942-0123abcd")
    model("new/net-gfx942-4567cdef", EndToEnd(2400.0, 2400.0, True))
    assert regressions(changes()) == [("end to end", "net-gfx942", "slower", 2.0)]


def test_what_passed_and_now_fails_comes_before_any_slowdown(store, dispatch, model, changes, tmp_path):
    for name in ("killed", "net"):
        model(f"old/{name}")
    store("old/ops", dispatch("a"), dispatch("b"), dispatch("c"))
    (tmp_path / "new/killed/studies").mkdir(parents=True)
    model("new/net", EndToEnd(2400.0, 1200.0, False))
    broken = dispatch("b", written=False, failed=True, verdict="it does not apply")
    store("new/ops", dispatch("a", best_us=900.0), broken, skipped=(Skipped("c", "it crashed", True),))
    killed, *others = regressions(changes()[:5])
    assert killed[:3] == ("run", "killed", "failing")
    assert others == [
        ("end to end", "net", "failing", "its outputs are wrong"),
        ("dispatch", "c", "failing", "it crashed"),
        ("dispatch", "b", "failing", "it does not apply"),
        ("dispatch", "a", "slower", 9.0),
    ]


def test_a_failure_that_was_there_before_is_no_regression_and_one_that_ended_is_fixed(
    store, dispatch, changes
):
    failed = {"best_us": None, "written": False, "failed": True, "verdict": "none compiles"}
    store("old/r", dispatch("a", **failed), dispatch("b", **failed))
    store("new/r", dispatch("a", **failed), dispatch("b"))
    assert [(c.workload, c.trend, c.note) for c in changes()] == [
        ("b", "fixed", "before, none compiles"),
        ("a", "not comparable", "it failed before too: none compiles"),
    ]


def test_every_run_of_a_shape_is_shown_beside_its_own_counterpart(store, dispatch, changes):
    for side, script_us in (("old", 200.0), ("new", 400.0)):
        store(f"{side}/config", dispatch())
        store(f"{side}/script", dispatch(best_us=script_us), date="2025-01-01T00:00:00Z")
    store("new/again", dispatch(), date="2024-01-01T00:00:00Z")
    assert [(c.before.run, c.after.run, c.ratio) for c in changes()] == [
        ("script", "script", 2.0),
        ("config", "config", 1.0),
        ("config", "again", 1.0),
    ]


def test_a_dispatch_that_a_new_iree_numbers_otherwise_is_the_same(store, dispatch, changes):
    store("old/r", dispatch("main_dispatch_3_matmul_8x8x8"))
    store("new/r", dispatch("main_dispatch_5_matmul_8x8x8"))
    assert [change.trend for change in changes()] == ["same"]
