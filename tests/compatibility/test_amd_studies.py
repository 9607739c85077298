"""Studies from before a device's figures or name were corrected are resumed.

Commit 131161e wrote `format_1_amd/` on the HIP stand-in, so its times are made up. Never write it again.
"""

import shutil
from pathlib import Path

import pytest

from tests.compatibility.test_stored_files import rows, with_its_iree
from tests.marks import by_default

STORED = Path(__file__).parent / "format_1_amd"
SEARCH = "search matmul --shape 32x32x32 --schedule config --device hip://0 --trials 2 --out runs --json"
CARDS = {
    "matmul_32x32x32_f16-mi325x-3e0da4fd": {"name": "AMD Instinct MI325X"},
    "matmul_32x32x32_f16-mi300x-c4941d0e": {"partitions": 8},
    "matmul_32x32x32_f16-gfx942-2e56636c": {"name": "", "units": 228},
}


@with_its_iree
@pytest.mark.parametrize("name", by_default(CARDS, "matmul_32x32x32_f16-mi325x-3e0da4fd"))
def test_the_same_command_resumes_its_study(cli, amd_host, tmp_path, name):
    shutil.copytree(STORED, tmp_path / "runs")
    (journal,) = (STORED / name / "studies").iterdir()
    amd_host(**CARDS[name])

    ran = cli(*SEARCH.split())

    assert (ran.status, ran.json["folder"]) == (0, f"runs/{name}")
    old, new = rows(Path(ran.json["csv"]))
    # The stand-in's UUIDs are random, so only a stored trial has a stored one.
    assert old["device"] in journal.read_text() and new["device"] not in journal.read_text()
    assert new["status"] == "ok" and new["digest"] != old["digest"]


@with_its_iree
@pytest.mark.exhaustive
def test_a_nameless_cards_study_is_carried_over(cli, amd_host, tmp_path):
    name = list(CARDS)[-1]
    shutil.copytree(STORED, tmp_path / "runs")
    amd_host(**CARDS[name])
    ran = cli(*SEARCH.replace("--schedule config ", "").split())
    assert ran.rows[0]["device"] in next((STORED / name / "studies").iterdir()).read_text()
