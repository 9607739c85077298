"""What an earlier release stored under a rule that has since been found to admit wrong kernels."""

import pytest

from tuner.schedules.configs.gemm_view import GemmView

TRANSPOSED = ["contraction", "--equation", "mk,nk->nm", "--shape", "128x128x64", "--target", "h100", "--json"]


@pytest.fixture
def earlier(cli, monkeypatch):
    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(GemmView, "has_transposed_result", False)
            return cli(*arguments)

    return run


def test_its_trials_are_kept_but_neither_win_nor_use_up_the_budget(cli, earlier):
    search = ["search", *TRANSPOSED, "--device", "none", "--trials", 2, "--schedule", "config"]
    earlier(*search)
    (result,) = cli(*search).json["results"]
    assert result["trials"] == 4 and "intrinsic" not in (result["config"] or {})


def test_upgrade_replaces_its_entry(cli, earlier, tmp_path):
    assert "intrinsic" in earlier("generate", *TRANSPOSED, "-o", "old.mlir").json["entries"][0]["config"]
    (entry,) = cli("upgrade", "old.mlir", "-o", "new.mlir", "--json").json["entries"]
    assert entry["status"] == "adjusted" and "N before M" in entry["reason"]
    assert "MMA_SYNC" not in (tmp_path / "new.mlir").read_text()
