"""Asks IREE what a program takes: its arguments, its parameters and its devices."""

from collections.abc import Sequence
from pathlib import Path

from tuner.errors import CompileError
from tuner.toolchain import guardian
from tuner.toolchain.compiler import PROGRAM_LIMITS, Compiler
from tuner.toolchain.dispatches import compilable
from tuner.toolchain.readers import ir_reader
from tuner.toolchain.unlowered import explained
from tuner.values.parameters import ParameterFile, ProgramInterface


def read_interface(compiler: Compiler, program: Path) -> ProgramInterface:
    with guardian.scratch_folder() as folder:
        imported = Path(folder) / "imported.mlirbc"
        source = compilable(program, Path(folder))
        try:
            compiler.run(source, "--compile-to=preprocessing", "--emit-mlir-bytecode", "-o", imported)
        except CompileError as error:
            raise explained(error, compiler, source) from None
        interface: ProgramInterface = ir_reader().call(
            "tuner.toolchain.ir.entry_points:read_interface", imported, limits=PROGRAM_LIMITS
        )
    return interface


def parameter_sizes(files: Sequence[ParameterFile]) -> dict[tuple[str, str], int]:
    """In bytes, by scope and key."""
    sizes: dict[tuple[str, str], int] = ir_reader().call(
        "tuner.toolchain.parameters:read_sizes", files, limits=PROGRAM_LIMITS
    )
    return sizes
