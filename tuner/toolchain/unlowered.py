"""Names the PyTorch ops for which IREE has no lowering. Its own error names one of their constants."""

import contextlib
import re
from pathlib import Path

from tuner.errors import CompileError
from tuner.toolchain import guardian
from tuner.toolchain.compiler import Compiler

_UNKNOWN_OP = re.compile(r"""failed to legalize operation 'torch\.operator'.*?name = "torch\.([\w.]+)""")
_LEFT_OVER = re.compile(r"failed to legalize operation 'torch\.(constant|prim)\.")
_ATEN_OP = re.compile(r"\btorch\.(aten\.[\w.]+)")


def explained(error: CompileError, compiler: Compiler, program: Path) -> CompileError:
    """Any other error of compiling `program` is returned as it is."""
    ops = _UNKNOWN_OP.findall(str(error))
    if _LEFT_OVER.search(str(error)):
        ops = _left_over(compiler, program)
    return CompileError(f"it has no lowering for {', '.join(ops)}").detailed(error.details) if ops else error


def _left_over(compiler: Compiler, program: Path) -> list[str]:
    with guardian.scratch_folder() as folder:
        with contextlib.suppress(CompileError):
            compiler.run(
                program,
                "--compile-to=input",
                "--mlir-print-ir-after-failure",
                f"--mlir-print-ir-tree-dir={folder}",
                "--mlir-elide-elementsattrs-if-larger=8",
                "--mlir-elide-resource-strings-if-larger=8",
            )
        dumps = (path.read_text(errors="replace") for path in Path(folder).rglob("*.mlir"))
        return sorted({op for dump in dumps for op in _ATEN_OP.findall(dump)})
