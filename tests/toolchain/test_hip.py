"""Whole searches through IREE's HIP driver, on the stand-in of `hip/`. Its times are made up."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tuner.specs.notes import read_notes
from tuner.toolchain.devices import survey
from tuner.values.config import Config
from tuner.workers.local import LocalWorkers

ATTENTION = ["attention", "--shape", "1x1x32x32"]
OPTIONS = ["--schedule", "config", "--jobs", 2]
SEARCH = ["search", "matmul", "--shape", "32x32x32", *OPTIONS]


def test_on_one_card_a_wrong_kernel_is_rejected_and_a_right_one_is_written(cli, amd_host, tmp_path):
    amd_host()
    knobs = ["tile_m=32", "subgroups_m=2", "subgroups_n=1"]
    cli("generate", *ATTENTION, *(f"--set={knob}" for knob in knobs), "-o", "right.mlir")
    right = (tmp_path / "right.mlir").read_text()
    (tmp_path / "wrong.mlir").write_text(right.replace("[128, 1, 1]", "[64, 1, 1]"))

    ran = cli("search", *ATTENTION, *OPTIONS, "--trials", 1, "--candidate=wrong.mlir", "--json")

    (result,) = ran.json["results"]
    assert ran.status == 0 and result["written"] and ran.json["device"] == "AMD Instinct MI300X"
    assert ran.rows[0]["checked"] == "checked"
    assert [row["status"] for row in ran.rows] == ["ok", "wrong_result"]
    (note,) = read_notes(Path(ran.json["spec"]).read_text())
    assert (note.target, note.source) == ("mi300x", "measured")


@pytest.mark.parametrize("cards", [2, pytest.param(8, marks=pytest.mark.exhaustive)])
def test_several_cards_share_the_trials_and_the_first_holds_the_finals(cli, amd_host, cards):
    launched = amd_host(cards=cards)
    listed = [row["device"] for row in cli("devices", "--json").json["devices"] if row["target"] == "mi300x"]
    assert len(set(listed)) == cards and all(uri.startswith("hip://GPU-") for uri in listed)

    ran = cli(*SEARCH, "--trials", min(cards, 3), "--json")

    timed = [row["device"] for row in ran.rows if row["status"] == "ok"]
    assert (
        ran.json["results"][0]["written"] and len(timed) > 1 and sorted(timed) == sorted(listed[: len(timed)])
    )
    default = launched()[0][1]
    assert {device for device, kernel in launched() if kernel == default} == set(range(cards))
    in_trials = cards + len(timed)
    assert {device for device, _ in launched()[in_trials:]} == {0}


def test_a_partition_that_shares_its_uuid_is_the_device_that_runs(cli, amd_host):
    launched = amd_host(partitions=8)
    listed = [row for row in cli("devices", "--json").json["devices"] if row["target"] == "mi300x"]
    assert [(row["device"], row["compute_units"]) for row in listed] == [(f"hip://{i}", 38) for i in range(8)]

    ran = cli(*SEARCH, "--trials", 1, "--device", "hip://1", "--json")

    assert {device for device, _ in launched()} == {1} and ran.rows[0]["device"] == "hip://1"
    (record,) = json.loads(Path(ran.json["folder"], "run.json").read_text())["results"]
    assert record["peak_tflops"] == 1307.4 / 8


def test_times_from_a_nameless_card_are_headed_measured_and_kept_apart_from_estimates(cli, amd_host):
    amd_host(name="", units=228)
    estimated = cli(*SEARCH, "--trials", 1, "--device", "none", "--json")

    ran = cli(*SEARCH, "--trials", 1)

    heading = ran.out.splitlines()[0]
    assert heading.startswith("Target mi300a") and heading.endswith("measured on nameless gfx942 device")
    assert "estimated" not in ran.out and estimated.json["csv"] not in ran.out


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("abort", "Aborted"),
        pytest.param("error", "no result within", marks=pytest.mark.exhaustive),
        pytest.param("hang", "no result within", marks=pytest.mark.exhaustive),
    ],
)
def test_a_fault_in_the_finals_costs_that_finalist_alone(cli, amd_host, fault, cause):
    """After an asynchronous error IREE waits for ever, so it ends as a hang does."""
    launched = amd_host(fault=fault)

    ran = cli(*SEARCH, "--trials", 2, "--json")

    (result,) = ran.json["results"]
    assert ran.status == 0 and result["written"] and result["default_us"]
    assert [row["status"] for row in ran.rows] == ["ok", "ok"]
    (warning,) = [warning for warning in ran.json["warnings"] if "is out" in warning]
    assert cause in warning and "tile_m=" in warning
    assert str(Config(result["config"])) not in warning
    # Each ran alone and in the first race. The default and the other leader then raced again.
    assert list(Counter(kernel for _, kernel in launched()).values()) == [3, 2, 3]


def test_the_runners_and_one_more_process_fit_a_cards_queues(amd_host):
    """ROCm gives a process up to 4 hardware queues, and a card has 24."""
    amd_host()
    runners = LocalWorkers(jobs=256, cache_bytes=0)._pool(survey().devices[0])._history
    assert 1 < len(runners) <= 24 // 4 - 1
