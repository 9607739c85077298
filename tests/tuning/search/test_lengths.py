"""Searches of an op with a dynamic length."""

from dataclasses import replace
from pathlib import Path

import pytest

from tuner.report.records import read_run
from tuner.specs.notes import read_notes
from tuner.tuning.trials import baseline, evaluator
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.workers.local import LocalWorkers

MATMUL = ["search", "matmul", "--shape", "?x64x64", "--json", "--schedule", "config", "--jobs", 1]
ON_THE_CPU = [*MATMUL, "--dtype", "f32", "--target", "cpu", "--at", "40,9"]
ESTIMATED = [*MATMUL, "--target", "h100", "--device", "none"]


@pytest.fixture
def times(monkeypatch):
    """The times of the default, and then of each config as it is first seen, by their number of rows."""

    def arrange(*tables):
        order = {None: 0}

        def estimate(problem, target, config, build):
            return tables[order.setdefault(config, len(order))][problem.size("m")]

        for module in (baseline, evaluator):
            monkeypatch.setattr(module, "estimate_build", estimate)

    return arrange


def test_each_length_counts_alike_and_the_winner_is_slower_at_none(cli, times):
    default, lopsided = {16: 10, 1024: 4000}, {16: 12, 1024: 100}
    least_sum, least_product = {16: 9, 1024: 900}, {16: 4, 1024: 1000}
    times(default, lopsided, least_sum, least_product)
    ran = cli(*ESTIMATED, "--at", "16,1024", "--trials", 3)

    (result,) = ran.json["results"]
    assert result["by_length"] == [
        {"length": 16, "default_us": 10, "best_us": 4},
        {"length": 1024, "default_us": 4000, "best_us": 1000},
    ]
    assert [result["default_us"], result["best_us"]] == pytest.approx([200, 4000**0.5])
    assert {row["lengths_us"] for row in ran.rows} == {"12 100", "9 900", "4 1000"}
    assert [note.lengths for note in read_notes(Path(ran.json["spec"]).read_text())] == [(16, 1024)]
    assert "at 1024  default 4,000.0 µs estimated, best 1,000.0 µs estimated, 4.00×" in ran.err


def test_the_default_stays_if_every_candidate_loses_at_some_length(cli, times):
    times({16: 10, 1024: 4000}, {16: 12, 1024: 100})
    ran = cli(*ESTIMATED, "--at", "16,1024", "--trials", 1)
    (result,) = ran.json["results"]
    assert ran.status == 0 and not result["written"]
    assert result["verdict"].endswith("the best candidate is slower than IREE's default at length 16")


def test_one_module_is_timed_at_each_length_and_a_fault_at_an_awkward_one_rules_it_out(cli, monkeypatch):
    real, runs = LocalWorkers.trial, {}

    def trial(workers, device, case, module, *limits):
        timed, rows = real(workers, device, case, module, *limits), case.dispatch.buffers[0].shape[0]
        runs.setdefault(module, []).append(rows)
        is_wrong = rows == 77 and module != case.baseline
        return replace(timed, check=NumbersCheck(CheckedOn.DEVICE, "planted")) if is_wrong else timed

    def race(workers, device, case, modules, seconds):
        timings = real_race(workers, device, case, modules, seconds)
        return [replace(timed, samples_us=(9.0 - at,) * 3) for at, timed in enumerate(timings)]

    real_race = LocalWorkers.race
    monkeypatch.setattr(LocalWorkers, "trial", trial)
    monkeypatch.setattr(LocalWorkers, "race", race)
    ran = cli(*ON_THE_CPU, "--trials", 1)

    assert list(runs.values()) == [[9, 40, 1, 77]] * 2
    (result,) = ran.json["results"]
    assert not result["written"] and "at length 77, planted" in result["verdict"]
    assert (result["checked_on"], result["awkward_lengths"]) == ("device", [1, 77])


def test_other_lengths_are_another_study_and_the_first_results_are_kept(cli, times):
    times({16: 10, 32: 10, 64: 10}, {16: 5, 32: 6, 64: 7}, {16: 5, 32: 6, 64: 7})
    first = cli(*ESTIMATED, "--at", "16,32", "--trials", 1)
    folder = Path(first.json["folder"])
    spec = (folder / "spec.mlir").read_text()

    second = cli(*ESTIMATED, "--at", "16,64", "--trials", 1)

    assert len(list(folder.glob("studies/*.journal"))) == 2 and second.json["lengths"] == [16, 64]
    kept = read_run(Path(f"{folder}-at-16-32"))
    assert kept.lengths == (16, 32) and kept.spec.read_text() == spec and "5 6" in kept.csv.read_text()
    assert str(kept.folder) in second.json["warnings"][-1]
