"""Keeps a search's messages short: one line for a tool's error, and one for each kind of warning."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from tuner.log import log
from tuner.values.numbers import counted

_LONGEST_ERROR = 120
# MLIR prints an attribute whole, and that of a target alone has thousands of characters.
_ATTRIBUTE = re.compile(r" *#[\w.]+<")


@dataclass(frozen=True)
class DispatchWarning:
    """Those with the same `summary` share a line. Its `{}` stands for the dispatch, or for their count."""

    summary: str
    dispatch: str
    detail: str
    severity: float = 0.0

    def __str__(self) -> str:
        return f"{self.summary.format(self.dispatch)}: {self.detail}"


Warn = Callable[[DispatchWarning], None]


def merged(warnings: Collection[DispatchWarning]) -> str:
    """One line for warnings of one kind. It counts their dispatches and names the worst."""
    worst = max(warnings, key=lambda warning: warning.severity)
    count = len({warning.dispatch for warning in warnings})
    if count == 1:
        return str(worst)
    summary = worst.summary.format(counted(count, "dispatch", "dispatches"))
    which = "the worst" if worst.severity else "the first"
    return f"{summary} (the log lists them); {which} is {worst.dispatch}: {worst.detail}"


def shortened(error: object, limit: int = _LONGEST_ERROR) -> str:
    """The start of a compiler's or a device's message. If that is not all of it, the log gets the whole."""
    text = " ".join(str(error).split())
    if len(text) <= limit:
        return text
    log.info("the full error: %s", error)
    start = text[: limit + 1].rsplit(" ", 1)[0][:limit]
    return f"{_ATTRIBUTE.split(start)[0] or start} [the log has the rest]"
