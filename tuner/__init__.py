"""A transform-dialect spec generator and autotuner for the IREE compiler."""

from tuner.version import __version__

# As `typing.TYPE_CHECKING`, without the import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tuner.api import search
    from tuner.errors import InputError, TunerError
    from tuner.tuning.progress import Progress
    from tuner.values.result import DispatchResult, SearchResult

__all__ = ["DispatchResult", "InputError", "Progress", "SearchResult", "TunerError", "__version__", "search"]

# Loaded at first use: every child process imports this package, and so does the command before it can
# catch Ctrl-C.
_HOMES = {
    "search": "tuner.api",
    "InputError": "tuner.errors",
    "TunerError": "tuner.errors",
    "Progress": "tuner.tuning.progress",
    "DispatchResult": "tuner.values.result",
    "SearchResult": "tuner.values.result",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'tuner' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
