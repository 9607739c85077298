"""Searches of an op with a dynamic length."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tuner.files.targets import load_target
from tuner.report.records import read_run
from tuner.specs.notes import read_notes
from tuner.toolchain.installation import compiler_path
from tuner.tuning.trials import baseline, evaluator
from tuner.values.measurement import CheckedOn, NumbersCheck
from tuner.workers.local import LocalWorkers
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

pytestmark = pytest.mark.usefixtures("shared_work")

MATMUL = ["search", "matmul", "--shape", "?x64x64", "--json", "--schedule", "config", "--jobs", 1]
ON_THE_CPU = [*MATMUL, "--dtype", "f32", "--target", "cpu", "--at", "40,9"]
ESTIMATED = [*MATMUL, "--target", "h100", "--device", "none"]
BOTH_SIDES = """
import sys, numpy as np, iree.runtime as rt
main = rt.load_vm_flatbuffer_file(sys.argv[1], driver="local-sync").main
for rows in (16, 17):
    a, b = (np.random.rand(size, 64).astype(np.float32) for size in (rows, 64))
    np.testing.assert_allclose(main(a, b).to_host(), a @ b, rtol=1e-4)
"""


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
        {"length": 16, "default_us": 10, "best_us": 4, "sizes": None, "config": None},
        {"length": 1024, "default_us": 4000, "best_us": 1000, "sizes": None, "config": None},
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


SPECIALISTS = {4: 100, 64: 100}, {4: 10, 64: 20}, {4: 5, 64: 90}


def test_a_config_that_is_far_better_at_one_length_gets_an_entry_for_its_range(cli, times, tmp_path):
    times(*SPECIALISTS)
    shape = ["--dtype", "f32", "--target", "cpu", "--device", "none", "--spec", "a b.mlir"]
    ran = cli(*MATMUL, *shape, "--at", "4,64", "--trials", 2)

    (result,) = ran.json["results"]
    short, long = result["by_length"]
    assert (short["best_us"], short["sizes"]) == (5, {"loop": 0, "least": 1, "most": 16})
    assert (long["best_us"], long["sizes"], result["best_us"]) == (20, None, pytest.approx(10))
    assert [note.range for note in read_notes((tmp_path / "a b.mlir").read_text())] == ["", "1..16"]
    assert read_run(Path(ran.json["folder"])).iree_flags == tuple(ran.json["iree_flags"])

    model, module, dumps = tmp_path / "model.mlir", tmp_path / "model.vmfb", tmp_path / "dumps"
    model.write_text(workload_for(Request("matmul", "?x64x64", "f32"), load_target("cpu")).source)
    dump = f"--iree-hal-dump-executable-configurations-to={dumps}"
    subprocess.run([compiler_path(), model, *ran.json["iree_flags"], dump, "-o", module], check=True)
    (configured,) = (path.read_text() for path in dumps.iterdir())
    assert configured.count("func.func") == len(set(re.findall(r"lowering_config<.*?>", configured))) == 2
    subprocess.run([sys.executable, "-c", BOTH_SIDES, module], check=True)
    assert cli("check", "a b.mlir", model, "--target", "cpu").status == 0

    times({4: 100, 8: 100}, {4: 1, 8: 1}, {4: 50, 8: 50})
    again = cli(*MATMUL, *shape, "--at", "4,8", "--trials", 1, "--accept-estimate", "--sampler", "random")
    assert "it replaces an entry that was ranked at 4, 64" in again.json["results"][0]["verdict"]
    assert "ange" not in (tmp_path / "a b.mlir").read_text() and len(again.json["iree_flags"]) == 4


def test_a_wrong_kernel_for_a_range_is_left_out(cli, times, monkeypatch):
    def emulate(workers, case, build, steps):
        lengths.append((case.dispatch.length, is_ranged := "umax = 16" in case.dispatch.executable))
        return NumbersCheck(CheckedOn.EMULATOR, "planted" * is_ranged)

    lengths = []
    times(*SPECIALISTS, {4: 50, 64: 50})
    monkeypatch.setattr(LocalWorkers, "emulate", emulate)
    ran = cli(*MATMUL, "--target", "mi300x", "--device", "none", "--at", "4,64", "--trials", 3)
    (result,) = ran.json["results"]
    assert [length for length, is_ranged in lengths if is_ranged] == [1]
    finalists = re.findall(r"finals: (.* µs estimated .*?);", Path(ran.json["log"]).read_text())
    assert finalists[:3] == [
        "100 µs estimated (100 at length 4, 100 at length 64)",
        "14.1 µs estimated (10.0 at length 4, 20.0 at length 64)",
        "21.2 µs estimated (5.00 at length 4, 90.0 at length 64), not checked further because it cannot win",
    ]
    assert result["written"] and [own["best_us"] for own in result["by_length"]] == [10, 20]
