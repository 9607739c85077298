import math

import pytest

from tuner.report.importance import Setting, knob_importances
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial


def trials(points):
    return [
        Trial(0, Config(knobs), Measurement(Status.OK, Source.MEASURED, time_us)) for knobs, time_us in points
    ]


def test_the_knob_that_sets_the_time_gets_all_of_it(dispatch):
    tile, prefetch = knob_importances(dispatch().trials)
    assert (tile.knob, tile.share, prefetch.knob, prefetch.share) == (
        "tile_m",
        pytest.approx(1),
        "prefetch",
        0,
    )
    assert tile.settings == (Setting(64, 4, 100), Setting(32, 4, 200), Setting(16, 8, 400))


def test_the_share_is_epsilon_squared():
    # Sums of squares: 8 within the two groups on 6 degrees of freedom, and 40 in all on 7.
    points = [({"unroll": 1}, math.exp(log)) for log in (0, 0, 2, 2)]
    points += [({"unroll": 2}, math.exp(log)) for log in (4, 4, 6, 6)]
    (unroll,) = knob_importances(trials(points))
    assert unroll.share == pytest.approx(1 - (8 / 6) / (40 / 7))


def test_a_slow_trial_that_does_not_set_a_knob_gives_it_no_credit():
    points = [({"pipeline": "Script", "tile": n % 2, "idle": n // 4}, 10.0 + n % 2) for n in range(8)]
    shares = {own.knob: own.share for own in knob_importances(trials([*points, ({"pipeline": "Cpu"}, 1e4)]))}
    assert shares == pytest.approx({"tile": 1, "pipeline": 1, "idle": 0}, abs=0.01)


def test_a_knob_gets_no_credit_for_the_gap_between_pipelines():
    points = [({"pipeline": "Script", "tile": 16}, 100.0 + n) for n in range(4)]
    points += [({"pipeline": "Kernel", "tile": 64}, 10.0 + n) for n in range(4)]
    assert {own.knob: own.share for own in knob_importances(trials(points))}["tile"] == 0


def test_a_value_per_trial_or_equal_times_explain_nothing():
    assert knob_importances(trials(({"a": n}, n + 1.0) for n in range(9)))[0].share == 0
    assert knob_importances(trials(({"a": n % 2}, 0.1) for n in range(9)))[0].share == 0


def test_too_few_trials_give_no_answer(dispatch):
    assert knob_importances(dispatch().trials[:7]) == []
