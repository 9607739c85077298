from pathlib import Path

import pytest

from tuner.report.folders import read_results
from tuner.report.profile import profiles
from tuner.values.measurement import Source
from tuner.values.result import EndToEnd, LengthResult, Unsearched

WHOLE = EndToEnd(2000.0, 1000.0, True)


@pytest.fixture
def profile(tmp_path):
    return lambda: profiles(read_results(tmp_path))[0]


def times(profile):
    return {part.name: (part.kind, part.before_us, part.after_us) for part in profile.parts}


def test_the_workloads_of_a_suite_are_not_one_program(store, dispatch, tmp_path):
    store("suite", dispatch("a"), dispatch("b"))
    assert profiles(read_results(tmp_path)) == []


def test_the_time_after_tuning_is_that_of_what_the_spec_holds(store, dispatch, profile):
    refused = {"written": False, "refused": True, "verdict": "an estimate needs --accept-estimate"}
    results = dispatch("new"), dispatch("refused", **refused), dispatch("older", kept_us=150.0, **refused)
    earlier = Unsearched("earlier", "left out by --only", 1, Source.MEASURED, 90.0, entry_us=30.0)
    store("net", *results, end_to_end=WHOLE, unsearched=(earlier,))
    assert times(profile()) == {
        "refused": ("default", 250, 250),
        "older": ("entry", 250, 150),
        "new": ("config", 250, 100),
        "earlier": ("entry", 90, 30),
    }
    assert [(part.name, part.reason) for part in profile().untuned] == [("refused", refused["verdict"])]


def test_a_deleted_spec_leaves_the_model_untuned(model, profile):
    model("net").spec.unlink()
    assert (profile().after_us, profile().untuned_share) == (2000, pytest.approx(1))


def test_time_outside_the_dispatches_is_given_only_where_the_sums_compare(store, dispatch, profile):
    store("net", dispatch(), end_to_end=WHOLE)
    assert profile().outside_us == 900
    lengths = (LengthResult(8, 25.0, 10.0), LengthResult(64, 2500.0, 1000.0))
    store("net", dispatch(by_length=lengths), end_to_end=WHOLE)
    assert profile().outside_us is None
    store(
        "net", dispatch(), end_to_end=WHOLE, unsearched=(Unsearched("sort", "no root", 1, Source.MEASURED),)
    )
    assert (profile().outside_us, [part.name for part in profile().untimed]) == (None, ["sort"])


def test_a_run_of_the_first_release_has_a_profile():
    (profile,) = profiles(read_results(Path(__file__).parent / "format_1"))
    assert (profile.before_us, profile.parts[0].calls, profile.most_headroom) == (90, 3, None)
