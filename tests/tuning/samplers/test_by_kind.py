"""Each test makes up the times of configs and of scripts, which stand for any two kinds."""

from collections import Counter, deque

import pytest

from tuner.cost.prior import prior_us
from tuner.files.targets import load_target
from tuner.schedules.registry import kind_of
from tuner.schedules.space import legal_configs
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.samplers.by_kind import OPENING_TRIALS
from tuner.tuning.studies.study import Study
from tuner.values.measurement import Measurement, Source, Status

PROBLEM = problem_from({"shape": "256x256x256", "dtype": "f16"}, "")
TARGET = load_target("mi300x")
SPACES = {kind: legal_configs(PROBLEM, TARGET, kind)[::7] for kind in ("config", "script")}
CONFIGS = [*SPACES["config"], *SPACES["script"]]


def search(times, trials=64, in_flight=16, sampler="guided"):
    """A kind's time is a status if its trials fail."""
    study, flying = Study(None, {}, PROBLEM, TARGET, CONFIGS, sampler, 0), deque()
    for asked in range(trials + in_flight):
        if asked >= in_flight:
            number, config = flying.popleft()
            time = times[kind_of(config)]
            status, time = (time, None) if isinstance(time, Status) else (Status.OK, time)
            study.tell(number, Measurement(status, Source.MEASURED, time))
        if asked < trials:
            flying.append(study.ask())
    return [trial.config for trial in study.trials]


def test_the_first_trials_are_the_priors_best_of_each_kind():
    best = [own[prior_us(PROBLEM, TARGET, own).argmin()] for own in SPACES.values()]
    assert search({"config": 1, "script": 1}, trials=2) == best


@pytest.mark.parametrize("sampler", ["guided", "tpe"])
@pytest.mark.parametrize("slow", SPACES)
def test_a_kind_that_is_far_behind_gets_only_its_opening(slow, sampler):
    tried = search({"config": 1, "script": 1, slow: 4}, trials=20, in_flight=1, sampler=sampler)
    assert Counter(map(kind_of, tried))[slow] == OPENING_TRIALS


@pytest.mark.parametrize(("ratio", "least", "most"), [(1.05, 24, 32), (1.5, 6, 14), (4, 3, 14)])
@pytest.mark.parametrize("slow", SPACES)
def test_a_kinds_share_follows_its_best_time(slow, ratio, least, most):
    tried = search({"config": 1, "script": 1, slow: ratio})
    assert len(set(tried)) == 64 and least <= Counter(map(kind_of, tried))[slow] <= most


@pytest.mark.parametrize("status", [Status.WRONG_RESULT, Status.TIMEOUT])
@pytest.mark.parametrize("failing", SPACES)
def test_a_kind_that_gives_no_time_loses_its_share(failing, status):
    assert Counter(map(kind_of, search({"config": 1, "script": 1, failing: status})))[failing] <= 16
