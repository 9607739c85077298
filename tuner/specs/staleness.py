"""Loads a user's spec, and refuses one that the installed IREE would not load."""

import codecs
import contextlib
import re
import shlex
import textwrap
from pathlib import Path

from tuner.errors import ChildCrashError, CompileError, InputError
from tuner.files.reading import BYTE_ORDER_MARKS, decode, read_bytes
from tuner.specs.diagnostics import error_line, place
from tuner.specs.ranges import INTERPRETER_ENTRY_POINT, RANGES_MARKER
from tuner.specs.reading.library import Entry, Library, read_library
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import MAX_BYTES, tokenize
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import installed_release

BYTECODE = b"ML\xefR"
_GENERIC_FORM = re.compile(r'^[ \t]*"transform\.named_sequence"\(', re.MULTILINE)


def read_spec(path: Path) -> Library:
    """Of any era, and whether or not IREE still parses it."""
    try:
        return read_library(_text(path, read_bytes(path, MAX_BYTES)))
    except SpecSyntaxError as error:
        raise InputError(f"{path}:{error.line}: {error.problem}") from None


def refuse_stale(compiler: Compiler, path: Path, *, as_saved: bool = False) -> Library:
    """Raises InputError, with the line at fault, unless IREE loads the spec.

    IREE is shown a decoded copy. With `as_saved`, it must also be able to read the file's own bytes.
    """
    content = read_bytes(path, MAX_BYTES)
    if as_saved:
        refuse_byte_order_mark(path, content)
    text = _text(path, content)
    try:
        # IREE's parser recurses without a limit, so ours goes first.
        tokenize(text)
        verify_spec(compiler, text)
        library = read_library(text)
    except SpecSyntaxError as error:
        raise InputError(
            f"{path}:{error.line}: {error.problem}; fix that, and run `tuner upgrade` if the spec is old"
        ) from None
    except (CompileError, ChildCrashError) as error:
        raise _stale(path, text, error) from None
    if RANGES_MARKER in text and not library.mentions[INTERPRETER_ENTRY_POINT]:
        line = text.count("\n", 0, text.index(RANGES_MARKER)) + 1
        raise InputError(
            f"{path}:{line}: the spec declares size ranges, but their sequence @{INTERPRETER_ENTRY_POINT} is"
            " missing; restore it, or remove this marker line"
        )
    return library


def refuse_byte_order_mark(path: Path, content: bytes) -> None:
    if content.startswith(codecs.BOM_UTF8):
        raise InputError(
            f"{path} starts with a byte-order mark, which iree-compile refuses; save it as UTF-8 without one"
        )
    if content.startswith(BYTE_ORDER_MARKS):
        raise InputError(f"{path} is saved as UTF-16, which iree-compile refuses; save it as UTF-8")


def _text(path: Path, content: bytes) -> str:
    """With Unix line ends and no byte-order mark."""
    if content.startswith(BYTECODE):
        raise InputError(f"{path} is MLIR bytecode; print it as text with the iree-opt that wrote it")
    text = decode(content)
    if _GENERIC_FORM.search(text):
        raise InputError(f"{path} is in MLIR's generic form; print it in the usual form with iree-opt")
    return text


def _stale(path: Path, text: str, error: CompileError | ChildCrashError) -> InputError:
    line = error_line(error)
    cause, entry = textwrap.shorten(str(error), 160, placeholder=" ..."), None
    with contextlib.suppress(SpecSyntaxError):
        library = read_library(text)
        if line:
            entry = library.entry_at(line)
        elif entry := _repeated(library):
            line, cause = entry.line, "it is listed twice, which crashes the compiler"
    return InputError(
        f"{place(path, line)}: IREE {installed_release().name} cannot parse "
        f"{f'the entry @{entry.name}' if entry else 'this spec'}: {cause}; "
        f"port it with `tuner upgrade {shlex.quote(str(path))} -o NEW_SPEC`"
    )


def _repeated(library: Library) -> Entry | None:
    first = {entry.matcher: entry for entry in reversed(library.entries)}
    return next((entry for entry in library.entries if first[entry.matcher] is not entry), None)
