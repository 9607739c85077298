"""Prints each executable of a program so that it compiles alone."""

from pathlib import Path

from iree.compiler import ir

from tuner.toolchain.ir.resources import inline_resources
from tuner.toolchain.ir.traversal import symbol, text, walk


def split_executables(sources: Path) -> list[tuple[list[str], str]]:
    """The names of each executable's exports, and its text. Precompiled executables are left out."""
    found = []
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parseFile(str(sources))
        inline_resources(module.operation)
        for executable in walk(module.operation, "hal.executable"):
            if walk(executable, "func.func"):
                # Nothing refers to it any more, and IREE drops such an executable if it is private.
                executable.attributes["sym_visibility"] = ir.StringAttr.get("public")
                exports = (symbol(op) for op in walk(executable, "hal.executable.export"))
                found.append((list(dict.fromkeys(exports)) or [symbol(executable)], text(executable)))
    return found
