"""The rows of `summary.csv`."""

from tuner.report.csv_text import csv_text
from tuner.report.folders import Results, Row
from tuner.report.profile import Part, parts_by_row, profiles
from tuner.schedules.registry import kind_of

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
    "in_spec",
    "bandwidth_share",
    "default_share",
    "best_share",
)


def summary_csv(results: Results) -> bytes:
    parts = parts_by_row(profiles(results))
    return csv_text(COLUMNS, (_cells(row, parts.get(row)) for row in results.rows))


def _cells(row: Row, part: Part | None) -> dict[str, object]:
    record, result, limits = row.run.record, row.result, row.result.limits
    return {
        "workload": result.name,
        "target": record.target,
        "run": row.run.name,
        "source": result.source,
        "default_us": result.default_us,
        "best_us": result.best_us,
        "speedup": result.speedup,
        "tflops": limits.tflops(result.best_us),
        "peak_share": limits.arithmetic_share(result.best_us),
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
        "in_spec": row.in_spec,
        "bandwidth_share": limits.bandwidth_share(result.best_us),
        "default_share": part and part.share_before,
        "best_share": part and part.share_after,
    }
