from tuner.report.series import chart_series
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial


def test_only_accepted_times_of_the_search_s_own_source_are_drawn(dispatch):
    outcomes = {
        5: (Status.OK, Source.MEASURED, 8.0),
        1: (Status.OK, Source.MEASURED, 9.0),
        2: (Status.WRONG_RESULT, Source.MEASURED, 1.0),
        3: (Status.OK, Source.ESTIMATED, 2.0),
        6: (Status.DUPLICATE, Source.MEASURED, 8.0),
    }
    trials = tuple(Trial(n, Config(tile_m=n), Measurement(*outcome)) for n, outcome in outcomes.items())
    series = chart_series(dispatch(trials=trials, config=Config(tile_m=5)))
    assert (series["trial"], series["time_us"], series["winner"], series["last_trial"]) == (
        [1, 5],
        [9, 8],
        1,
        6,
    )
