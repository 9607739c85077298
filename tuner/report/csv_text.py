"""CSV that pandas and spreadsheets load as it is."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence

_BREAKS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
# A spreadsheet set to a decimal comma starts a new cell at each semicolon, even inside quotes.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@])""")


def csv_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """UTF-8, with one line per row. A missing value is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return repr(float(f"{value:.7g}")) if math.isfinite(value) else ""
        case _:
            return _FORMULA.sub(r"\1'", _BREAKS.sub(" ", str(value)))
