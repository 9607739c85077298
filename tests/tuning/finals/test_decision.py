import pytest

from tuner.tuning.finals.decision import decide, remarks
from tuner.tuning.finals.margin import margin_for
from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.values.config import Config

NOISE = (0.98, 0.99, 1.0, 1.01, 1.02)


def finalist(role, time_us, fault=""):
    return Finalist(Candidate(role, "x"), (tuple(time_us * share for share in NOISE),), (1,), fault)


@pytest.mark.parametrize(
    ("times", "best", "words"),
    [
        ({"default": 100, "config": 80}, "config", "it beats IREE's default"),
        ({"default": 100, "config": 99}, "default", "a tie"),
        ({"default": 100, "config": 120}, "default", "no candidate beat IREE's default"),
        (
            {"default": 100, "incumbent": 70, "config": 80},
            "incumbent",
            "no candidate beat the existing entry",
        ),
        ({"default": 100, "incumbent": 80, "config": 79.5}, "incumbent", "a tie"),
        ({"default": 100, "incumbent": 80, "config": 60}, "config", "and the existing entry @x"),
        (
            {"default": 100, "incumbent": 130, "config": 110},
            "incumbent",
            "default now beats the existing entry",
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


def exact(name, time_us, fault=""):
    """A script, or any role with a config of IREE's pipelines."""
    config = Config(pipeline="Script" if name == "script" else "TileAndFuse")
    role = "config" if name == "script" else name
    return Finalist(Candidate(role, name, None if name == "default" else config), ((time_us,),), (1,), fault)


@pytest.mark.parametrize(
    ("times", "measuring", "best", "loss"),
    [
        ({"config": 100, "script": 96}, True, "script", ""),
        ({"config": 100, "script": 98}, True, "config", "2.0% less time than the best config, but"),
        ({"config": 100, "script": 101}, True, "config", ""),
        ({"config": 100, "script": 80}, False, "config", "must save 30%"),
        ({"config": 100, "script": 60}, False, "script", ""),
        ({"config": 250, "script": 196}, True, "default", "than IREE's default"),
        ({"incumbent": 100, "script": 98}, True, "incumbent", "than the existing entry"),
    ],
)
def test_a_script_needs_a_margin_over_every_config(times, measuring, best, loss):
    ranking = [exact(name, time_us) for name, time_us in {"default": 200, **times}.items()]
    decision = decide(ranking, [], margin_for("any", measuring=measuring))
    assert (decision.best.candidate.label, decision.failed) == (best, False)
    assert decision.wins == (best in ("config", "script"))
    assert loss in decision.text and ("a script took" in decision.text) == bool(loss)


def test_a_lead_within_noise_does_not_meet_the_margin():
    script = Finalist(exact("script", 0).candidate, ((80, 90, 110),), (1,))
    decision = decide([exact("default", 200), exact("config", 100), script], [], 0.03)
    assert decision.best.candidate.label == "config" and "within noise" in decision.text


def test_a_wrong_config_sets_no_margin():
    ranking = [exact("default", 200), exact("config", 100, "computes wrong numbers"), exact("script", 99)]
    assert decide(ranking, [], 0.03).best.candidate.label == "script"


def test_a_search_that_leaves_configs_out_has_no_margin():
    ranking = [exact("default", 100), exact("script", 90)]
    assert decide(ranking, [], margin_for("script", measuring=False)).wins


def test_noise_excuses_a_small_loss_at_one_length_but_not_a_large_one():
    def timed(short_us, long_us):
        noisy = {length: (0.5 * us, us, 1.5 * us) for length, us in ((16, short_us), (128, long_us))}
        return Finalist(Candidate("config"), (), (1,), by_length_us=(noisy,))

    default = timed(10, 100)
    assert timed(4, 104).lengths_lost_to(default) == ()
    assert timed(4, 109).lengths_lost_to(default) == (128,)
