import math
from dataclasses import replace

import pytest

from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.finals.reliability import drift_warnings, noise_warnings


@pytest.mark.parametrize(
    ("after_us", "left_out_us", "warns"),
    [
        (50_000, 105, True),
        (40_000, 105, True),
        (50_000, 120, False),
        (50_000, math.inf, False),
        (46_000, 100, False),
    ],
)
def test_drift_counts_only_if_it_may_have_kept_a_winner_out_of_the_finals(after_us, left_out_us, warns):
    details = [warning.detail for warning in drift_warnings("op", 45_430, after_us, 100, left_out_us)]
    assert details == [f"IREE's default went from 45,430 to {after_us:,} µs"] * warns


def finalist(role, time_us, noise):
    samples = tuple(time_us * (1 + noise * step / 3) for step in range(-2, 3))
    return Finalist(Candidate(role), (samples,), (1,), by_length_us=({16: samples},))


@pytest.mark.parametrize(
    ("times", "noise", "warns"),
    [
        ({"default": 100, "config": 90}, 0.1, True),
        ({"default": 100, "config": 50}, 0.1, False),
        ({"default": 100, "config": 150}, 0.1, False),
        ({"default": 100, "config": 99}, 0.02, False),
        ({"default": 100, "incumbent": 52, "config": 50}, 0.1, True),
        ({"default": 100}, 0.1, False),
    ],
)
def test_noise_counts_only_if_it_may_have_decided_whether_an_entry_is_written(times, noise, warns):
    ranking = [finalist(role, time_us, noise) for role, time_us in times.items()]
    details = [warning.detail for warning in noise_warnings("op", ranking)]
    assert details == ["they vary by 10% between repeats"] * warns


def test_noise_counts_at_the_length_that_ruled_a_candidate_out():
    held = replace(finalist("config", 108, 0.1), slower_at=(16,))
    assert len(list(noise_warnings("op", [finalist("default", 100, 0.1), held]))) == 1
