"""Importers say what they cannot take with exceptions of any kind."""

import contextlib
from collections.abc import Iterator

from tuner.errors import InputError, TunerError, host_fault, traceback_of


@contextlib.contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turns an exception into one line, which starts with `what`."""
    try:
        yield
    except (TunerError, MemoryError):
        raise
    except Exception as error:
        if host_fault(error):
            raise
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        cause = " ".join(lines[:2])[:400] or type(error).__name__
        raise InputError(f"{what}: {cause}").detailed(traceback_of(error)) from error
