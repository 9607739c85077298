"""With no card, what is written has been executed. The faults are planted in the compiler's assembly."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from tuner.specs.notes import read_notes
from tuner.toolchain import builds

pytestmark = pytest.mark.usefixtures("shared_work")

# IREE's default is far from the best for a dynamic size.
MATMUL = ["matmul", "--shape", "Bx64x128", "--batch", 100, "--target", "mi300x", "--json"]
ESTIMATE = ["--schedule", "config", "--device", "none", "--cache-size", 0]
SEARCH = ["search", *MATMUL, *ESTIMATE]
WRONG, UNKNOWN = "\ts_nop 0\n", "\tv_imagined_f32 v0, v1\n"


@pytest.fixture
def plant(monkeypatch):
    """Replaces a matrix instruction in the first `count` distinct kernels of specs, or in the default."""
    real, planted = builds.build, []

    def arrange(line, count=1, *, default=False, when=""):
        def build(job, stop=None):
            built = real(job, stop)
            if job.product == "assembly" and (job.spec is None) == default and when in (job.spec or ""):
                planted.extend([built.kernel.digest] * (len(planted) < count))
            if built.kernel.digest not in planted:
                return built
            return replace(built, assembly=re.sub(r"\tv_mfma.*\n", line, built.assembly, count=1))

        monkeypatch.setattr(builds, "build", build)
        return planted

    return arrange


def trials(ran):
    return {row["digest"]: row for row in ran.rows}


def test_a_wrong_leader_is_recorded_for_good_and_the_next_takes_its_place(cli, plant):
    planted = plant(WRONG)
    ran = cli(*SEARCH, "--trials", 3)

    (result,), rows = ran.json["results"], trials(ran)
    assert ran.status == 0 and (result["written"], result["checked_on"]) == (True, "emulator")
    wrong = rows.pop(planted[0])
    assert (wrong["status"], wrong["time_us"], wrong["checked_on"]) == ("wrong_result", "", "emulator")
    assert result["best_us"] == pytest.approx(min(float(row["time_us"]) for row in rows.values()), abs=1e-5)
    assert list(Path(ran.json["folder"]).glob(f"failures/*/trial-{wrong['trial']}/spec.mlir"))

    wrong_again = trials(cli(*SEARCH, "--trials", 3))[planted.pop()]
    assert wrong_again == wrong


def test_if_every_config_is_wrong_nothing_is_written(cli, plant):
    plant(WRONG, count=5)
    ran = cli(*SEARCH, "--trials", 5)
    assert ran.status == 1 and not read_notes(Path(ran.json["spec"]).read_text())
    assert {row["status"] for row in trials(ran).values()} == {"wrong_result"}


def test_a_leader_that_cannot_be_checked_gives_way_to_one_that_can(cli, plant):
    planted = plant(UNKNOWN)
    ran = cli(*SEARCH, "--trials", 2)
    leader = trials(ran)[planted[0]]
    assert leader["error"] == "not checked: the emulator does not know the instruction v_imagined_f32"
    assert ran.json["results"][0]["checked_on"] == "emulator"
    assert ran.json["results"][0]["best_us"] >= float(leader["time_us"])


def test_if_none_can_be_checked_the_entry_says_so(cli, plant):
    plant(UNKNOWN)
    ran = cli(*SEARCH, "--trials", 1)
    (result,) = ran.json["results"]
    assert (result["written"], result["checked"], result["checked_on"]) == (True, False, None)
    assert "v_imagined_f32" in result["verdict"]
    assert "its numbers were not checked" in Path(ran.json["spec"]).read_text()


def test_a_wrong_default_is_named_first_and_a_slower_right_kernel_beats_it(cli, plant):
    static = ["matmul", "--shape", "64x64x256", "--target", "mi300x", "--json"]
    cli("generate", *static, "--set=pipeline=Threads", "--set=tile_k=8", "-o", "slow.mlir")
    plant(WRONG, default=True)
    ran = cli("search", *static, *ESTIMATE, "--trials", 0, "--candidate", "slow.mlir")
    (result,) = ran.json["results"]
    assert ran.status == 0 and result["written"] and result["speedup"] < 1
    assert "are wrong" in result["default_fault"]
    assert re.search(r"^IREE's default is wrong for matmul_64x64x256_f16: .*\n\nTarget ", ran.err, re.M)

    plant(WRONG, count=9)
    ran = cli("search", *static, *ESTIMATE, "--trials", 1, "--out", "elsewhere")
    assert ran.status == 1 and ran.json["results"][0]["best_us"] is None


def test_a_wrong_candidate_is_rejected(cli, tmp_path):
    attention = ["attention", "--shape", "1x1x64x32", "--target", "mi300x", "--json"]
    cli(
        "generate",
        *attention,
        "--set=tile_m=32",
        "--set=subgroups_m=2",
        "--set=subgroups_n=1",
        "-o",
        "own.mlir",
    )
    spec = tmp_path / "own.mlir"
    spec.write_text(spec.read_text().replace("[128, 1, 1]", "[64, 1, 1]"))
    ran = cli("search", *attention, *ESTIMATE, "--trials", 0, "--candidate", spec)
    assert [row["status"] for row in trials(ran).values()] == ["wrong_result"]
    assert "[64, 1, 1]" not in Path(ran.json["spec"]).read_text()


def test_generate_takes_the_next_config_and_writes_nothing_if_all_are_wrong(cli, plant, tmp_path):
    plant(WRONG)
    ran = cli("generate", *MATMUL, "-o", "spec.mlir")
    (entry,), warning = ran.json["entries"], ran.json["warnings"][0]
    assert entry["checked_on"] == "emulator" and "computes wrong numbers" in warning

    plant(WRONG, count=9)
    ran = cli("generate", *MATMUL, "-o", "other.mlir")
    assert ran.status == 1 and "computes wrong numbers" in ran.err and not (tmp_path / "other.mlir").exists()


def test_upgrade_replaces_a_current_entry_that_is_wrong(cli, plant, tmp_path):
    cli("generate", *MATMUL, "-o", "old.mlir")
    plant(WRONG)
    (entry,) = cli("upgrade", "old.mlir", "-o", "new.mlir", "--json").json["entries"]
    assert (entry["status"], entry["checked_on"]) == ("adjusted", "emulator")
    assert "computes wrong numbers" in entry["reason"]
    assert [note.checked_on for note in read_notes((tmp_path / "new.mlir").read_text())] == ["emulator"]


def test_a_wrong_entry_that_stays_in_the_file_fails_the_run(cli, plant, tmp_path):
    cli("generate", *MATMUL, "--set=tile_k=32", "-o", "spec.mlir")
    before = (tmp_path / "spec.mlir").read_text()
    plant(WRONG, when="source=unranked")
    ran = cli(*SEARCH, "--trials", 1, "--spec", "spec.mlir")
    assert ran.status == 1 and "computes wrong numbers" in ran.json["results"][0]["verdict"]
    assert (tmp_path / "spec.mlir").read_text() == before
