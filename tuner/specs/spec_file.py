"""The spec that a search or `generate` updates."""

import codecs
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tuner.backends.registry import BACKENDS
from tuner.errors import InputError, TunerError
from tuner.files.locking import locked
from tuner.files.reading import decode, read_bytes
from tuner.files.updating import recover, replace_content
from tuner.files.writing import check_writable
from tuner.specs.blocks import find_blocks, render_library, with_entries
from tuner.specs.entries import RenderedEntry
from tuner.specs.notes import read_notes
from tuner.specs.reading.library import read_library
from tuner.specs.staleness import refuse_stale
from tuner.specs.syntax.errors import DuplicateSymbolError, SpecSyntaxError
from tuner.specs.syntax.tokens import MAX_BYTES
from tuner.toolchain.compiler import Compiler

_Result = TypeVar("_Result")
_ATTEMPTS = 4
_PROBE = RenderedEntry(
    "tuner.probe",
    "".join(f"transform.named_sequence @{role}_tuner.probe() {{}}\n" for role in ("match", "apply")),
)


@dataclass(frozen=True)
class SpecFile:
    path: Path
    compiler: Compiler

    def check(self) -> tuple[str, ...]:
        """Raises InputError unless entries could be added. Returns warnings."""
        check_writable(self.path)
        recover(self.path)
        self.compiler.flags(self.path)
        if not self._content():
            return ()
        # Entries can be added around a UTF-8 mark, so that one gets only a warning.
        has_mark = self._content().startswith(codecs.BOM_UTF8)
        refuse_stale(self.compiler, self.path, as_saved=not has_mark)
        self._refuse_misplaced_markers(loadable(self.read()))
        if has_mark:
            return (
                f"{self.path} starts with a byte-order mark, which iree-compile refuses; save it without one",
            )
        return ()

    @property
    def has_content(self) -> bool:
        return bool(self._content())

    def read(self) -> str:
        """Text that `update` turns back into the same bytes. A missing or empty file is an empty spec."""
        return self._text(self._content())

    def update(
        self, stage: Callable[[str], tuple[str, _Result]], then: Callable[[_Result], None] | None = None
    ) -> _Result:
        """`stage` makes and verifies a new text from the present one. It runs again if the file was edited.

        `then` runs once the text is written, and still holds the lock.
        """
        with self.locked():
            for _ in range(_ATTEMPTS):
                content = self._content()
                try:
                    text, result = stage(self._text(content))
                except TunerError as error:
                    # It may have been read while an editor was saving it.
                    if self._content() != content:
                        continue
                    if isinstance(error, SpecSyntaxError):
                        raise self._syntax_error(content, error) from None
                    raise
                if replace_content(self.path, content, saved_like(content, text)):
                    if then:
                        then(result)
                    return result
        raise TunerError(
            f"{self.path} was edited during each of {_ATTEMPTS} attempts to update it, and is left as it was"
            " saved; run the command again"
        )

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The lock is on the folder, because an atomic write replaces the file."""
        folder = self.path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            recover(self.path)
            yield

    def _content(self) -> bytes:
        return content_of(self.path)

    def _text(self, content: bytes) -> str:
        text = editable(content) or render_library()
        try:
            find_blocks(text)
        except InputError as error:
            raise InputError(f"{self.path}: {error}; `tuner upgrade` adds the markers") from None
        self._refuse_other_architecture(text)
        return text

    def _refuse_misplaced_markers(self, text: str) -> None:
        """Adds an empty entry to a copy, to see that entries between the markers would be in use."""
        with contextlib.suppress(SpecSyntaxError):
            entries = read_library(with_entries(text, [_PROBE])).entries
            if any(entry.name == _PROBE.matcher and entry.matcher for entry in entries):
                return
        raise InputError(
            f"{self.path}: the marker lines are misplaced; the TUNING_MATCH lines belong in the entry point's"
            " foreach_match list, and the TUNING_SPEC lines between the sequences of the same module"
        )

    def _syntax_error(self, content: bytes, error: SpecSyntaxError) -> InputError:
        """`error` may be about the text with our entries in it, whose lines are not the file's."""
        try:
            library = read_library(loadable(self._text(content)))
        except SpecSyntaxError as own:
            return InputError(f"{self.path}:{own.line}: {own.problem}")
        if isinstance(error, DuplicateSymbolError) and (line := library.first_line_of(error.symbol)):
            return InputError(
                f"{self.path}:{line}: the new entry needs the name @{error.symbol}, which this file already"
                " uses; rename it there, or write another file"
            )
        return InputError(f"{self.path} is valid, but would not be with the new entries: {error.problem}")

    def _refuse_other_architecture(self, text: str) -> None:
        target, code = self.compiler.target, re.sub(r"//.*", "", text)
        others = [note.arch for note in read_notes(text) if note.arch != target.arch]
        others += [
            b.name for b in BACKENDS.values() if b is not target.traits and re.search(b.entry_pattern, code)
        ]
        if others:
            raise InputError(
                f"{self.path} holds entries for {others[0]}, and IREE applies an entry whatever the target;"
                f" use another file for {target.arch}"
            )


def content_of(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES) if path.exists() else b""


def loadable(text: str) -> str:
    """What `SpecFile.read` gave, as IREE can parse it."""
    return decode(text.encode(errors="surrogateescape"))


def editable(content: bytes) -> str:
    """Text whose lines end in LF or CRLF, and which `saved_like` turns back into the same bytes."""
    text = content.decode(errors="surrogateescape")
    return text.replace("\r", "\n") if _ends_lines_in_cr(content) else text


def saved_like(content: bytes, text: str) -> bytes:
    """The bytes of `text`, which is an edit of `editable(content)`."""
    return (text.replace("\n", "\r") if _ends_lines_in_cr(content) else text).encode(errors="surrogateescape")


def _ends_lines_in_cr(content: bytes) -> bool:
    return b"\r" in content and b"\n" not in content
