from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.splits.comparison import Contest, choose


def contest(split, unsplit=(100.0,)):
    def side(times):
        return Finalist(Candidate("config"), tuple((time,) for time in times), (1,) * len(times))

    return Contest(side(split), side(unsplit) if unsplit else None)


def test_a_new_split_needs_the_margin_with_all_its_dispatches():
    assert choose(contest((90.0, 8.0)), None, 0.03) is None
    assert choose(clear := contest((90.0, 6.0)), None, 0.03) is clear
    assert choose(only := contest((500.0,), unsplit=()), None, 0.03) is only


def test_the_present_split_stays_until_something_beats_it():
    present = contest((99.5,))
    assert choose(None, present, 0.03) is present
    assert choose(contest((50.0,)), present := contest((50.2,)), 0.03) is present
    assert choose(better := contest((45.0,)), present, 0.03) is better
    assert choose(None, contest((110.0,)), 0.03) is None
