"""The stored form of a run: `run.json` and `trials.csv` in the run's folder."""

import json
from pathlib import Path
from typing import Any

from tuner.errors import InputError
from tuner.files.reading import MIB, read_text
from tuner.files.writing import write_atomically
from tuner.report.run_format import FormatError, decode, encode, plain
from tuner.report.trial_table import trials_csv
from tuner.values.result import DispatchResult, SearchResult

RUN_FILE = "run.json"
STUDIES = "studies"
FAILURES = "failures"
SIZE_LIMIT = 128 * MIB


def write_run(result: SearchResult) -> None:
    """`run.json` is written last, so a folder that has one is a whole run."""
    write_atomically(result.csv, trials_csv(result))
    write_atomically(result.folder / RUN_FILE, json.dumps(encode(result), separators=(",", ":")) + "\n")


def read_run(folder: Path) -> SearchResult:
    """Needs only `run.json`, so `trials.csv` may have been through a spreadsheet."""
    path = folder / RUN_FILE
    text = read_text(path, SIZE_LIMIT)
    try:
        return decode(json.loads(text), folder)
    except FormatError as error:
        raise InputError(f"cannot use {path}: {error}") from None
    except (ValueError, RecursionError):
        raise InputError(f"cannot use {path}: it is cut short or is not JSON") from None


def to_json(result: SearchResult) -> dict[str, Any]:
    """The object that `tuner search --json` prints."""
    whole = result.end_to_end
    return {
        "spec": str(result.spec),
        "csv": str(result.csv),
        "iree_flags": list(result.iree_flags),
        "results": [_dispatch_json(dispatch) for dispatch in result.results],
        "model": result.model and str(result.model),
        "parameters": list(map(str, result.parameters)),
        "folder": str(result.folder),
        "log": str(result.log),
        "target": result.target,
        "device": result.device,
        "iree_version": result.iree_version,
        "date": result.date,
        "failed": result.failed,
        "warnings": list(result.warnings),
        "skipped": plain(result.skipped),
        "end_to_end": whole and {**plain(whole), "speedup": plain(whole.speedup)},
        "lengths": list(result.lengths),
        "flag_trials": plain(result.flag_trials),
        "unsearched": plain(result.unsearched),
    }


def _dispatch_json(result: DispatchResult) -> Any:
    return plain(
        {
            "name": result.name,
            "source": result.source.value,
            "default_us": result.default_us,
            "best_us": result.best_us,
            "speedup": result.speedup,
            "config": result.config,
            "trials": len(result.trials),
            "written": result.written,
            "checked": result.checked_on is not None,
            "checked_on": result.checked_on and result.checked_on.value,
            "default_fault": result.default_fault,
            "failed": result.failed,
            "verdict": result.verdict,
            "layout": result.layout,
            "dtype": result.dtype,
            "calls": result.calls,
            "splits": result.splits,
            "lengths": result.lengths,
            "by_length": result.by_length,
            "awkward_lengths": result.awkward_lengths,
            "roofline": result.roofline,
            "gain_note": result.gain_note,
        }
    )
