"""Turns what IREE dumps of a dispatch back into what it compiles."""

import re
from pathlib import Path

from iree.compiler import ir

from tuner.errors import CompileError
from tuner.toolchain.ir.traversal import text, walk
from tuner.values.dispatch import APPLIED_MARKER

_CONFIGURATION = (
    "translation_info",
    "lowering_config",
    "decomposition_config",
    "root_op",
    "compilation_info",
)


def unconfigure_dump(dump: Path, sources: Path) -> None:
    """Rewrites a dumped dispatch or benchmark as executable sources, without any config baked into it."""
    with ir.Context(), ir.Location.unknown():
        try:
            module = ir.Module.parse(dump.read_bytes()).operation
        except ir.MLIRError as error:
            first = error.error_diagnostics[0]
            line = re.search(r":(\d+):\d+", str(first.location))
            raise CompileError(first.message, f"{dump}:{line[1]}" if line else "") from None
        for op in walk(module):
            for name in (*_CONFIGURATION, APPLIED_MARKER):
                if name in op.attributes:
                    del op.attributes[name]
        # Configuring copies each export's count region into the inner module, and would do so again.
        for op in walk(module, "iree_codegen.dispatch_config"):
            op.erase()
        sources.write_text(text(module))
