import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORD = (ROOT / "tests/report/format_1/run.json").read_text()


def report(*arguments):
    command = [sys.executable, "-m", "tuner", "report", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def put(folder, text=RECORD):
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(text)


def column(path, name):
    return [row[name] for row in csv.DictReader(path.read_text().splitlines())]


def test_it_writes_both_files_and_names_the_damaged_run(tmp_path):
    folder = tmp_path / "mes résultats"
    put(folder / "good")
    put(folder / "cut\x1b[2J", RECORD[:200])
    done = report(folder)
    assert done.returncode == 0
    assert "skipped cut?[2J" in done.stderr
    assert str(folder / "index.html") in done.stdout
    assert "cut short" in (folder / "index.html").read_text()
    assert column(folder / "summary.csv", "speedup") == ["1.5"]


def test_compare_with_earlier_runs_that_lie_inside_the_folder(tmp_path):
    put(tmp_path / "now", RECORD.replace('"best_us": 20.0', '"best_us": 25.0'))
    put(tmp_path / "old/run")
    done = report(tmp_path, "--compare", tmp_path / "old")
    assert "slower  +25.0%  matmul on gfx942: 20.0 to 25.0 us, measured" in done.stdout
    assert column(tmp_path / "summary.csv", "run") == ["now"]
    assert column(tmp_path / "compare.csv", "ratio") == ["1.25"]


def test_json_and_another_place_to_write(tmp_path):
    put(tmp_path / "new")
    put(tmp_path / "old")
    done = report(tmp_path / "new", "--compare", tmp_path / "old", "--out", tmp_path / "site", "--json")
    printed = json.loads(done.stdout)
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
def test_bad_input_is_one_line_and_writes_nothing(tmp_path, option, value, cause):
    put(tmp_path / "run")
    (tmp_path / "summary.csv").mkdir()
    done = report(tmp_path / "run", option, tmp_path / value)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr
    assert not list(tmp_path.rglob("index.html"))
