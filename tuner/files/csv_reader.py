"""Reads a CSV file that may have been through a spreadsheet."""

import csv
import io
import itertools
import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import read_text
from tuner.values.numbers import counted

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_SPACES = re.compile(r"[\s'’]")


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:\{group}\d{{3}})+|[1-9]\d?(?:\{group}\d\d)+\{group}\d{{3}}|\d*)"
    return re.compile(rf"[+-]?(?=\{decimal}?\d){whole}(?:\{decimal}\d*)?(?:e[+-]?\d+)?", re.ASCII | re.I)


_NOTATIONS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


@dataclass(frozen=True)
class CsvFile:
    """The rows that are not blank, by column. Column names are in lower case, with `_` for a space."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]
    delimiter: str

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.path}:{self.lines[row]}: {message}")

    def numbers(self, name: str) -> list[float | None]:
        """None where a cell is no number. All of a column's cells decide together what 1,234 means."""
        cells = [_SPACES.sub("", cell) for cell in self.columns[name]]
        point, comma = ({cell: _number(cell, mark) for cell in set(cells)} for mark in ".,")
        only_point = [
            row for row, cell in enumerate(cells) if comma[cell] is None and point[cell] is not None
        ]
        only_comma = [
            row for row, cell in enumerate(cells) if point[cell] is None and comma[cell] is not None
        ]
        if only_point and only_comma:
            row = min(only_point, only_comma, key=len)[0]
            raise self.error(row, f"{name} mixes decimal points and commas, as in {cells[row]!r}; use one")
        if not (only_point or only_comma):
            for row, cell in enumerate(cells):
                if point[cell] != comma[cell] and (self.delimiter != "," or "," in cell):
                    raise self.error(
                        row,
                        f"{name} {cell!r} could be {point[cell]:.15g} or {comma[cell]:.15g};"
                        " save the table with commas between cells and no thousands separators",
                    )
        return [(comma if only_comma else point)[cell] for cell in cells]


def read_csv(path: Path, required: Collection[str], size_limit: int) -> CsvFile:
    text = read_text(path, size_limit)
    if "\0" in text:
        raise InputError(f"{path} is not a text file; save it as CSV")
    stream = io.StringIO(text)
    title_lines, delimiter, header = _find_header(path, stream, required)
    for name in header:
        if name and header.count(name) > 1:
            raise InputError(f"{path}:{title_lines}: the column {name!r} appears twice")
    rows, lines = [], []
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells[len(header) :]):
                raise csv.Error(
                    f"{len(cells)} cells under {counted(len(header), 'column')}; is a decimal comma unquoted?"
                )
            if any(cells) and not (cells[0][:1].isalpha() and [*map(_column_name, cells)] == header):
                rows.append(cells)
                lines.append(title_lines + reader.line_num)
    except csv.Error as error:
        raise InputError(f"{path}:{title_lines + reader.line_num}: {error}") from None
    if not rows:
        raise InputError(f"{path} has a header and no rows")
    columns = {
        name: [row[index] if index < len(row) else "" for row in rows]
        for index, name in enumerate(header)
        if name
    }
    return CsvFile(path, columns, lines, delimiter)


def _find_header(path: Path, stream: io.StringIO, required: Collection[str]) -> tuple[int, str, list[str]]:
    missing = list(required)
    for number, line in enumerate(itertools.islice(stream, _TITLE_LINES), start=1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:4096]], delimiter=delimiter, skipinitialspace=True), [])
            header = [_column_name(cell) for cell in cells]
            missing = min(missing, [name for name in required if name not in header], key=len)
            if not missing:
                return number, delimiter, header
    raise InputError(f"{path} is not a replay table: it has no column named {', '.join(missing)}")


def _column_name(cell: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", cell.lower().replace("µ", "u").replace("μ", "u")))


def _number(cell: str, decimal: str) -> float | None:
    if not _NOTATIONS[decimal].fullmatch(cell):
        return None
    value = float(cell.replace("," if decimal == "." else ".", "").replace(",", "."))
    return value if math.isfinite(value) else None
