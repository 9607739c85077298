"""The preprocessing spec that belongs to a tuning spec. It is updated under that spec's lock."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tuner.errors import COMPILE_FAILURES, InputError, TunerError
from tuner.files.reading import decode, read_bytes
from tuner.files.updating import recover, replace_content
from tuner.files.writing import check_writable
from tuner.resources import render
from tuner.specs.blocks import find_blocks, ownership
from tuner.specs.diagnostics import error_line, place
from tuner.specs.notes import read_notes
from tuner.specs.ownership import COMMENT
from tuner.specs.ranges import INTERPRETER_ENTRY_POINT
from tuner.specs.spec_file import content_of, editable, loadable, saved_like
from tuner.specs.staleness import BYTECODE, refuse_byte_order_mark
from tuner.specs.syntax.tokens import MAX_BYTES
from tuner.toolchain import guardian
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.flags import preprocessing_flag, splitting_flag

_ENTRY_OF_A_SPLIT = "// Entry split_"


def empty_splits() -> str:
    return render("splits/library.mlir.j2")


def splits_anything(text: str) -> bool:
    """A file with no marker lines is not ours."""
    try:
        return bool(ownership(text).pairs - {("match_nothing", "apply_nothing")})
    except InputError:
        return False


def refuse_unloadable(compiler: Compiler, path: Path) -> None:
    """Raises InputError unless `iree-compile` loads this preprocessing spec as it is saved."""
    content = read_bytes(path, MAX_BYTES)
    refuse_byte_order_mark(path, content)
    if content.startswith(BYTECODE):
        return
    text = decode(content)
    advice = "fix it" + ", or delete it and search again with --tune-flags" * (_ENTRY_OF_A_SPLIT in text)
    try:
        verify_spec(compiler, text)
    except COMPILE_FAILURES as error:
        raise InputError(f"IREE cannot load {place(path, error_line(error))}: {error}; {advice}") from None
    if INTERPRETER_ENTRY_POINT not in COMMENT.sub("", text):
        raise InputError(f"IREE cannot load {path}: it has no @{INTERPRETER_ENTRY_POINT}; {advice}")


@contextlib.contextmanager
def splitting(compiler: Compiler, text: str) -> Iterator[Compiler]:
    """The compiler, with the preprocessing spec of this text if that splits anything."""
    if not splits_anything(text):
        yield compiler
        return
    with guardian.scratch_folder() as folder:
        path = Path(folder) / "splits.mlir"
        path.write_text(loadable(text), encoding="utf-8")
        yield replace(compiler, user_flags=(*compiler.user_flags, preprocessing_flag(path)))


@dataclass(frozen=True)
class SplitFile:
    """It counts as empty if the user's flags split reductions, or name a preprocessing spec."""

    path: Path
    compiler: Compiler

    @property
    def overruled_by(self) -> str:
        return splitting_flag(self.compiler.user_flags)

    def check(self, *, writing: bool) -> tuple[str, ...]:
        """Raises InputError unless it can be used, and with `writing` added to. Returns warnings."""
        recover(self.path)
        if flag := self.overruled_by:
            if writing:
                return (f"--tune-flags tries no split reductions, because the IREE flags have {flag}",)
            is_given = preprocessing_flag(self.path.absolute()) in self.compiler.user_flags
            ignored = splits_anything(self._stored()) and not is_given
            return (f"{self.path} is left out, because the IREE flags have {flag}",) if ignored else ()
        if writing:
            check_writable(self.path)
            try:
                find_blocks(self.read())
            except InputError as error:
                raise InputError(
                    f"{self.path}, where the splits would go, is not the tuner's: {error}"
                ) from None
        arch = self.compiler.target.arch
        notes = read_notes(self.read()) if self.flags() else []
        if others := [note.arch for note in notes if note.arch != arch]:
            raise InputError(f"{self.path} holds splits for {others[0]}; use another spec for {arch}")
        self.verify()
        return ()

    def verify(self) -> None:
        """Raises InputError if `flags` name a file that IREE cannot load."""
        if self.flags():
            refuse_unloadable(self.compiler, self.path)

    def read(self) -> str:
        return ("" if self.overruled_by else self._stored()) or empty_splits()

    def flags(self) -> tuple[str, ...]:
        return (preprocessing_flag(self.path.absolute()),) if splits_anything(self.read()) else ()

    def write(self, old: str, new: str) -> None:
        """`old` is what `read` gave."""
        if new == old:
            return
        content = content_of(self.path)
        if self.read() != old or not replace_content(self.path, content, saved_like(content, new)):
            raise TunerError(
                f"{self.path} was edited while its new entries were checked, and is left as it was saved;"
                " run the command again"
            )

    def _stored(self) -> str:
        """Splits that cannot be read are refused, or they would drop out of the flags unnoticed."""
        content = content_of(self.path)
        text = editable(content)
        if _ENTRY_OF_A_SPLIT in decode(content):
            refuse_byte_order_mark(self.path, content)
            try:
                find_blocks(text)
            except InputError as error:
                raise InputError(f"{self.path} holds splits, but {error}") from None
        return text
