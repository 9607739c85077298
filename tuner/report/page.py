"""Renders `index.html`."""

import base64
import hashlib
import json
import math
import shlex
from collections import Counter

from plotly.offline import get_plotlyjs

from tuner.report.comparison import NOISE, Comparison
from tuner.report.failures import failures_by_cause
from tuner.report.folders import Results
from tuner.report.series import chart_series
from tuner.report.summary import peak_share, tflops
from tuner.resources import TEMPLATES, render
from tuner.schedules.registry import kind_of
from tuner.values.result import DispatchResult
from tuner.version import __version__

_ASSETS = TEMPLATES / "report"


def render_page(results: Results, comparison: Comparison | None = None) -> bytes:
    """The page holds Plotly and the data. The browser draws a chart when it scrolls into view."""
    own = "\n".join((_ASSETS / name).read_text("utf-8") for name in ("tables.js", "charts.js", "page.js"))
    # A browser normalises line ends before it hashes a script.
    scripts = [script.replace("\r\n", "\n") for script in (get_plotlyjs(), own)]
    rows = results.rows
    page = render(
        "report/page.html.j2",
        title=results.folder.resolve().name,
        version=__version__,
        results=results,
        rows=rows,
        sources=Counter(row.result.source.value for row in rows),
        comparison=comparison,
        noise=NOISE,
        style=(_ASSETS / "page.css").read_text("utf-8"),
        scripts=scripts,
        script_hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
        figure=figure,
        tflops=tflops,
        peak_share=peak_share,
        failures_by_cause=failures_by_cause,
        kind_of=kind_of,
        series=_series_json,
        shell_words=shlex.join,
    )
    return page.encode(errors="replace")


def figure(value: float) -> str:
    """At least three significant digits and no exponent: 0.0123, 4.25, 18.2, 212, 12,564."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:,.{min(max(decimals, 0), 6)}f}"


def _series_json(result: DispatchResult) -> str:
    """Without `<`, nothing in it can end its script element."""
    return json.dumps(chart_series(result), separators=(",", ":")).replace("<", "\\u003c")
