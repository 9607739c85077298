"""Compiles an empty module to learn what flags do, since a card has many names and a flag many forms."""

import re
from collections.abc import Callable
from pathlib import Path

from tuner.toolchain import guardian

# Calls the compiler with a source and further arguments.
Compile = Callable[..., object]

_TARGET = re.compile(r'#hal\.executable\.target<"([\w-]+)".*')
_ARCHITECTURE = re.compile(r'\b(?:arch|target_triple) = "(\w+)')


def architectures(run: Compile) -> set[str]:
    return {
        name
        for found in _TARGET.finditer(_empty_module(run, "preprocessing"))
        for name in _ARCHITECTURE.findall(found[0]) or [f"another {found[1]} target"]
    }


def writes_output(run: Compile) -> bool:
    return bool(_empty_module(run, "input"))


def _empty_module(run: Compile, phase: str) -> str:
    with guardian.scratch_folder() as folder:
        source, output = Path(folder) / "empty.mlir", Path(folder) / "output"
        source.write_text("module {}")
        run(source, f"--compile-to={phase}", "-o", output)
        return output.read_text(errors="replace") if output.exists() else ""
