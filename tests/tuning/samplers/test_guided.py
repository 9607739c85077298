"""Each test gives the sampler a made-up world in which the hardware model is wrong in one way."""

from collections import deque
from itertools import product

import numpy as np
import pytest

from tuner.cost.prior import prior_us
from tuner.files.targets import load_target
from tuner.schedules.columns import KnobColumns
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.samplers.duplicates import Duplicates
from tuner.tuning.studies.study import Study
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status

PROBLEM = problem_from({"shape": "2048x2048x2048", "dtype": "f16"}, "")
TARGET = load_target("mi300x")
TILES = (16, 32, 64, 128, 256)
CONFIGS = [
    Config(
        pipeline=pipeline,
        tile_m=m,
        tile_n=n,
        tile_k=k,
        subgroups_m=rows,
        subgroups_n=columns,
        reorder=reorder,
        prefetch=2,
        waves_per_eu=2,
    )
    for pipeline, m, n, k, rows, columns, reorder in product(
        ("TileAndFuse", "VectorDistribute"), TILES, TILES, TILES[:4], (1, 2, 4), (1, 2, 4), (0, 1)
    )
]
PRIOR = dict(zip(CONFIGS, prior_us(PROBLEM, TARGET, CONFIGS).tolist(), strict=True))


def search(time_of, trials, in_flight=1, digest_of=str, seed=0):
    study, flying = Study(None, {}, PROBLEM, TARGET, CONFIGS, "guided", seed), deque()
    for asked in range(trials + in_flight):
        if asked >= in_flight:
            number, config = flying.popleft()
            status = Status.OK if time_of(config) else Status.CRASHED
            kernel = KernelStats(digest_of(config))
            study.tell(number, Measurement(status, Source.MEASURED, time_of(config), kernel=kernel))
        if asked < trials:
            flying.append(study.ask())
    return [trial.config for trial in study.trials]


def test_the_first_trial_is_the_priors_best():
    assert search(PRIOR.get, 1, seed=3) == [min(PRIOR, key=PRIOR.get)]


@pytest.mark.parametrize("in_flight", [1, 16])
def test_measurements_overrule_the_prior(in_flight):
    """A search of 64 trials keeps at most 16 in flight."""

    def time_of(config):
        return PRIOR[config] * config["tile_k"] * (2 if config["pipeline"] == "TileAndFuse" else 1)

    best = min(map(time_of, CONFIGS))
    assert min(map(time_of, sorted(CONFIGS, key=PRIOR.get)[:64])) > 1.2 * best
    assert min(map(time_of, search(time_of, 64, in_flight))) < 1.05 * best


def test_a_region_that_fails_is_left():
    tried = search(lambda config: None if config["pipeline"] == "TileAndFuse" else PRIOR[config], 32)
    assert sum(config["pipeline"] == "TileAndFuse" for config in tried) <= 6


def test_a_knob_that_does_nothing_stops_costing_trials():
    def digest_of(config):
        return str(Config(config, reorder=0))

    told, untold = (search(PRIOR.get, 96, digest_of=digests) for digests in (digest_of, str))
    wasted_told, wasted_untold = (96 - len(set(map(digest_of, tried))) for tried in (told, untold))
    assert wasted_told < wasted_untold / 2


def test_two_different_kernels_refute_an_idle_change():
    configs = [Config(pipeline=p, tile_m=m, reorder=r) for p, m, r in product("AB", (32, 64), (0, 1))]
    duplicates = Duplicates(KnobColumns(configs))
    duplicates.learn(0, "same")
    duplicates.learn(1, "same")
    assert np.unique(duplicates.family, return_counts=True)[1].tolist() == [2, 2, 1, 1, 1, 1]
    duplicates.learn(2, "one")
    duplicates.learn(3, "another")
    assert len(set(duplicates.family)) == len(configs)
