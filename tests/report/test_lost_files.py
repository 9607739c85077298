import pytest

from tuner.report.folders import read_results
from tuner.values.split import splits_beside


def only_run(folder):
    (run,) = read_results(folder).runs
    return run


def test_a_spec_that_still_has_its_entry_has_lost_nothing(store, dispatch):
    run = only_run(store("a", dispatch()).folder)
    assert (run.missing, run.lost, run.rows[0].in_spec) == ((), {}, True)


@pytest.mark.parametrize(
    ("damage", "lost", "missing"),
    [
        (lambda spec: spec.unlink(), "spec missing", 1),
        (lambda spec: spec.write_text("transform.named_sequence @match_ab"), "entry removed", 0),
    ],
)
def test_an_entry_that_has_left_the_spec_is_not_shown_as_written(store, dispatch, damage, lost, missing):
    record = store("a", dispatch())
    damage(record.spec)
    run = only_run(record.folder)
    assert (run.rows[0].lost, run.rows[0].in_spec, len(run.missing)) == (lost, False, missing)


def test_a_split_needs_the_file_of_splits_too(store, dispatch, tmp_path):
    splits = splits_beside(tmp_path / "a/spec.mlir")
    flags = (f"--iree-preprocessing-transform-spec-filename={splits}",)
    run = only_run(store("a", dispatch("split", splits=8), dispatch("whole"), iree_flags=flags).folder)
    assert run.lost == {"split": "splits missing"}
    assert [reason.startswith(f"{splits} is missing") for reason in run.missing] == [True]
