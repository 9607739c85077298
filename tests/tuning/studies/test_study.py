import codecs
import json
import subprocess
import sys
from itertools import product

import optuna
import pytest

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.samplers.names import SAMPLERS
from tuner.tuning.studies.study import Study
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status

PROBLEM = problem_from({"shape": "1024x1024x1024", "dtype": "f16"}, "")
CONFIGS = [
    *(Config(pipeline="TileAndFuse", tile_m=m, tile_n=n) for m, n in product((32, 64, 128), repeat=2)),
    *(Config(pipeline="Reduction", tile_n=n, thread_k=8) for n in (1, 2, 4)),
]


def open_study(path, sampler="guided", configs=CONFIGS, seed=0, **identity):
    return Study(path, {"iree": "3.14", **identity}, PROBLEM, load_target("mi300x"), configs, sampler, seed)


def timed(config, source=Source.MEASURED):
    time_us = 10.0 + config.number("tile_m") + config.number("tile_n")
    return Measurement(Status.OK, source, time_us, kernel=KernelStats(str(config), registers=64))


def run(study, count=100, result=timed):
    configs = []
    while len(configs) != count and (asked := study.ask()):
        study.tell(asked[0], result(asked[1]))
        configs.append(asked[1])
    return configs


@pytest.mark.parametrize("sampler", SAMPLERS)
class TestEverySampler:
    def test_tries_each_legal_config_once(self, sampler):
        assert sorted(map(str, run(open_study(None, sampler)))) == sorted(map(str, CONFIGS))

    def test_repeats_nothing_that_is_in_flight(self, sampler):
        study = open_study(None, sampler)
        asked = [study.ask() for _ in CONFIGS]
        assert {config for _, config in asked} == set(CONFIGS)
        assert study.ask() is None
        for number, config in reversed(asked):
            study.tell(number, timed(config))
        assert [(trial.number, trial.config) for trial in study.trials] == asked

    def test_goes_on_when_everything_fails(self, sampler):
        failure = Measurement(Status.COMPILE_FAILED, Source.MEASURED, error="no")
        assert set(run(open_study(None, sampler), result=lambda _: failure)) == set(CONFIGS)

    def test_follows_its_seed(self, sampler):
        assert run(open_study(None, sampler, seed=-7)) == run(open_study(None, sampler, seed=-7))

    @pytest.mark.parametrize("count", [0, 1])
    def test_takes_a_tiny_space(self, sampler, count):
        assert run(open_study(None, sampler, CONFIGS[:count])) == CONFIGS[:count]

    def test_resumes_without_repeating(self, sampler, tmp_path):
        first = open_study(tmp_path / "study", sampler)
        before = run(first, 5)
        second = open_study(tmp_path / "study", sampler)
        assert second.trials == first.trials
        assert sorted(map(str, before + run(second))) == sorted(map(str, CONFIGS))


def test_an_unknown_sampler_is_bad_input():
    with pytest.raises(InputError, match="unknown sampler 'grid'; choose guided"):
        open_study(None, "grid")


def test_trials_in_flight_at_a_kill_are_handed_out_again(tmp_path):
    script = f"""
import os, pathlib, runpy
tests = runpy.run_path({__file__!r})
study = tests["open_study"](pathlib.Path({str(tmp_path / "study")!r}))
tests["run"](study, 3)
print(study.ask(), study.ask(), flush=True)
study.add("mine.mlir")
os.kill(os.getpid(), 9)
"""
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert killed.returncode == -9, killed.stderr
    study = open_study(tmp_path / "study")
    assert [trial.number for trial in study.trials] == [0, 1, 2]
    assert f"{study.ask()} {study.ask()}" == killed.stdout.strip()


