import io
from pathlib import Path

import pandas as pd

from tuner.report import comparison
from tuner.report.folders import read_results
from tuner.report.summary import COLUMNS, summary_csv
from tuner.values.measurement import Source


def test_the_columns_are_stable_and_the_figures_right(store, dispatch, tmp_path):
    nothing = dispatch(
        "=bad", best_us=None, config=None, trials=(), written=False, verdict="None ran, sadly.", entry=""
    )
    store("a", dispatch(dtype="f16", layout="B transposed", calls=2), nothing)
    store("b", dispatch(source=Source.ESTIMATED, peak_tflops=None), device="")
    when, knobs = "3.14.0,2026-03-01T10:00:00Z", "pipeline=TileAndFuse tile_m=64 prefetch=0"
    assert summary_csv(read_results(tmp_path)).decode().splitlines() == [
        "workload,target,run,source,default_us,best_us,speedup,tflops,peak_share,device,iree_version,date,"
        "knobs,checked,written,trials,calls,dtype,layout,verdict,checked_on,kind,splits,lengths,"
        "in_spec,bandwidth_share,default_share,best_share",
        f"matmul,gfx942,a,measured,250.0,100.0,2.5,100.0,0.25,Test GPU,{when},"
        f"{knobs},checked,true,18,2,f16,B transposed,The winner was written.,device,config,1,,true,,,",
        f"'=bad,gfx942,a,measured,250.0,,,,,Test GPU,{when},"
        ',not checked,false,0,1,,,"None ran, sadly.",,,1,,false,,,',
        f"matmul,gfx942,b,estimated,250.0,100.0,2.5,100.0,,,{when},"
        f"{knobs},not checked,true,18,1,,,The winner was written.,,config,1,,true,,,",
    ]


def test_pandas_loads_it_with_no_options(store, dispatch, tmp_path):
    store("été", dispatch(verdict='Two\nlines, "quoted".'), dispatch(best_us=None, written=False))
    table = pd.read_csv(io.BytesIO(summary_csv(read_results(tmp_path))))
    assert table.loc[0, ["run", "speedup", "verdict"]].tolist() == ["été", 2.5, 'Two lines, "quoted".']
    assert [table[name].dtype.kind for name in ("best_us", "trials", "written")] == ["f", "i", "b"]


def test_a_model_s_rows_have_their_shares_of_its_time(model, tmp_path):
    model("net")
    table = pd.read_csv(io.BytesIO(summary_csv(read_results(tmp_path))))
    shares = table[["default_share", "best_share", "bandwidth_share", "in_spec"]]
    assert shares.to_numpy().tolist() == [[0.7, 0.4, 0.005, True], [0.125, 0.25, 0.2, False]]


def test_the_manual_names_every_column():
    manual = (Path(__file__).parents[2] / "docs/dashboard.md").read_text("utf-8")
    assert [name for name in (*COLUMNS, *comparison.COLUMNS) if f"`{name}`" not in manual] == []
