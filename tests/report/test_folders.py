import os

import pytest

from tuner.errors import InputError
from tuner.report.folders import read_results


def names(results):
    return [run.name for run in results.runs]


def test_runs_are_found_at_any_depth_and_newest_first(store, dispatch, tmp_path):
    store("a", dispatch(), date="2026-01-01T00:00:00Z")
    store("studies/été/b", dispatch(), date="2026-02-01T00:00:00Z")
    store(".cache/c", dispatch())
    (tmp_path / "notes").mkdir()
    results = read_results(tmp_path)
    assert (names(results), results.skipped) == (["studies/été/b", "a"], ())


def test_the_folder_may_itself_be_a_run(store, dispatch):
    assert names(read_results(store("only", dispatch()).folder)) == ["only"]


def test_linked_runs_count_once_and_a_loop_ends(store, dispatch, tmp_path):
    store("root/a", dispatch())
    (tmp_path / "root/b").symlink_to(store("elsewhere", dispatch()).folder)
    (tmp_path / "root/latest").symlink_to("a")
    (tmp_path / "root/a/up").symlink_to("..")
    assert names(read_results(tmp_path / "root")) == ["a", "b"]


def test_damaged_and_half_written_runs_are_named_and_skipped(store, dispatch, tmp_path):
    store("good", dispatch())
    os.truncate(store("cut", dispatch()).folder / "run.json", 100)
    (store("table only", dispatch()).folder / "run.json").unlink()
    (tmp_path / "killed/studies").mkdir(parents=True)
    (tmp_path / "pipe").mkdir()
    os.mkfifo(tmp_path / "pipe/run.json")
    results = read_results(tmp_path)
    reasons = {run.name: run.reason for run in results.skipped}
    assert (names(results), list(reasons)) == (["good"], ["cut", "killed", "pipe", "table only"])
    assert reasons["cut"] == "cannot use run.json: it is cut short or is not JSON"
    assert "killed or is still running" in reasons["killed"]


def test_a_table_that_lost_rows_is_a_warning(store, dispatch, tmp_path):
    store("a", dispatch())
    os.truncate(store("b", dispatch()).csv, 400)
    whole, cut = (run.record for run in read_results(tmp_path).runs)
    assert (whole.warnings, len(cut.results[0].trials)) == ((), 18)
    assert "trials.csv is missing or cut short" in cut.warnings[0]


def test_nothing_to_report_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        read_results(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no runs"):
        read_results(tmp_path)
    (tmp_path / "killed/studies").mkdir(parents=True)
    with pytest.raises(InputError, match=r"no usable run; killed: it has no run\.json"):
        read_results(tmp_path)
