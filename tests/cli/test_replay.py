import json
from pathlib import Path

import pytest

from tuner.cli.main import main

TABLE = """\
shape,dtype,pipeline,tile_m,tile_n,tile_k,subgroups_m,subgroups_n,intrinsic,status,time_us
4096x4096x1024,f16,TileAndFuse,16,16,16,1,1,MFMA_F32_16x16x16_F16,ok,20

4096x4096x1024,f16,TileAndFuse,64,64,64,2,2,MFMA_F32_16x16x16_F16,failed,
4096x4096x1024,f16,VectorDistribute,128,64,64,2,2,MFMA_F32_16x16x16_F16,ok,30
"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("TUNER_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


def test_json_lists_the_rows_in_the_order_tried(table, capsys):
    assert main(["replay", str(table), "--json", "--trials", "2"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["rows"], printed["best_us"], printed["table_best_us"]) == ([2, 1], 30, 20)


def test_the_text_compares_with_the_tables_best(table, capsys):
    assert main(["replay", str(table), "--trials", "1"]) == 0
    assert "30.0 µs, 1.500 times its best of 20.0 µs (measured)" in capsys.readouterr().out


def test_a_long_time_has_no_exponent(table, capsys):
    table.write_text(TABLE.replace("ok,30", "ok,45430.2"))
    assert main(["replay", str(table), "--trials", "1"]) == 0
    assert "Table    45,430 µs, 2,271.510 times" in capsys.readouterr().out


def test_an_estimate_chooses_one_row(table, capsys):
    assert main(["replay", str(table), "--estimate", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["rows"], printed["best_us"], printed["table_best_us"]) == ([2], 30, 20)
    assert printed["estimated_us"] not in (20, 30, None)


@pytest.mark.parametrize(
    ("shape", "dtype", "transposed", "pipeline", "intrinsic"),
    [
        ("2048x1280x1280", "i8", "yes", "VectorDistribute", "MFMA_I32_16x16x32_I8"),
        pytest.param(
            "8x1024x1024x512",
            "bf16",
            "no",
            "TileAndFuse",
            "MFMA_F32_16x16x16_BF16",
            marks=pytest.mark.exhaustive,
        ),
        pytest.param(
            "2000x2000x1000",
            "f32",
            "yes",
            "TileAndFuse",
            "MFMA_F32_16x16x4_F32",
            marks=pytest.mark.exhaustive,
        ),
        ("2048x2048x2048", "f8", "yes", "TileAndFuse", "MFMA_F32_16x16x32_F8E4M3FN"),
    ],
)
def test_other_types_and_layouts_are_estimated(table, capsys, shape, dtype, transposed, pipeline, intrinsic):
    rows = [("16,16,64,1,1", "a", 5), ("128,64,64,2,2", "a", 7), ("128,64,64,2,2", "b", 7)]
    table.write_text(
        "shape,dtype,transposed,pipeline,intrinsic,tile_m,tile_n,tile_k,subgroups_m,subgroups_n,card,status,time_us\n"
        + "".join(
            f"{shape},{dtype},{transposed},{pipeline},{intrinsic},{tiles},{card},ok,{time_us}\n"
            for tiles, card, time_us in rows
        )
    )
    assert main(["replay", str(table), "--estimate", "--jobs", "1"]) == 0
    printed = capsys.readouterr().out
    assert "0 failed" in printed
    assert "7.00 µs, 1.400 times its best" in printed


def test_a_replay_that_finds_nothing_fails(table, capsys):
    table.write_text(TABLE.replace("ok,30", "failed,"))
    assert main(["replay", str(table), "--json", "--trials", "2", "--sampler", "exhaustive"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["best_us"] is None
    assert "every row that was tried failed (2 rows)" in printed.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--trials", "0"], "--trials must be at least 1"),
        (["--jobs", "0"], "--jobs must be from 1"),
        (["--sampler", "grid"], "unknown sampler"),
        (["--target", "mi9"], "unknown target"),
        (["--", "--iree-opt-level=O3"], "compiles nothing"),
    ],
)
def test_bad_options_get_one_line(table, capsys, arguments, message):
    assert main(["replay", str(table), *arguments]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), message in printed.err) == ("", 1, True)


@pytest.mark.oldest
def test_the_estimate_compiles_with_the_flags_that_it_is_given(cli):
    table = Path(__file__).parents[2] / "results/curated/tables/h200_matmul_2048x10240x1280.csv"
    command = ["replay", table, "--trials", 1, "--json", "--verbose"]
    ran = cli(*command, "--estimate", "--", "--iree-opt-level=O3")
    assert ran.status == 0 and ran.json["estimated_us"] > 0
    assert "--iree-opt-level=O3" in ran.err
    refused = cli(*command, "--", "--iree-opt-level=O3")
    assert refused.status == 2 and "need --estimate" in refused.err
