"""Words the compiler's errors about a spec in terms of the user's file, which it sees only as a copy."""

import re
from pathlib import Path

from tuner.errors import CompileError, InputError


def error_line(error: Exception, copy: str = "") -> int | None:
    """The line that the compiler blames, if its file's name ends in `copy`. Copies keep the line numbers."""
    path, _, line = (error.place if isinstance(error, CompileError) else "").rpartition(":")
    return int(line) or None if line and path.endswith(copy) else None


def spec_line(error: Exception) -> int | None:
    """For a compile of a dispatch, whose error may be about the dispatch instead."""
    return error_line(error, "spec.mlir")


def place(path: Path, line: int | None) -> str:
    return f"{path}:{line}" if line else str(path)


def unusable(path: Path, error: Exception) -> InputError:
    """For a spec that IREE parses, but with which it cannot compile."""
    cause = compiler_message(error)
    return InputError(f"{place(path, spec_line(error))}: IREE cannot compile with this spec: {cause}")


def compiler_message(error: Exception) -> str:
    """When an entry's action fails, IREE says only that in its error, and gives the cause in a note."""
    note = re.search(r": note: (failed action: .*)", getattr(error, "details", ""))
    return note[1] if note and str(error) == "actions failed" else str(error)
