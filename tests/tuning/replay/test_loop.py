from dataclasses import replace

import pytest

from tuner.files.targets import load_target
from tuner.tuning.replay.estimator import estimator
from tuner.tuning.replay.loop import replay
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.replay.tables import Table
from tuner.tuning.samplers.names import SAMPLERS
from tuner.values.config import Config
from tuner.values.measurement import Source, Status


def config(tile, tile_k=64, subgroups=2):
    tiles = {
        "tile_m": tile,
        "tile_n": tile,
        "tile_k": tile_k,
        "subgroups_m": subgroups,
        "subgroups_n": subgroups,
    }
    return Config(tiles, pipeline="TileAndFuse", intrinsic="MFMA_F32_16x16x16_F16")


TABLE = Table(
    problem_from({"shape": "4096x4096x1024", "dtype": "f16"}, ""),
    load_target("mi300x"),
    Source.MEASURED,
    (config(32), config(128), config(64), config(16, 16, 1), config(32), config(40)),
    (9.0, 8.0, None, 7.0, 6.0, 10.0),
)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("in_flight", [1, 4])
def test_more_trials_than_rows_try_each_row_once(sampler, in_flight):
    result = replay(TABLE, sampler, 100, 0, in_flight)
    assert sorted(result.results) == [0, 1, 2, 3, 4, 5]
    assert result.best_row == 4


def test_a_failed_row_costs_a_trial():
    result = replay(TABLE, "exhaustive", 2, 0, in_flight=8)
    assert (sorted(result.results), result.times_us) == ([1, 2], {1: 8.0})


def test_the_estimate_compiles_rows_and_reads_no_time(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNER_CACHE_DIR", str(tmp_path))
    other = replace(TABLE, times_us=tuple(time and 100 / time for time in TABLE.times_us))
    with estimator(TABLE) as evaluate:
        first, second = (replay(table, "guided", 6, 0, 1, evaluate) for table in (TABLE, other))
    assert list(first.results.items()) == list(second.results.items())
    assert first.best_row == 1
    assert first.results[1].source is Source.ESTIMATED
    assert first.results[1].kernel.shared_bytes == 2 * 128 * (64 * 2 + 8)
    assert first.results[5].status is Status.COMPILE_FAILED
