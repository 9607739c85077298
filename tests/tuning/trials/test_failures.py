from tuner.errors import CompileError
from tuner.files.targets import load_target
from tuner.toolchain.builds import BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.tuning.trials import failures
from tuner.tuning.trials.evaluator import Evaluation
from tuner.tuning.trials.failures import Failures
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status, Trial

REFUSED = Measurement(Status.COMPILE_FAILED, Source.ESTIMATED, error="no")


def keep(store, number, source="x" * 10_000, details=""):
    job = BuildJob(Compiler(load_target("mi300x")), source, "spec", "kernel")
    store.keep(
        "study", Trial(number, Config(tile_m=1), REFUSED), Evaluation(REFUSED, job, details), ["tuner"]
    )


def test_the_oldest_failures_give_way_even_to_those_of_a_later_run(tmp_path, monkeypatch):
    monkeypatch.setattr(failures, "SIZE_LIMIT", 35_000)
    store = Failures(tmp_path)
    for number in range(5):
        keep(store, number)
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["trial-2", "trial-3", "trial-4"]
    keep(Failures(tmp_path), 5)
    assert (tmp_path / "study/trial-5").is_dir()
    assert sum(path.stat().st_size for path in tmp_path.glob("*/*/*")) <= 35_000


def test_a_huge_source_is_named_and_a_huge_error_keeps_both_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(failures, "FILE_LIMIT", 2 << 20)
    error = CompileError("no").detailed("cause" + "." * (8 << 20) + "end")
    keep(Failures(tmp_path), 0, "x" * (3 << 20), error.details)
    text = (tmp_path / "study/trial-0/error.txt").read_text()
    assert len(text) < 1.1 * (1 << 20) and "cause." in text and ".end" in text
    assert "source.mlir is not kept" in text and not (tmp_path / "study/trial-0/source.mlir").exists()


def test_a_folder_that_cannot_be_written_costs_only_the_files(tmp_path):
    (tmp_path / "study").write_text("in the way")
    keep(Failures(tmp_path), 0)
    assert (tmp_path / "study").read_text() == "in the way"
