import pytest

from tuner.tuning.finals.decision import decide, remarks
from tuner.tuning.finals.ranking import Candidate, Finalist

NOISE = (0.98, 0.99, 1.0, 1.01, 1.02)


def finalist(role, time_us, fault=""):
    return Finalist(Candidate(role, "x"), (tuple(time_us * share for share in NOISE),), (1,), fault)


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
    decision = decide([finalist(role, time) for role, time in times.items()], [])
    assert (decision.best.candidate.role, decision.wins, decision.failed) == (best, best == "config", False)
    assert words in decision.text


def test_a_wrong_default_is_reported_and_loses_to_a_slower_kernel():
    ranking = [finalist("default", 100, "computes wrong numbers"), finalist("config", 150)]
    decision = decide(ranking, [])
    assert decision.wins
    assert remarks(ranking, decision.best) == ["IREE's default computes wrong numbers"]


def test_a_wrong_finalist_never_wins():
    decision = decide([finalist("default", 100), finalist("config", 10, "computes wrong numbers")], [])
    assert decision.failed and not decision.wins


@pytest.mark.parametrize(("time_us", "words"), [(40, "won by 2.00×"), (90, "did not win")])
def test_the_ukernels_result_is_told(time_us, words):
    best = finalist("config", 80)
    assert words in remarks([finalist("default", 100), finalist("ukernel", time_us), best], best)[0]
