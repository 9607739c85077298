import pytest

from tuner.tuning.standings import Contender, Standing
from tuner.tuning.verdict import judge, remarks

NOISE = (0.98, 0.99, 1.0, 1.01, 1.02)


def standing(role, time_us, fault=""):
    return Standing(Contender(role, "x"), (tuple(time_us * share for share in NOISE),), (1,), fault)


@pytest.mark.parametrize(
    ("times", "best", "words"),
    [
        ({"default": 100, "config": 80}, "config", "it beats IREE's default"),
        ({"default": 100, "config": 99}, "default", "a tie"),
        ({"default": 100, "config": 120}, "default", "no candidate beat IREE's default"),
        ({"default": 100, "incumbent": 70, "config": 80}, "incumbent", "no candidate beat the file's entry"),
        ({"default": 100, "incumbent": 80, "config": 79.5}, "incumbent", "a tie"),
        ({"default": 100, "incumbent": 80, "config": 60}, "config", "and the file's entry @x"),
        (
            {"default": 100, "incumbent": 130, "config": 110},
            "incumbent",
            "default now beats the file's entry",
        ),
    ],
)
def test_only_a_clear_lead_over_every_rival_wins(times, best, words):
    verdict = judge([standing(role, time) for role, time in times.items()], [])
    assert (verdict.best.contender.role, verdict.wins, verdict.failed) == (best, best == "config", False)
    assert words in verdict.text


def test_a_wrong_default_is_reported_and_loses_to_a_slower_kernel():
    standings = [standing("default", 100, "computes wrong numbers"), standing("config", 150)]
    verdict = judge(standings, [])
    assert verdict.wins
    assert remarks(standings, verdict.best) == ["IREE's default computes wrong numbers"]


def test_a_wrong_finalist_never_wins():
    verdict = judge([standing("default", 100), standing("config", 10, "computes wrong numbers")], [])
    assert verdict.failed and not verdict.wins


@pytest.mark.parametrize(("time_us", "words"), [(40, "won by 2.00×"), (90, "did not win")])
def test_the_ukernels_result_is_told(time_us, words):
    best = standing("config", 80)
    assert words in remarks([standing("default", 100), standing("ukernel", time_us), best], best)[0]
