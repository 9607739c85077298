import csv
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tuner.errors import InputError
from tuner.report.records import SIZE_LIMIT, read_run, to_json
from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import CheckedOn, Measurement, Source, Status, Trial
from tuner.values.result import EndToEnd, FlagTrial, Skipped

# Stored by the first release. It must stay readable as it is.
FORMAT_1 = Path(__file__).parent / "format_1"


def table(run):
    with run.csv.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def edited(folder, old, new):
    text = (FORMAT_1 / "run.json").read_text()
    assert old in text
    (folder / "run.json").write_text(text.replace(old, new, 1))
    return folder


def test_a_run_reads_back_as_it_was_written(store, dispatch):
    extras = {
        "skipped": (Skipped("a", "b", True),),
        "warnings": ("é\n",),
        "end_to_end": EndToEnd(2.0, 1.0, True),
        "flag_trials": (
            FlagTrial(("--iree-opt-level=O3",), 1.0, Source.MEASURED, chosen=True),
            FlagTrial((), None, Source.MEASURED, note="it does not compile"),
        ),
    }
    run = store("mes résultats", dispatch(), dispatch("other", Source.ESTIMATED, config=None), **extras)
    assert read_run(run.folder) == run


def test_format_1_reads():
    run = read_run(FORMAT_1)
    (result,) = run.results
    assert (result.speedup, result.calls, result.layout, run.end_to_end.speedup) == (
        1.5,
        3,
        "B transposed",
        1.25,
    )
    assert result.trials[0].measurement.kernel == KernelStats("ab", 256, 96, 0, 8192)
    assert result.trials[1] == Trial(
        1, None, Measurement(Status.TIMEOUT, Source.MEASURED, error="60 s"), "mine.mlir"
    )


def test_a_moved_run_points_at_its_new_place(store, dispatch, tmp_path):
    moved = store("here", dispatch()).folder.rename(tmp_path / "there")
    run = read_run(moved)
    assert (run.spec, run.csv) == (moved / "spec.mlir", moved / "trials.csv")
    assert run.iree_flags[-1] == f"--iree-codegen-tuning-spec-path={moved}/spec.mlir"
    assert str(tmp_path) not in (moved / "run.json").read_text()


def test_the_flags_work_from_any_folder(store, dispatch, tmp_path, monkeypatch):
    run = store("a", dispatch())
    monkeypatch.chdir(tmp_path)
    assert read_run(Path("a")).iree_flags[-1] == f"--iree-codegen-tuning-spec-path={run.spec}"


def test_a_model_s_limits_and_unsearched_dispatches_read_back(model):
    run = model("net")
    assert read_run(run.folder) == run
    printed = json.loads(json.dumps(to_json(run)))
    assert (printed["unsearched"][0]["calls"], printed["results"][0]["roofline"]["byte_count"]) == (2, 10**6)


def test_a_spec_outside_the_run_stays_where_it_is(store, dispatch, tmp_path):
    moved = store("a/here", dispatch(), spec=tmp_path / "mine.mlir").folder.rename(tmp_path / "there")
    assert read_run(moved).spec == tmp_path / "mine.mlir"


def test_unknown_and_missing_statistics_are_tolerated(tmp_path):
    run = read_run(edited(tmp_path, '"registers": 96', '"from_a_later_release": [1]'))
    assert run.results[0].trials[0].measurement.kernel == KernelStats("ab", 256, None, 0, 8192)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "format version 2, and this release reads up to 1"),
        ('"format_version": 1,', "", "no format_version"),
        ('"target": "gfx942",', "", "target is missing"),
        ('"best_us": 20.0', '"best_us": "fast"', "results: best_us: expected float, not 'fast'"),
        ('"best_us": 20.0', '"best_us": NaN', "best_us: nan is out of range"),
        ('"time_us": 20.5', '"time_us": -1', "time_us: -1 is out of range"),
        ('"time_us": 20.5', '"time_us": 1e-320', "time_us: 1e-320 is out of range"),
        ('"source": "measured"', '"source": "guessed"', "source: unknown value 'guessed'"),
        ('"tile_m": 64', '"tile_m": [64]', "config: expected int"),
        ('"warnings": [', '"warnings": ', "cut short or is not JSON"),
        pytest.param("{", "[" * 100_000, "cut short or is not JSON", id="nested"),
    ],
)
def test_damage_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"run.json: .*{cause}"):
        read_run(edited(tmp_path, old, new))


