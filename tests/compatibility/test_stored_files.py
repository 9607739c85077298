"""What commit b42f646 stored still opens. That commit wrote `format_1/`, so never write it again."""

import csv
import shutil
from pathlib import Path

import pytest

from tests.marks import by_default
from tuner.specs.blocks import own_body
from tuner.specs.notes import read_notes
from tuner.toolchain import builds
from tuner.toolchain.installation import iree_version

STORED = Path(__file__).parent / "format_1"
# It was given no `--schedule`, whose default was then `config`.
AS_TYPED = "search attention --shape 2x4x256x64 --kv-len 77 --target mi300x"
ATTENTION = f"{AS_TYPED} --schedule config"
MATMUL = "search matmul --shape Bx256x512 --batch 200 --transpose-b --target h100 --schedule any --seed 7"
RUNS = {
    "attention_2x4x256x64_kv77_f16-mi300x-8699d1fe": (ATTENTION, 3, []),
    "matmul_transpose_b_Bx256x512_f16-h100-def836e1": (MATMUL, 2, ["--iree-opt-level=O3"]),
}

with_its_iree = pytest.mark.skipif(iree_version() != "3.14.0", reason="a study belongs to one IREE version")


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def search(cli, command, trials, *more):
    return cli(*command.split(), "--device", "none", "--out", "runs", "--json", "--trials", trials, *more)


@with_its_iree
@pytest.mark.parametrize("name", by_default(RUNS, "matmul_transpose_b_Bx256x512_f16-h100-def836e1"))
def test_the_same_command_resumes_its_study_and_repeats_no_trial(cli, tmp_path, name):
    command, trials, flags = RUNS[name]
    folder = tmp_path / "runs" / name
    (journal,) = folder.glob("studies/*")
    before = rows(folder / "trials.csv")

    ran = search(cli, command, trials, "--", *flags)
    assert (ran.status, ran.json["folder"]) == (0, f"runs/{name}")
    assert list(folder.glob("studies/*")) == [journal]
    # A study of `any` leaves a kind that its release lacked an even share of the trials.
    added = ["Kernel"] * ("--schedule any" in command)
    assert [row["pipeline"] for row in ran.rows[trials:]] == added
    assert journal.read_text().count('"measurement"') == trials + len(added)

    after = search(cli, command, trials + 1, "--", *flags).rows
    old, new = after[:trials], after[-1]
    assert len(after) == trials + len(added) + 1
    # The winner has now been through the emulator.
    old = [{**row, "checked": "not checked"} if row["checked_on"] == "emulator" else row for row in old]
    assert [{column: row[column] for column in before[0]} for row in old] == before
    assert new["digest"] not in {row["digest"] for row in old}


@with_its_iree
def test_a_study_of_the_old_default_is_carried_over_and_left_as_it_was(cli, tmp_path):
    folder = tmp_path / "runs" / next(iter(RUNS))
    before = rows(folder / "trials.csv")

    after = search(cli, AS_TYPED, 4).rows

    columns = ("trial", "status", "time_us", "digest", "tile_m")
    assert [[row[c] for c in columns] for row in after[:3]] == [[row[c] for c in columns] for row in before]
    assert len({row["digest"] for row in after}) == len(after) > 3
    for path in folder.rglob("*.*"):
        assert path.read_bytes() == (STORED / path.relative_to(tmp_path)).read_bytes()


@with_its_iree
def test_a_stored_config_still_gives_the_kernel_that_it_gave(cli, tmp_path, monkeypatch):
    real, digests = builds.build, set()

    def build(job, stop=None):
        built = real(job, stop)
        digests.add(built.kernel.digest)
        return built

    monkeypatch.setattr(builds, "build", build)
    folder = Path(search(cli, ATTENTION, 3, "--cache-size", 0).json["folder"])
    assert {row["digest"] for row in rows(STORED / folder / "trials.csv")} <= digests


def test_report_reads_the_runs(cli, tmp_path):
    ran = cli("report", "runs", "--json")
    assert (ran.status, ran.json["runs"], ran.json["skipped"]) == (0, 2, [])
    summary = {row["run"]: row for row in rows(tmp_path / "runs" / "summary.csv")}
    for name, (_, trials, _) in RUNS.items():
        best = min(float(row["time_us"]) for row in rows(tmp_path / "runs" / name / "trials.csv"))
        assert (int(summary[name]["trials"]), float(summary[name]["best_us"])) == (trials, best)


def test_the_spec_updates_in_place(cli, tmp_path):
    name, before = "attention_8x256x64x64x77_f16", (tmp_path / "spec.mlir").read_text()
    ran = search(cli, ATTENTION, 3, "--spec", "spec.mlir", "--accept-estimate")
    after = (tmp_path / "spec.mlir").read_text()
    assert ran.json["results"][0]["written"]
    assert [note.source for note in read_notes(after)] == ["estimated", "unranked"]
    assert after == before.replace(own_body(before, name), own_body(after, name))
