import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.tuning.replay.table_problem import problem_from
from tuner.tuning.replay.tables import SIZE_LIMIT, read_table, write_table
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial

TABLE = """\
shape,dtype,pipeline,tile_m,tile_n,tile_k,subgroups_m,subgroups_n,intrinsic,status,time_us
256x512x128,f8E4M3FNUZ,TileAndFuse,64,32,32,2,1,MFMA_F32_16x16x32_F8E4M3FNUZ,ok,12.5
256x512x128,f8E4M3FNUZ,VectorDistribute,128,64,64,2,2,MFMA_F32_32x32x16_F8E4M3FNUZ,failed,
256x512x128,f8E4M3FNUZ,VectorDistribute,32,32,64,1,1,MFMA_F32_32x32x16_F8E4M3FNUZ,ok,1204.25
"""
EUROPEAN = TABLE.replace(",", ";").replace(".", ",")


def read(tmp_path, content):
    path = tmp_path / "tableau réglé.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path)


def each_line(change, text=TABLE):
    return "".join(change(index, line) + "\n" for index, line in enumerate(text.splitlines()))


def test_a_table_gives_its_problem_configs_and_times(tmp_path):
    table = read(tmp_path, TABLE)
    assert [operand.shape for operand in table.problem.inputs] == [(256, 128), (512, 128)]
    assert (table.problem.dtype, table.target.name, table.source) == ("f8E4M3FNUZ", "mi300x", "measured")
    assert table.times_us == (12.5, None, 1204.25)
    assert str(table.configs[0]) == (
        "pipeline=TileAndFuse intrinsic=MFMA_F32_16x16x32_F8E4M3FNUZ"
        " tile_m=64 tile_n=32 tile_k=32 subgroups_m=2 subgroups_n=1"
    )


SAVED = {
    "bom and crlf": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16 with tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "blank lines and spaces": "\n" + TABLE.replace("\n", "  \n\n,,,\n").replace(",", " , "),
    "decimal commas": EUROPEAN,
    "separator hint and title": "sep=;\nZeiten, gemessen;;\n\n" + EUROPEAN,
    "thousands points": EUROPEAN.replace("1204", "1.204"),
    "thousands spaces": EUROPEAN.replace("1204", "1\u202f204"),
    "thousands commas": TABLE.replace("1204.25", '"1,204.25"'),
    "quoted decimal commas": TABLE.replace("12.5", '"12,5"').replace("1204.25", '"1204,25"'),
    "exponents and whole floats": TABLE.replace("12.5", "1.25E+01").replace(",64,", ",64.0,"),
    "upper case": TABLE.upper(),
    "lower case": TABLE.lower(),
    "older pipeline names": TABLE.replace("TileAndFuse", "LLVMGPUTileAndFuse"),
    "header in words": TABLE.replace("time_us", "Time (µs)").replace("tile_m", "Tile M"),
    "columns reversed": each_line(lambda _, line: ",".join(reversed(line.split(",")))),
    "a rank column": each_line(lambda index, line: f"{index or 'rank'},{line},,"),
    "merged cells": each_line(lambda index, line: line if index < 2 else ",," + line.split(",", 2)[2]),
    "header repeated": TABLE + TABLE.splitlines()[0],
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == read(tmp_path, TABLE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named shape, dtype"),
        (TABLE.replace("time_us", "time_ms"), "no column named time_us$"),
        (TABLE.replace("tile_n", "tile_m"), ":1: the column 'tile_m' appears twice"),
        (TABLE.splitlines()[0], "no rows"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (TABLE.replace("12.5", "12,5"), ":2: 12 cells under 11 columns"),
        (EUROPEAN.replace("12,5", "12,500").replace("1204,25", "1,204"), ":2: .* could be 12500 or 12.5"),
        (EUROPEAN.replace("12,5", "12.5"), "mixes decimal points and commas"),
        *(
            (TABLE.replace("12.5", bad), ":2: time_us .* needs a time")
            for bad in ("", "nan", "inf", "-1", "0")
        ),
        (TABLE.replace("failed", "maybe"), ":3: status is 'maybe'"),
        (TABLE.replace(",ok,", ",failed,"), "no row with the status ok"),
        (TABLE.replace(",128,", ",12.8,"), ":3: tile_m is '12.8'"),
        (TABLE.replace("TileAndFuse", "Fused"), ":2: unknown pipeline 'Fused'"),
        (TABLE.replace("MFMA_F32_16", "16"), ":2: .* is not the name of an intrinsic"),
        (TABLE.replace("256x", "64x", 1), ":3: shape is .* a table holds one op"),
        (TABLE.replace("256x", ""), "take MxNxK"),
        (TABLE.replace("256x", "0x"), "not a size"),
        (TABLE.replace(",f8E4M3FNUZ", ",f4"), "unknown dtype 'f4'"),
        (each_line(lambda index, line: line + (",./card.yaml" if index else ",target")), "with --target"),
    ],
    ids=lambda value: value if len(value) < 50 and isinstance(value, str) else "table",
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_table_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(InputError, match="16 MiB"):
        read_table(tmp_path / "big.csv")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, len(TABLE)), st.integers(0, 12), st.text('019.,;"e-x\n µ', max_size=6))
def test_an_edited_table_is_read_or_refused(tmp_path_factory, start, length, text):
    try:
        table = read(tmp_path_factory.getbasetemp(), TABLE[:start] + text + TABLE[start + length :])
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert table.best_us > 0
        assert len(table.configs) == len(table.times_us)


def test_the_intrinsics_name_the_target(tmp_path):
    header = "shape,dtype,pipeline,intrinsic,status,time_us\n"
    table = read(tmp_path, header + "64x64x64,f16,TileAndFuse,NV_MMA_SYNC_F32_16x8x16_F16,ok,3")
    assert table.target.name == "h100"


@pytest.mark.parametrize(
    "cells",
    [
        {"shape": "3x64x32x16", "dtype": "i8", "transposed": "no"},
        {"shape": "2x5x128x64", "dtype": "f16", "op": "attention", "kv_len": "77", "mask": "f16"},
        {"shape": "1x1x128x64", "dtype": "bf16", "op": "attention", "value_dim": "32", "transposed": "yes"},
    ],
)
def test_an_exported_run_reads_back(tmp_path, cells):
    problem, target = problem_from(cells, ""), load_target("h200")
    configs = [Config(pipeline="Script", tile_m=32, unroll=unroll) for unroll in (1, 2, 4)]
    results = [(Status.OK, 5.25), (Status.DUPLICATE, 5.25), (Status.WRONG_RESULT, 1.0), (Status.OK, 2.0)]
    trials = [
        Trial(number, config, Measurement(status, Source.ESTIMATED, time_us))
        for number, (config, (status, time_us)) in enumerate(zip([*configs, None], results, strict=True))
    ]
    write_table(tmp_path / "table.csv", problem, target, trials)
    table = read_table(tmp_path / "table.csv")
    assert (table.problem, table.target, table.source) == (problem, target, Source.ESTIMATED)
    assert (table.configs, table.times_us) == (tuple(configs), (5.25, 5.25, None))