def test_an_oversized_record_is_refused(tmp_path):
    with (tmp_path / "run.json").open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(InputError, match="limit of 128 MiB"):
        read_run(tmp_path)


def test_numpy_scalars_and_infinite_times_are_stored_as_json(store, dispatch):
    run = store("run", dispatch(best_us=np.float32(2.5), default_us=float("inf"), flops=np.int64(7)))
    (result,) = read_run(run.folder).results
    assert (result.best_us, result.default_us, result.flops) == (2.5, None, 7)


def test_trials_csv_has_the_contract_columns_then_every_knob_and_statistic(store, dispatch):
    by_hand = Trial(
        0,
        None,
        Measurement(Status.WRONG_RESULT, Source.MEASURED, error="off by 3", checked_on=CheckedOn.DEVICE),
        "mine.mlir",
    )
    on_cpu = Trial(1, Config(pipeline="Cpu", vector_m=4), Measurement(Status.OK, Source.MEASURED, 1.25))
    rows = table(store("run", dispatch("a"), dispatch("b", trials=(by_hand, on_cpu))))
    assert list(rows[0]) == [
        *["workload", "target", "trial", "status", "source", "time_us", "error"],
        *["pipeline", "tile_m", "prefetch", "vector_m"],
        *(field.name for field in dataclasses.fields(KernelStats)),
        *["checked", "device", "label", "checked_on", "kind", "splits", "lengths_us"],
    ]
    assert len(rows) == 20
    assert (rows[1]["time_us"], rows[1]["tile_m"], rows[1]["registers"]) == ("200.0", "32", "64")
    assert {name: cell for name, cell in rows[18].items() if cell} == {
        "workload": "b",
        "target": "gfx942",
        "trial": "0",
        "status": "wrong_result",
        "source": "measured",
        "error": "off by 3",
        "checked": "checked",
        "checked_on": "device",
        "label": "mine.mlir",
        "splits": "1",
    }


def test_estimated_and_uncompiled_trials_say_not_checked(store, dispatch):
    rows = table(store("run", dispatch("a", Source.ESTIMATED), dispatch("b")))
    assert {(row["source"], row["status"], row["checked"]) for row in rows} == {
        ("estimated", "ok", "not checked"),
        ("estimated", "compile_failed", "not checked"),
        ("measured", "ok", "checked"),
        ("measured", "compile_failed", "not checked"),
    }


def test_the_json_of_a_search_keeps_the_contract(store, dispatch):
    run = store("run", dispatch(source=Source.ESTIMATED), end_to_end=EndToEnd(3.0, 2.0, True))
    printed = json.loads(json.dumps(to_json(run)))
    assert (printed["spec"], printed["csv"]) == (str(run.spec), str(run.csv))
    assert (printed["iree_flags"], printed["end_to_end"]["speedup"]) == (list(run.iree_flags), 1.5)
    expected = {
        "name": "matmul",
        "source": "estimated",
        "default_us": 250,
        "best_us": 100,
        "speedup": 2.5,
        "config": {"pipeline": "TileAndFuse", "tile_m": 64, "prefetch": 0},
        "trials": 18,
        "written": True,
        "checked": False,
        "checked_on": None,
        "default_fault": "",
    }
    assert {key: printed["results"][0][key] for key in expected} == expected


def test_a_search_and_the_command_line_start_without_the_plotting_library():
    code = "import sys, tuner.report.records, tuner.cli.report; sys.exit('plotly' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0
