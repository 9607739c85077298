"""The rows of `summary.csv`."""

from collections.abc import Iterable

from tuner.report.csv_text import csv_text
from tuner.report.folders import Row
from tuner.schedules.registry import kind_of
from tuner.values.result import DispatchResult

# Scripts depend on these. New columns go at the end.
COLUMNS = (
    "workload",
    "target",
    "run",
    "source",
    "default_us",
    "best_us",
    "speedup",
    "tflops",
    "peak_share",
    "device",
    "iree_version",
    "date",
    "knobs",
    "checked",
    "written",
    "trials",
    "calls",
    "dtype",
    "layout",
    "verdict",
    "checked_on",
    "kind",
    "splits",
    "lengths",
)


def tflops(result: DispatchResult) -> float | None:
    return result.flops / result.best_us / 1e6 if result.flops and result.best_us else None


def peak_share(result: DispatchResult) -> float | None:
    rate = tflops(result)
    return rate / result.peak_tflops if rate and result.peak_tflops else None


def summary_csv(rows: Iterable[Row]) -> bytes:
    return csv_text(COLUMNS, map(_cells, rows))


def _cells(row: Row) -> dict[str, object]:
    record, result = row.run.record, row.result
    return {
        "workload": result.name,
        "target": record.target,
        "run": row.run.name,
        "source": result.source,
        "default_us": result.default_us,
        "best_us": result.best_us,
        "speedup": result.speedup,
        "tflops": tflops(result),
        "peak_share": peak_share(result),
        "device": record.device,
        "iree_version": record.iree_version,
        "date": record.date,
        "knobs": result.config,
        "checked": "checked" if result.checked_on else "not checked",
        "checked_on": result.checked_on,
        "written": result.written,
        "trials": len(result.trials),
        "calls": result.calls,
        "dtype": result.dtype,
        "layout": result.layout,
        "verdict": result.verdict,
        "kind": kind_of(result.config) if result.config else None,
        "splits": result.splits,
        "lengths": " ".join(map(str, result.lengths)),
    }
