"""A program written against commit b42f646, with every name that `tuner` exported there."""

import dataclasses
import inspect
from pathlib import Path

import pytest

import tuner
from tuner import DispatchResult, InputError, Progress, SearchResult, TunerError, __version__, search

FIELDS = {
    SearchResult: "folder spec csv iree_flags target device iree_version date results skipped warnings"
    " end_to_end",
    DispatchResult: "name source default_us best_us config trials written verdict entry layout dtype flops"
    " peak_tflops calls failed",
}
EVERY_OPTION = {
    **{"shape": (2, 4, 256, 64), "dtype": "f16", "batch": None, "kv_len": 77, "kv_heads": None},
    **{"mask": "none", "layout": "bhsd", "transpose_b": False, "broadcast_rhs": False, "equation": ""},
    **{"stride": 1, "target": "mi300x", "devices": ["none"], "schedule": "config", "trials": 2},
    **{"time_limit": None, "seed": 1, "jobs": 1, "sampler": "guided", "fresh": True, "candidates": []},
    **{"only": [], "cache": "warm", "cache_size": 64, "iree_flags": ["--iree-opt-level=O2"], "spec": None},
    **{"accept_estimate": False, "cluster": None},
}


class Watcher(Progress):
    def __init__(self):
        self.stages, self.begun, self.trials = [], [], []

    def stage(self, text):
        self.stages.append(text)

    def begin(self, name, done, total):
        self.begun.append((name, done, total))

    def advance(self, trial):
        self.trials.append(trial)


def test_a_search_gives_what_it_gave(tmp_path, capfd):
    watcher = Watcher()
    run = search(workload="attention", file=None, progress=watcher, out=tmp_path, **EVERY_OPTION)
    (result,) = run.results
    assert isinstance(run, SearchResult) and isinstance(result, DispatchResult)
    assert (run.target, run.device, run.failed, run.skipped, run.end_to_end) == (
        "mi300x",
        "",
        False,
        (),
        None,
    )
    assert (run.spec, run.csv) == (run.folder / "spec.mlir", run.folder / "trials.csv")
    assert result.written and result.entry in Path(run.spec).read_text()
    assert result.speedup == result.default_us / result.best_us
    assert result.config.text("pipeline") == result.config.to_dict()["pipeline"] == "VectorDistribute"
    assert result.config.number("tile_m") == result.config["tile_m"]

    assert watcher.stages and watcher.begun == [(result.name, 0, 2)]
    assert tuple(watcher.trials) == result.trials
    trial = result.trials[0]
    outcome = trial.measurement
    assert (trial.number, trial.label, outcome.status, outcome.source) == (0, "", "ok", "estimated")
    assert (outcome.error, outcome.device) == ("", "") and outcome.time_us > 0 < outcome.kernel.registers
    assert capfd.readouterr() == ("", "")


def test_a_caller_can_stop_a_search_from_its_progress(tmp_path):
    class Impatient(Progress):
        def advance(self, trial):
            raise LookupError("seen enough")

    with pytest.raises(LookupError, match="seen enough"):
        search("attention", progress=Impatient(), out=tmp_path, **EVERY_OPTION)


def test_bad_input_raises_what_it_raised():
    with pytest.raises(InputError) as raised:
        search("attention", shape="2x10")
    assert isinstance(raised.value, TunerError)
    assert (raised.value.exit_status, TunerError("failed").exit_status) == (2, 1)


@pytest.mark.parametrize("record", FIELDS)
def test_a_result_keeps_its_fields_in_their_order(record):
    fields, released = dataclasses.fields(record), FIELDS[record].split()
    assert [field.name for field in fields[: len(released)]] == released
    assert all(field.default is not dataclasses.MISSING for field in fields[len(released) :])


def test_the_package_keeps_its_names():
    released = {"DispatchResult", "InputError", "Progress", "SearchResult", "TunerError", "search"}
    assert released | {"__version__"} <= set(tuner.__all__)
    assert all(hasattr(tuner, name) for name in tuner.__all__)
    assert inspect.isfunction(tuner.search) and __version__.count(".") == 2
