import csv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORD = (ROOT / "tests/report/format_1/run.json").read_text()
SLOWER = RECORD.replace('"best_us": 20.0', '"best_us": 25.0')


@pytest.fixture
def report(cli):
    return lambda *arguments: cli("report", *arguments)


def put(folder, text=RECORD):
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(text)


def column(path, name):
    return [row[name] for row in csv.DictReader(path.read_text().splitlines())]


def test_it_writes_both_files_and_names_the_damaged_run(report, tmp_path):
    folder = tmp_path / "mes résultats"
    put(folder / "good")
    put(folder / "cut\x1b[2J", RECORD[:200])
    done = report(folder)
    assert done.status == 0
    assert "skipped cut?[2J" in done.err
    assert str(folder / "index.html") in done.out
    assert "cut short" in (folder / "index.html").read_text()
    assert column(folder / "summary.csv", "speedup") == ["1.5"]


def test_compare_with_earlier_runs_that_lie_inside_the_folder(report, tmp_path):
    put(tmp_path / "now", SLOWER)
    put(tmp_path / "old/run")
    done = report(tmp_path, "--compare", tmp_path / "old")
    assert "slower  +25.0%  matmul on gfx942: 20.0 to 25.0 us, measured" in done.out
    assert column(tmp_path / "summary.csv", "run") == ["now"]
    assert column(tmp_path / "compare.csv", "ratio") == ["1.25", "1.0"]
    assert column(tmp_path / "compare.csv", "scope") == ["dispatch", "end to end"]


def test_json_and_another_place_to_write(report, tmp_path):
    put(tmp_path / "new")
    put(tmp_path / "old")
    done = report(tmp_path / "new", "--compare", tmp_path / "old", "--out", tmp_path / "site", "--json")
    printed = done.json
    assert (printed["page"], printed["changes"][0]["change"]) == (str(tmp_path / "site/index.html"), "same")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["run.json"]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--compare", "absent", "is not a folder"),
        ("--compare", "run", "being reported"),
        ("--out", ".", "is a folder"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(report, tmp_path, option, value, cause):
    put(tmp_path / "run")
    (tmp_path / "summary.csv").mkdir()
    done = report(tmp_path / "run", option, tmp_path / value)
    assert (done.status, len(done.err.splitlines())) == (2, 1)
    assert cause in done.err
    assert not list(tmp_path.rglob("index.html"))


@pytest.mark.parametrize(
    ("options", "status", "regressions"),
    [([], 0, 1), (["--fail-on-regression"], 1, 1), (["--fail-on-regression", "--tolerance", "30"], 0, 0)],
)
def test_a_regression_fails_only_on_request(report, tmp_path, options, status, regressions):
    put(tmp_path / "new", SLOWER)
    put(tmp_path / "old")
    done = report("new", "--compare", "old", "--json", *options)
    assert (done.status, done.json["regressions"]) == (status, regressions)
    assert ("1 regression since the runs in old" in done.err) == bool(status)
    assert (tmp_path / "new/index.html").is_file()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--fail-on-regression"], "needs --compare"),
        (["--compare", "old", "--tolerance", "-1"], "a percentage of 0 or more"),
        (["--compare", "old", "--tolerance", "nan"], "a percentage of 0 or more"),
    ],
)
def test_a_gate_that_could_not_work_is_refused(report, options, cause):
    done = report("new", *options)
    assert (done.status, cause in done.err) == (2, True)


def test_a_plain_report_removes_only_its_own_outdated_comparison(report, tmp_path):
    put(tmp_path / "new")
    put(tmp_path / "old")
    changes = tmp_path / "new/compare.csv"
    assert (report("new", "--compare", "old").status, changes.is_file()) == (0, True)
    assert (report("new").status, changes.is_file()) == (0, False)
    changes.write_text("mine")
    assert (report("new").status, changes.read_text()) == (0, "mine")


@pytest.mark.parametrize("name", ["index.html", "summary.csv", "compare.csv"])
def test_someone_else_s_file_is_never_overwritten(report, tmp_path, name):
    put(tmp_path / "new")
    put(tmp_path / "old")
    (tmp_path / "new" / name).write_text("<title>Mine</title>")
    done = report("new", "--compare", "old")
    assert (done.status, len(done.err.splitlines())) == (2, 1)
    assert f"{name} was not written by `tuner report`" in done.err
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == sorted([name, "run.json"])
    assert (tmp_path / "new" / name).read_text() == "<title>Mine</title>"


def test_a_missing_spec_is_named(report, tmp_path):
    put(tmp_path / "run")
    done = report("run", "--json")
    assert f"{tmp_path}/run/spec.mlir is missing" in done.err
    assert [item["run"] for item in done.json["missing"]] == ["run"]