def test_a_journal_cut_anywhere_resumes(tmp_path):
    path = tmp_path / "study"
    run(open_study(path), 2)
    whole = path.read_bytes()
    ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
    for size in (0, *ends, *(end - 5 for end in ends)):
        path.write_bytes(whole[:size])
        run(open_study(path, "exhaustive", CONFIGS))
        assert sorted(str(trial.config) for trial in open_study(path).trials) == sorted(map(str, CONFIGS))


@pytest.mark.parametrize(
    "saved",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: content.replace(b"\n", b"\n \n"),
        lambda content: codecs.BOM_UTF8 + content,
        bytes.rstrip,
        lambda content: content + bytes(9),
    ],
    ids=["CRLF", "CR", "blank lines", "byte-order mark", "no last line break", "zeros at the end"],
)
def test_a_journal_that_was_saved_another_way_loses_no_trial(tmp_path, saved):
    path = tmp_path / "study"
    first = run(open_study(path), 2)
    path.write_bytes(saved(path.read_bytes()))
    study = open_study(path)
    assert [trial.config for trial in study.trials] == first
    later = run(study, 2)
    assert [trial.config for trial in open_study(path).trials] == first + later


def test_a_time_out_gets_a_second_chance_in_the_next_run(tmp_path):
    late = Measurement(Status.TIMEOUT, Source.MEASURED)
    run(open_study(tmp_path / "study"), result=lambda config: late if config == CONFIGS[4] else timed(config))
    assert run(open_study(tmp_path / "study")) == [CONFIGS[4]]
    assert run(open_study(tmp_path / "study")) == []


def test_a_hand_written_trial_keeps_its_label(tmp_path):
    study = open_study(tmp_path / "study")
    study.tell(study.add("mine.mlir"), timed(Config()))
    assert [(trial.config, trial.label) for trial in open_study(tmp_path / "study").trials] == [
        (None, "mine.mlir")
    ]


def test_a_study_resumes_in_a_space_that_changed(tmp_path):
    run(open_study(tmp_path / "study", configs=CONFIGS[:4]))
    assert set(run(open_study(tmp_path / "study", configs=CONFIGS[2:]))) == set(CONFIGS[4:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace('"iree":"3.14"', '"iree":"3.13"'), "a study with another iree"),
        (lambda text: text.replace('"format":1', '"format":2'), "has study format 2"),
        (lambda text: text.replace('"identity_version":1', '"identity_version":2'), "named by a newer tuner"),
        (lambda text: text.replace("\n", "\n?", 1), "is damaged"),
        (lambda text: text + json.dumps([1]) + "\n", "is damaged"),
        (lambda text: text.replace('"time_us":', '"time_us":"slow","was":'), "is damaged"),
        (lambda text: text.replace('_internal":', '_internal":Infinity,"was":'), "is damaged"),
        (lambda text: text.replace('"config":{', '"config":{"prefetch":2.0,'), "is damaged"),
        (lambda text: "one line of someone's notes", "is damaged"),
    ],
)
def test_a_journal_that_cannot_be_continued_is_left_alone(tmp_path, spoil, message):
    path = tmp_path / "study"
    run(open_study(path), 2)
    spoiled = spoil(path.read_text())
    path.write_text(spoiled)
    with pytest.raises(InputError, match=message):
        open_study(path)
    assert path.read_text() == spoiled


def test_optuna_reads_the_journal(tmp_path):
    study = open_study(tmp_path / "study")
    configs = run(study, 3, lambda config: timed(config, Source.ESTIMATED))
    study.tell(study.ask()[0], Measurement(Status.WRONG_RESULT, Source.ESTIMATED, 1.0))
    storage = optuna.storages.JournalStorage(
        optuna.storages.journal.JournalFileBackend(str(tmp_path / "study"))
    )
    loaded = optuna.load_study(study_name=None, storage=storage)
    assert [trial.params for trial in loaded.trials[:3]] == [config.to_dict() for config in configs]
    assert loaded.best_value == min(timed(config).time_us for config in configs)
    assert loaded.metric_names == ["estimated time (us)"]
