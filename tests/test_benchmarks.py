import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.oldest
def test_the_cost_model_can_be_fitted():
    table = ROOT / "results/curated/tables/h200_attention_2x10x4096x64.csv"
    command = [sys.executable, ROOT / "benchmarks/model_fit.py", table]
    assert f"| {table.stem} | 0." in subprocess.check_output(command, text=True)
