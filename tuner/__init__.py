"""A transform-dialect spec generator and autotuner for the IREE compiler."""

import importlib
from typing import TYPE_CHECKING

from tuner.errors import InputError, TunerError
from tuner.version import __version__

if TYPE_CHECKING:
    from tuner.api import search
    from tuner.tuning.progress import Progress
    from tuner.values.result import DispatchResult, SearchResult

__all__ = ["DispatchResult", "InputError", "Progress", "SearchResult", "TunerError", "__version__", "search"]

# Loaded at first use, because every child process imports this package.
_HOMES = {
    "search": "tuner.api",
    "Progress": "tuner.tuning.progress",
    "DispatchResult": "tuner.values.result",
    "SearchResult": "tuner.values.result",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tuner' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
