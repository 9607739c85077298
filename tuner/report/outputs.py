"""The report's files. They have common names, so one that is not ours is never replaced."""

import re
from pathlib import Path

from tuner.errors import InputError
from tuner.files.reading import decode
from tuner.files.writing import check_writable, writing

PAGE, SUMMARY, CHANGES = "index.html", "summary.csv", "compare.csv"

# How each has begun in every release. A spreadsheet may have changed a table's quotes and separators.
_SIGNS = {
    PAGE: re.compile(r"<title>[^<]* · tuner report</title>"),
    SUMMARY: re.compile(r"\A\W*workload\W+target\W+run\W+source\W+default_us\b"),
    CHANGES: re.compile(r"\A\W*workload\W+target\W+source\W+change\W+before_us\b"),
}
_HEAD_BYTES = 4096


def check_replaceable(path: Path) -> None:
    check_writable(path)
    if path.exists() and not _is_ours(path):
        raise InputError(
            f"{path} was not written by `tuner report`; move it, or name another folder with --out"
        )


def remove_outdated(path: Path) -> None:
    if path.is_file() and _is_ours(path):
        with writing(path):
            path.unlink()


def _is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    return any(_SIGNS[path.name].search(text) for text in (head.decode(errors="replace"), decode(head)))
