"""Renders `index.html`."""

import base64
import hashlib
import json
import re
import shlex
from collections import Counter

from plotly.offline import get_plotlyjs

from tuner.report.comparison import Comparison
from tuner.report.failures import failures_by_cause
from tuner.report.folders import Results
from tuner.report.profile import parts_by_row, profiles, winner_kind
from tuner.report.series import chart_series, profile_series
from tuner.resources import TEMPLATES, render
from tuner.values.numbers import counted, figure
from tuner.version import __version__

_ASSETS = TEMPLATES / "report"
_SCRIPTS = ("tables.js", "charts.js", "limits.js", "page.js")
_WORD_ENDS, _SIZE_ENDS = re.compile(r"(?<=[_/])"), re.compile(r"(?<=\dx)")
_LONG = 24


def render_page(results: Results, comparison: Comparison | None = None) -> bytes:
    """The page holds Plotly and the data. The browser draws a chart when it scrolls into view."""
    own = "\n".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    # A browser normalises line ends before it hashes a script.
    scripts = [script.replace("\r\n", "\n") for script in (get_plotlyjs(), own)]
    rows, programs = results.rows, profiles(results)
    page = render(
        "report/page.html.j2",
        title=results.folder.resolve().name,
        version=__version__,
        results=results,
        rows=rows,
        sources=Counter(row.result.source.value for row in rows),
        comparison=comparison,
        profiles=programs,
        parts=parts_by_row(programs),
        numbers={row: number for number, row in enumerate(rows, start=1)},
        style=(_ASSETS / "page.css").read_text("utf-8"),
        scripts=scripts,
        script_hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
        figure=figure,
        counted=counted,
        pieces=_pieces,
        failures_by_cause=failures_by_cause,
        winner_kind=winner_kind,
        chart_series=chart_series,
        profile_series=profile_series,
        script_json=_script_json,
        shell_words=shlex.join,
    )
    return page.encode(errors="replace")


def _script_json(series: object) -> str:
    """Without `<`, nothing in it can end its script element."""
    return json.dumps(series, separators=(",", ":")).replace("<", "\\u003c")


def _pieces(name: str) -> list[str]:
    """A name may wrap between these. A shape stays whole unless it is long, and a number always does."""
    words = _WORD_ENDS.split(name)
    return [piece for word in words for piece in (_SIZE_ENDS.split(word) if len(word) > _LONG else [word])]
