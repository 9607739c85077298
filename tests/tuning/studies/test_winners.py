import json

import pytest

from tuner.log import recorded
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.studies.winners import (
    WINNERS_FILE,
    Effort,
    FlagChoice,
    Leader,
    Winner,
    Winners,
    signature_of,
)
from tuner.values.config import Config

HERE = {"device": "a card"}


def signature(shape, dtype="f16"):
    return signature_of(problem_from({"shape": shape, "dtype": dtype}, ""))


def stored(out, run, shape, effort=Effort(64), conditions=HERE):  # noqa: B008
    winners = Winners(out / run, conditions)
    winners.keep(
        Winner(
            signature(shape), effort, (Leader(Config(of=shape), 5.0), Leader(Config(of="the second"), 6.0))
        )
    )
    winners.keep_flags(FlagChoice((), ("--a",), effort))
    winners.write()
    return out / run / WINNERS_FILE


@pytest.mark.parametrize(
    ("spent", "wanted", "reused"),
    [
        (Effort(64), Effort(64), True),
        (Effort(64), Effort(8, 10), True),
        (Effort(8), Effort(64), False),
        (Effort(64, 120), Effort(64, 120), True),
        (Effort(64, 10), Effort(64, 120), False),
        (Effort(64, 120), Effort(64), False),
    ],
)
def test_a_search_is_reused_only_if_it_was_as_thorough(tmp_path, spent, wanted, reused):
    stored(tmp_path, "first", "256x256x256", spent)
    winners = Winners(tmp_path / "second", HERE)
    found = winners.earlier(signature("256x256x256"), wanted)
    assert (found and found.run) == ("first" if reused else None)
    assert [config["of"] for config in winners.neighbours(signature("256x256x256"))] == [
        "256x256x256",
        "the second",
    ]


def test_neighbours_are_near_in_size_and_of_one_type(tmp_path):
    for shape in ("256x256x256", "1024x512x256", "16384x8192x256"):
        stored(tmp_path, shape, shape)
    winners = Winners(tmp_path / "new", HERE)
    assert [c["of"] for c in winners.neighbours(signature("768x512x256"))] == ["1024x512x256", "256x256x256"]
    assert winners.earlier(signature("768x512x256"), Effort(1)) is None
    assert winners.neighbours(signature("256x256x256", "f32")) == []


def test_other_conditions_a_fresh_start_and_the_run_itself_find_nothing(tmp_path):
    stored(tmp_path, "first", "256x256x256")
    for winners in (
        Winners(tmp_path / "second", {"device": "another card"}),
        Winners(tmp_path / "second", HERE, fresh=True),
        Winners(tmp_path / "first", HERE),
    ):
        assert winners.neighbours(signature("256x256x256")) == []


def test_a_run_keeps_the_winners_of_dispatches_that_it_leaves_out(tmp_path):
    stored(tmp_path, "first", "256x256x256")
    path = stored(tmp_path, "first", "512x256x256")
    assert len(json.loads(path.read_text())["winners"]) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "[]",
        lambda text: "\0\xff",
        lambda text: text.replace('"format": 1', '"format": 2'),
        lambda text: text.replace("5.0", "-1"),
        lambda text: text.replace('"the second"', "[1]"),
        lambda text: text.replace('"trials": 64', '"trials": Infinity'),
    ],
)
def test_a_damaged_file_is_passed_over(tmp_path, damage):
    path = stored(tmp_path, "damaged", "256x256x256")
    path.write_text(damage(path.read_text()))
    stored(tmp_path, "sound", "512x256x256")
    winners = Winners(tmp_path / "new", HERE)
    assert [config["of"] for config in winners.neighbours(signature("256x256x256"))] == ["512x256x256"]
    assert [choice.run for choice in winners.flag_choices] == ["sound"]


def test_the_log_names_a_damaged_file(tmp_path):
    path = stored(tmp_path, "damaged", "256x256x256")
    path.write_text(path.read_text().replace("5.0", "NaN"))
    with recorded() as run_log:
        run_log.open(tmp_path / "new")
        Winners(tmp_path / "new", HERE)
    assert f"{path} is damaged, so its winners are not reused" in run_log.path.read_text()
