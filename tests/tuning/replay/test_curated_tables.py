"""The search must stay as good as docs/search.md says, on the times that were recorded on an H200."""

from pathlib import Path
from statistics import median

import pytest

from tuner.tuning.replay.loop import replay
from tuner.tuning.replay.tables import read_table

TABLES = Path(__file__).parents[3] / "results/curated/tables"
NAMES = ["h200_attention_2x10x4096x64.csv", "h200_matmul_2048x10240x1280.csv"]


def over_best(table, sampler, in_flight):
    results = (replay(table, sampler, 32, seed, in_flight) for seed in range(5))
    return [table.times_us[result.best_row] / table.best_us for result in results]


@pytest.mark.parametrize("in_flight", [1, 16])
@pytest.mark.parametrize("name", NAMES)
def test_32_trials_find_the_best_row(name, in_flight):
    ratios = over_best(read_table(TABLES / name), "guided", in_flight)
    assert median(ratios) == 1 and max(ratios) < 1.02


@pytest.mark.parametrize("name", NAMES)
def test_luck_alone_does_not(name):
    assert median(over_best(read_table(TABLES / name), "random", 1)) > 1.02
