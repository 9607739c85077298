"""Shows that an entry, in the file as it will be written, is the one that configures its dispatches."""

import threading
from collections.abc import Sequence
from pathlib import Path

from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.entries import RenderedEntry
from tuner.specs.reading.library import Entry, Library
from tuner.toolchain import guardian
from tuner.toolchain.builds import configure_all
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import compilable
from tuner.values.dispatch import Dispatch


def matching_entries(
    compiler: Compiler, library: Library, dispatches: Sequence[Dispatch]
) -> dict[str, list[Entry]]:
    """The entries that configure each dispatch, by its executable."""
    executables = list(dict.fromkeys(dispatch.executable for dispatch in dispatches))
    if not (library.entries and executables):
        return {executable: [] for executable in executables}
    configured = configure_all(compiler, executables, instrumented(library))
    return {each: entries_seen(library, ir) for each, ir in zip(executables, configured, strict=True)}


def obstacles(
    compiler: Compiler, library: Library, claims: Sequence[tuple[RenderedEntry, Sequence[Dispatch]]]
) -> list[str]:
    """Says for each entry why it does not configure every one of its dispatches, or nothing if it does."""
    matched = matching_entries(
        compiler, library, [dispatch for _, dispatches in claims for dispatch in dispatches]
    )
    return [_obstacle(entry, dispatches, matched) for entry, dispatches in claims]


def obstacle(
    compiler: Compiler, library: Library, entry: RenderedEntry, dispatches: Sequence[Dispatch]
) -> str:
    return obstacles(compiler, library, [(entry, dispatches)])[0]


def _obstacle(entry: RenderedEntry, dispatches: Sequence[Dispatch], matched: dict[str, list[Entry]]) -> str:
    for dispatch in dispatches:
        names = [other.name for other in matched[dispatch.executable]]
        if not names:
            return f"the entry does not match {dispatch.name}"
        if entry.matcher not in names:
            return (
                f"@{names[0]}, which comes earlier in the file, also matches the op and so shadows the entry"
            )
    return ""


def compile_program(
    compiler: Compiler,
    source: str | Path,
    spec: str | None,
    stop: threading.Event | None = None,
    yielding: bool = False,
) -> bytes:
    """Compiles a payload's text or a model's file just as a user would."""
    with guardian.scratch_folder() as scratch:
        folder = Path(scratch)
        spec_path, module = folder / "spec.mlir", folder / "module.vmfb"
        spec_path.write_text(spec or "", encoding="utf-8")
        compiler.run(
            compilable(source, folder),
            "-o",
            module,
            spec=None if spec is None else spec_path,
            stop=stop,
            yielding=yielding,
        )
        return module.read_bytes()
