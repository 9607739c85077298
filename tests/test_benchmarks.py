import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tuner.files.targets import load_target
from tuner.workloads.catalog import workloads_for

ROOT = Path(__file__).parents[1]


@pytest.mark.oldest
def test_the_cost_model_can_be_fitted():
    table = ROOT / "results/curated/tables/h200_attention_2x10x4096x64.csv"
    command = [sys.executable, ROOT / "benchmarks/model_fit.py", table]
    assert f"| {table.stem} | 0." in subprocess.check_output(command, text=True)


@pytest.fixture
def versus(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")


@pytest.mark.exhaustive
def test_the_comparison_with_libraries_runs_a_winner_on_its_own_inputs(tmp_path):
    script = f"""
import numpy as np
from pathlib import Path
from tuner.tuning.settings import Settings
from tuner.workloads.request import Request
from versus.cases import Case
from versus.tuned import Program, tune

case = Case("", Request("attention", "1x4x16x16", kv_heads=2, mask="window:3"))
builds = tune(case, Settings(devices=("cpu",), schedule="config", trials=1, out=Path({str(tmp_path)!r})))
q, k, v = (np.random.default_rng(n).normal(size=(1, 2, group, 16, 16)) for n, group in enumerate((2, 1, 1)))
weights = np.exp(q @ k.swapaxes(-1, -2) / 4) * case.mask.array(16, 16)
output = Program(builds, builds.tuned, [q, k, v]).output()
np.testing.assert_allclose(output.reshape(q.shape), weights / weights.sum(-1, keepdims=True) @ v, atol=0.02)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "benchmarks", check=True)


def test_a_layer_is_searched_as_a_model_and_runs_on_its_own_inputs(tmp_path):
    script = f"""
import math
import numpy as np
from pathlib import Path
from tuner.tuning.settings import Settings
from tuner.workloads.request import Request
from versus.cases import GELU, Case
from versus.tuned import Program, tune

case = Case("", Request("matmul", "8x16x32", transpose_b=True), layer=GELU)
builds = tune(case, Settings(devices=("cpu",), schedule="config", trials=1, out=Path({str(tmp_path)!r})))
x, weight, bias = (np.random.default_rng(0).normal(size=size) / 2 for size in ((8, 32), (16, 32), 16))
sums = x @ weight.T + bias
expected = sums * (1 + np.vectorize(math.erf)(sums / 2**0.5)) / 2
for module in (builds.tuned, builds.default):
    np.testing.assert_allclose(Program(builds, module, [x, weight, bias]).output(), expected, atol=0.02)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "benchmarks", check=True)


def test_every_case_is_a_workload_with_a_label_of_its_own(versus):
    from versus.cases import CASES, TUNE_FLAGS, UNSEEN, selected

    cases = CASES + TUNE_FLAGS + UNSEEN
    assert len({case.label for case in cases}) == len(cases)
    for case in cases:
        (listed,) = workloads_for(case.request, None, load_target("h100")).listed
        stored = case.request.dtype
        assert case.request.op == "attention" or listed.workload.name.endswith(f"_{stored}_to_{stored}")
    assert {case.request.op for case in selected(["conv", "matmul"], None)} == {"conv", "matmul"}
    assert selected("conv", ["SDXL"]) == [case for case in CASES if case.name == "SDXL convolution"]


def test_each_family_has_its_mean_and_its_worst_row(versus):
    from versus.table import Row, footer, line

    refused = {"FlashAttention-2": ("refused", "")}
    rows = [
        Row("a", "One", times={"Tuned": 10, "cuDNN": 20, "FlashAttention-2": 10, "Triton": 40}),
        Row("b", "One", times={"Tuned": 40, "cuDNN": 10, "Triton": 40}, faults=refused),
        Row("c", "One", times={"Tuned": 160, "cuDNN": 10}),
        Row("d", "One", times={"cuDNN": 10, "Triton": 1}, faults={"Tuned": ("wrong", "")}),
        Row("e", "Other", times={"Tuned": 15, "cuBLAS": 20, "cuBLAS/fused": 10}),
    ]
    assert line(rows[1]).endswith("| 40.0 | 10.0 | refused |  | 40.0 | 4.00 | 4.00 |")
    assert line(rows[4]).endswith("| 15.0 |  |  | 10.0 |  | 1.50 |  |")
    _, one, other = footer(rows).splitlines()
    assert "in 3 of 4 rows: a geometric mean of 4.00, and at worst 16.00 (c)." in one
    assert one.endswith("In the 2 with Triton: tuned 2.00, Triton 4.00.")
    assert other.startswith("- Other") and other.endswith("mean of 1.50, and at worst 1.50 (e).")


def troubled(case, row, announce):
    if case == "no operands":
        raise MemoryError("out of memory")
    troubles = {"cuDNN": lambda: os._exit(1), "Triton": threading.Event().wait, "cuBLAS": lambda: 1 / 0}
    for name in case.split():
        if name not in row.faults:
            announce(name)
            troubles.get(name, int)()
            row.times[name] = 1.0


def test_a_contender_that_dies_or_hangs_costs_the_others_nothing(versus, tmp_path, capfd):
    from versus.table import Row
    from versus.worker import Worker

    with contextlib.closing(Worker(troubled, 60, tmp_path / "log")) as worker:
        lost, row = (worker.filled(case, Row("")) for case in ("no operands", "cuDNN cuBLAS Tuned"))
        worker._seconds = 1
        _, turn, reason = worker._attempt("Triton", Row(""))
    assert "out of memory" in lost.faults["Tuned"][1]
    assert row.times == {"Tuned": 1.0}
    assert "died" in row.faults["cuDNN"][1] and "division" in row.faults["cuBLAS"][1]
    assert (turn, reason) == ("Triton", "it gave no answer for 1 s")
    assert "ZeroDivisionError" in (tmp_path / "log").read_text() and capfd.readouterr() == ("", "")


@pytest.mark.exhaustive
def test_a_network_is_deployed_as_its_search_says_and_gives_pytorchs_outputs(tmp_path):
    pytest.importorskip("torch", reason="it needs the torch extra")
    script = f"""
import tuner
from versus.deployed import Deployed, arrays, error_of
from versus.networks import Network, llama

module, inputs = Network("", lambda layers: llama(layers, (64, 4, 2, 96), 2, 1, 7)).in_f16()
run = tuner.search(module, inputs, target="cpu", trials=1, only=["attention"], out={str(tmp_path)!r})
outputs = Deployed(run, "local-task://", inputs).outputs()
right = arrays(module.float()(*(own.float() for own in inputs)))
assert error_of(outputs, right) < 0.01 < error_of([own[::-1] for own in outputs], right)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "benchmarks", check=True)
