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


def test_the_share_is_epsilon_squared_and_unset_is_a_value():
    # Sums of squares: 8 within the two groups on 6 degrees of freedom, and 40 in all on 7.
    points = [({"pipeline": "Cpu"}, math.exp(log)) for log in (0, 0, 2, 2)]
    points += [({"pipeline": "Cpu", "unroll": 2}, math.exp(log)) for log in (4, 4, 6, 6)]
    (unroll,) = knob_importances(trials(points))
    assert unroll.share == pytest.approx(1 - (8 / 6) / (40 / 7))
    assert [setting.value for setting in unroll.settings] == [None, 2]


def test_a_value_per_trial_or_equal_times_explain_nothing():
    assert knob_importances(trials(({"a": n}, n + 1.0) for n in range(9)))[0].share == 0
    assert knob_importances(trials(({"a": n % 2}, 0.1) for n in range(9)))[0].share == 0


def test_too_few_trials_give_no_answer(dispatch):
    assert knob_importances(dispatch().trials[:7]) == []
