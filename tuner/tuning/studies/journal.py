"""An Optuna journal file that survives `kill -9`, for a study that one process is in charge of."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from optuna.storages.journal import BaseJournalBackend

from tuner.errors import InputError
from tuner.files.reading import MIB, read_bytes
from tuner.files.writing import writing
from tuner.values.config import Config

SIZE_LIMIT = 512 * MIB


class Journal(BaseJournalBackend):
    """Optuna's own line format, so its tools open the file.

    Unlike Optuna's file backend it takes no lock, which a killed process would leave behind, and it
    writes a trial's records together, on `commit`. Opening it changes nothing on disk.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        content = read_bytes(path, SIZE_LIMIT) if path.exists() else b""
        content = _without_torn_record(content)
        self._size = len(content)
        self._line_break = b"" if content[-1:] in b"\r\n" else b"\n"
        try:
            self._records = [json.loads(line) for line in content.splitlines() if line.strip()]
        except (ValueError, RecursionError):
            raise damaged(path) from None
        self._committed = len(self._records)

    def read_logs(self, log_number_from: int) -> list[dict[str, Any]]:
        return self._records[log_number_from:]

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        self._records += logs

    def commit(self) -> None:
        records = self._records[self._committed :]
        if not records:
            return
        lines = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        content = self._line_break + lines.encode()
        with writing(self._path):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.truncate(self._size)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        self._size, self._committed = self._size + len(content), len(self._records)
        self._line_break = b""


def _without_torn_record(content: bytes) -> bytes:
    """A kill can leave half a record at the end, and a power cut zeros. The first commit cuts that off."""
    last = content[max(map(content.rfind, b"\r\n")) + 1 :]
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        if last.startswith((b"{", b"\0")):
            return content.removesuffix(last)
    return content


def holds_only_measurements(folder: Path) -> bool:
    """Whether the journals in `folder` have trials, and none of them is an estimate."""
    journals = (read_bytes(path, SIZE_LIMIT) for path in folder.glob("*.journal"))
    return {source for text in journals for source in re.findall(rb'"source":"(\w+)"', text)} == {b"measured"}


def stored_config(knobs: Mapping[str, Any]) -> Config:
    """Raises ValueError unless each knob is a whole number or a name."""
    if any(type(value) not in (int, str) for value in dict(knobs).values()):
        raise ValueError("a knob is neither a whole number nor a name")
    return Config(knobs)


def damaged(path: Path | None) -> InputError:
    return InputError(f"{path} is damaged or is not a study of this tuner; --fresh starts over")
