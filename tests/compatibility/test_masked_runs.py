"""Commit b97d86b wrote `format_1_masked/`, when `--mask` was an argument. Never write it again."""

import shutil
from pathlib import Path

import pytest

from tests.compatibility.test_stored_files import search, with_its_iree
from tests.marks import further
from tests.specs.attentions import pytorch

STORED = Path(__file__).parent / "format_1_masked"
RUN = Path("runs/attention_1x2x128x64_causal_f16-mi300x-63cd5e11")
COMMAND = "search attention --shape 1x2x128x64 --mask causal --target mi300x --sampler exhaustive"


@pytest.fixture(autouse=True)
def stored(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def test_report_reads_the_run(cli):
    ran = cli("report", "runs", "--json")
    assert (ran.status, ran.json["runs"], ran.json["skipped"]) == (0, 1, [])


@with_its_iree
def test_the_same_command_times_todays_dispatch_beside_the_old_study(cli):
    (journal,) = RUN.glob("studies/*")
    ran = search(cli, COMMAND, 1, "--schedule", "config")
    assert (ran.status, ran.json["folder"], len(ran.rows)) == (0, str(RUN), 1)
    assert journal.read_bytes() == (STORED / journal).read_bytes()


@pytest.mark.parametrize("flags", [further([]), ["--iree-opt-level=O3"]])
def test_its_entry_applies_to_both_forms_of_the_mask(cli, flags):
    Path("model.mlir").write_text(pytorch(heads=2, key_heads=2, length=128))
    ran = cli("check", RUN / "spec.mlir", "model.mlir", "--target", "mi300x", "--json", "--", *flags)
    assert [entry["status"] for entry in ran.json["entries"]] == ["applied"]
