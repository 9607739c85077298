"""Loads a user's spec, and refuses one that the installed IREE would not load."""

import contextlib
import shlex
import textwrap
from pathlib import Path

from tuner.errors import ChildCrashError, CompileError, InputError
from tuner.files.reading import decode, read_bytes
from tuner.specs.reading.library import Entry, Library, read_library
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import MAX_BYTES, tokenize
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import installed_release

_BYTECODE = b"ML\xefR"


def read_spec(path: Path) -> Library:
    """Of any era, and whether or not IREE still parses it."""
    try:
        return read_library(_text(path))
    except SpecSyntaxError as error:
        raise InputError(f"{path}:{error.line}: {error.problem}") from None


def refuse_stale(compiler: Compiler, path: Path) -> Library:
    """Raises InputError, with the line at fault, unless IREE loads the spec."""
    text = _text(path)
    try:
        # IREE's parser recurses without a limit, so ours goes first.
        tokenize(text)
        verify_spec(compiler, text)
        return read_library(text)
    except SpecSyntaxError as error:
        raise InputError(
            f"{path}:{error.line}: {error.problem}; mend that, and run `tuner upgrade` if the spec is old"
        ) from None
    except (CompileError, ChildCrashError) as error:
        raise _stale(path, text, error) from None


def _text(path: Path) -> str:
    """With Unix line ends and no byte-order mark."""
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(_BYTECODE):
        raise InputError(f"{path} is MLIR bytecode; print it as text with the iree-opt that wrote it")
    return decode(content)


def _stale(path: Path, text: str, error: CompileError | ChildCrashError) -> InputError:
    line = error.place.rpartition(":")[2] if isinstance(error, CompileError) else ""
    cause, entry = textwrap.shorten(str(error), 160, placeholder=" ..."), None
    with contextlib.suppress(SpecSyntaxError):
        library = read_library(text)
        if line:
            entry = library.entry_at(int(line))
        elif entry := _repeated(library):
            line, cause = str(entry.line), "it is listed twice, which crashes the compiler"
    return InputError(
        f"{path}{f':{line}' if line else ''}: IREE {installed_release().name} cannot parse "
        f"{f'the entry @{entry.name}' if entry else 'this spec'}: {cause}; "
        f"port it with `tuner upgrade {shlex.quote(str(path))} -o NEW_SPEC`"
    )


def _repeated(library: Library) -> Entry | None:
    first = {entry.matcher: entry for entry in reversed(library.entries)}
    return next((entry for entry in library.entries if first[entry.matcher] is not entry), None)
