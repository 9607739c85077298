"""Shows that an entry, in the file as it will be written, is the one that configures its dispatches."""

from collections.abc import Sequence
from pathlib import Path

from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.entries import RenderedEntry
from tuner.specs.reading.library import Library
from tuner.toolchain import guardian
from tuner.toolchain.builds import configure
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import compilable
from tuner.values.dispatch import Dispatch


def obstacle(
    compiler: Compiler, library: Library, entry: RenderedEntry, dispatches: Sequence[Dispatch]
) -> str:
    """Says why `entry` does not configure every one of `dispatches`, or nothing if it does."""
    traced = instrumented(library)
    for dispatch in dispatches:
        takers = entries_seen(library, configure(compiler, dispatch.executable, traced))
        if any(taker.name == entry.matcher for taker in takers):
            continue
        if not takers:
            return f"the entry does not match {dispatch.name}"
        return f"@{takers[0].name}, which comes earlier in the file, takes the op first and shadows the entry"
    return ""


def compile_program(compiler: Compiler, source: str | Path, spec: str | None) -> bytes:
    """Compiles a payload's text or a model's file just as a user would."""
    with guardian.scratch_folder() as scratch:
        folder = Path(scratch)
        spec_path, module = folder / "spec.mlir", folder / "module.vmfb"
        spec_path.write_text(spec or "", encoding="utf-8")
        compiler.run(compilable(source, folder), "-o", module, spec=None if spec is None else spec_path)
        return module.read_bytes()
