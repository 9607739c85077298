"""Explains an entry that matches nothing because its op is split, or because it is not."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tuner.specs.notes import read_note, read_notes
from tuner.specs.reading.library import Entry, Library
from tuner.specs.spec_file import content_of
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.flags import preprocessing_flag, preprocessing_spec
from tuner.values.naming import problem_name
from tuner.values.problem import Problem
from tuner.values.split import splits_beside


class SplitsInUse:
    """The splits of the preprocessing spec in the user's flags that produced one of the `problems`."""

    def __init__(self, compiler: Compiler, spec: Path, problems: Sequence[Problem]) -> None:
        self._spec = spec
        self._given = preprocessing_spec(compiler.user_flags)
        notes = read_notes(content_of(self._given).decode(errors="replace")) if self._given else []
        names = set(map(problem_name, problems))
        self._notes = [note for note in notes if note.partial in names]

    def superseding(self, entry: Entry) -> str:
        """Says so if the entry is for an op that was split."""
        own = (note for note in self._notes if f"match_{note.unsplit}" == entry.name)
        return next(
            (f"not needed, because {self._given} splits its op into {note.splits} parts" for note in own), ""
        )

    def missing(self, library: Library, entry: Entry) -> str:
        """Says so if the entry is for partial results, and the flags name no preprocessing spec."""
        note = read_note(library.comment_of(entry))
        if self._given or note is None or note.splits == 1:
            return ""
        flag = shlex.quote(preprocessing_flag(splits_beside(self._spec)))
        return f"it matches only once the reduction is split into {note.splits} parts: pass {flag} after --"
