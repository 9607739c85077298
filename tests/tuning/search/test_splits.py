"""`--tune-flags`, from the command to the files."""

from pathlib import Path

import pytest

from tuner.report.records import read_run
from tuner.tuning.search import splits
from tuner.tuning.trials import baseline
from tuner.workers.local import LocalWorkers

pytestmark = pytest.mark.usefixtures("shared_work")

MODEL = Path(__file__).parents[2] / "models" / "skinny_torch.mlir"
COMMON = ("--schedule", "config", "--spec", "spec.mlir", "--json")
ESTIMATED = ("search", "model", MODEL, "--target", "h100", "--device", "none", "--only", "16384", *COMMON)
DEEP = ("search", "matmul", "--shape", "8x16x512", "--dtype", "f32", "--target", "cpu", *COMMON)
OWN_SPLIT = "--iree-dispatch-creation-enable-split-reduction"
SPEC, SPLITS = Path("spec.mlir"), Path("spec.splits.mlir")


def test_an_estimated_split_is_written_used_and_kept(cli):
    plain = cli(*ESTIMATED, "--trials", 3).json
    assert sum("--tune-flags" in warning for warning in plain["warnings"]) == 1 and not SPLITS.exists()

    refused = cli(*ESTIMATED, "--trials", 3, "--tune-flags")
    assert "--accept-estimate" in refused.json["results"][0]["verdict"] and not SPLITS.exists()
    ran = cli(*ESTIMATED, "--trials", 3, "--tune-flags", "--accept-estimate")
    (before,), (result,), flag = plain["results"], ran.json["results"], ran.json["iree_flags"][-1]
    assert result["written"] and result["splits"] > 1 and result["best_us"] < 0.7 * before["best_us"]
    assert result["default_us"] == before["default_us"] and flag in ran.err and flag.endswith(SPLITS.name)
    assert ran.rows == refused.rows and sorted(row["splits"] for row in ran.rows) == [
        "1",
        "1",
        "1",
        "16",
        "32",
        "64",
    ]
    assert read_run(Path(ran.json["folder"])).iree_flags[-1] == flag

    check = ("check", SPEC, MODEL, "--target", "h100", "--json")
    passed = cli(*check, "--", flag).json
    assert passed["passed"] and any(entry["superseded"] for entry in passed["entries"])
    failed = cli(*check).json
    assert not failed["passed"] and any(
        "--iree-preprocessing-transform" in e["reason"] for e in failed["entries"]
    )

    texts = SPEC.read_text(), SPLITS.read_text()
    later = cli(*ESTIMATED, "--trials", 3, "--accept-estimate").json
    assert flag in later["iree_flags"] and any("splits it" in each["reason"] for each in later["skipped"])
    assert (SPEC.read_text(), SPLITS.read_text()) == texts

    SPLITS.write_text(texts[1].replace("TUNING_SPEC_END", ""))
    generate = ("generate", "matmul", "--shape", "64x64x64", "--target", "h100", "-o", SPEC)
    for command in (ESTIMATED, generate, ("upgrade", SPEC, "-o", "new.mlir")):
        damaged = cli(*command)
        assert damaged.status == 2 and "holds splits, but the marker line TUNING_SPEC_END" in damaged.err
    assert SPEC.read_text() == texts[0] and not Path("new.mlir").exists()


def test_a_measured_split_stays_until_it_loses(cli, monkeypatch):
    in_turns = LocalWorkers.in_turns

    def favour(splitting):
        def biased(self, device, entrants):
            """The steps are the partial results, the final reduction and the unsplit op."""
            part, final, whole = in_turns(self, device, entrants)
            return [(1.0,) * len(part), (2.0,) * len(final), (9.0 if splitting else 2.5,) * len(whole)]

        monkeypatch.setattr(LocalWorkers, "in_turns", biased)
        ran = cli(*DEEP, "--trials", 1, "--tune-flags")
        assert ran.status == 0
        return ran.json["results"][0], any("preprocessing" in flag for flag in ran.json["iree_flags"])

    result, has_flag = favour(splitting=True)
    assert (result["splits"], result["best_us"], result["checked_on"], has_flag) == (2, 3.0, "device", True)
    SPLITS.write_text(SPLITS.read_text().replace("  // End of", "  // A note of mine.\n  // End of"))
    monkeypatch.setattr(baseline, "streaming_us", lambda *_: 1e6)
    estimated = cli(*DEEP, "--trials", 1, "--tune-flags", "--device", "none", "--accept-estimate")
    assert "never replaces" in estimated.json["results"][0]["verdict"] and "splits=2" in SPLITS.read_text()

    result, has_flag = favour(splitting=False)
    assert (result["splits"], result["written"], has_flag) == (1, True, False)
    assert "splits=2" not in SPEC.read_text() + SPLITS.read_text() and "A note of mine" in SPLITS.read_text()


def test_only_a_winners_rewrite_is_checked_and_a_wrong_one_gives_way(cli, monkeypatch):
    checked = []

    def first_is_wrong(_compiler, _op, ways, _seed):
        checked.append(ways)
        return "all elements are wrong" * (len(checked) == 1)

    monkeypatch.setattr(splits, "rewrite_fault", first_is_wrong)
    search = (*ESTIMATED, "--trials", 3, "--tune-flags", "--accept-estimate")
    with monkeypatch.context() as unbeatable:
        unbeatable.setattr(splits, "margin_of", lambda **_: 1.0)
        assert cli(*search).json["results"][0]["splits"] == 1 and not checked
    (result,) = cli(*search).json["results"]
    wrong, right = checked
    assert result["splits"] == right != wrong and f"splits={right}" in SPLITS.read_text()


def test_the_users_own_split_is_left_alone_and_counted_whole(cli):
    shape = ("--shape", "128x128x65536", "--target", "h100", "--device", "none")
    ran = cli("search", "matmul", *shape, *COMMON, "--trials", 1, "--tune-flags", "--", OWN_SPLIT)
    assert any(OWN_SPLIT in warning for warning in ran.json["warnings"]) and not SPLITS.exists()
    (result,) = read_run(Path(ran.json["folder"])).results
    assert "k=65536" not in result.layout and result.flops == 2 * 128 * 128 * 65536
    # Reading the operands alone takes this long.
    assert result.best_us > 2 * 128 * 65536 * 2 / 3.35e6


@pytest.mark.parametrize("text", ["module {}\n", "\x00"])
def test_another_file_in_the_place_of_the_splits_is_refused(cli, text):
    SPLITS.write_text(text)
    ran = cli(*DEEP, "--tune-flags")
    assert ran.status == 2 and SPLITS.name in ran.err and SPLITS.read_text() == text and not SPEC.exists()
