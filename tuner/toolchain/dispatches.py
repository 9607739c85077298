"""Asks IREE to split a program into dispatches, and reads them back."""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tuner.errors import ChildCrashError, CompileError, InputError
from tuner.files.reading import BYTE_ORDER_MARKS, MIB, check_readable, decode
from tuner.toolchain import guardian
from tuner.toolchain.compiler import PROGRAM_LIMITS, Compiler
from tuner.toolchain.default_crashes import crash_in_heuristics, crash_on
from tuner.toolchain.readers import ir_reader
from tuner.toolchain.unlowered import explained
from tuner.values.auxiliary import primary_only
from tuner.values.dispatch import Program, Sizing
from tuner.values.graph import IrBlock
from tuner.values.split import ImportedOp

PROGRAM_SIZE_LIMIT = 16 * 1024 * MIB
DEFAULT_DYNAMIC_SIZE = 8

_DUMP_READER = "tuner.toolchain.ir.dumps:unconfigure_dump"
_PROGRAM_READER = "tuner.toolchain.ir.program:read_program"
_GRAPH_READER = "tuner.toolchain.ir.graphs:read_functions"
_IMPORT_READER = "tuner.toolchain.ir.imports:read_imported_ops"
_SPEC_PASS = "iree-codegen-materialize-user-configs"
_CONFIGURING = ("--compile-from=executable-sources", "--compile-to=executable-configurations")
_DEVICES_ADVICE = (
    "; name each device after --, as in '--iree-hal-target-device={0}[0]' '--iree-hal-target-device={0}[1]'"
)
_HEAD_BYTES = 64 * 1024
# Binary, and not MLIR's bytecode.
_OTHER_FORMAT = re.compile(rb"(?!ML\xefR).{0,7}[\x00-\x08]", re.DOTALL)
_DUMP = re.compile(r"^\s*hal\.executable\.variant ", re.MULTILINE)

Reader = Callable[[Sizing], Program]


@dataclass(frozen=True)
class Sources:
    """A program compiled as far as IREE goes before it consults a spec. A `dump` has no host code to run."""

    path: Path
    dump: bool


def compilable(source: str | Path, folder: Path) -> Path:
    """A file that IREE can parse, for a payload's text or a user's file. IREE refuses a byte-order mark."""
    if isinstance(source, Path) and not (head := _head(source)).startswith(BYTE_ORDER_MARKS):
        if _OTHER_FORMAT.match(head):
            raise InputError(
                f"{source} is not MLIR; an ONNX model's name must end in .onnx, and a PyTorch model must be"
                " a .pt2 file from torch.export.save"
            )
        return source
    plain = folder / "plain.mlir"
    plain.write_text(source if isinstance(source, str) else decode(source.read_bytes()), encoding="utf-8")
    return plain


def has_byte_order_mark(program: Path) -> bool:
    return _head(program).startswith(BYTE_ORDER_MARKS)


def lower_to_sources(compiler: Compiler, program: Path, folder: Path) -> Sources:
    """Takes all that `iree-compile` takes, and dumped dispatches and benchmarks too."""
    head, readable = _head(program), compilable(program, folder)
    sources = folder / "sources.mlirbc"
    try:
        if _DUMP.search(decode(head)):
            _check_dump_target(decode(head), compiler)
            # The reader may have started in another working folder.
            paths = readable.absolute(), sources.absolute()
            ir_reader().call(_DUMP_READER, *paths, limits=PROGRAM_LIMITS)
            return Sources(sources, dump=True)
        compiler.run(readable, "--compile-to=executable-sources", "--emit-mlir-bytecode", "-o", sources)
    except CompileError as error:
        line = error.place.rpartition(":")[2] if str(readable.absolute()) in error.place else ""
        advice = _DEVICES_ADVICE.format(compiler.target.traits.hal_device) * ("promised device" in str(error))
        place = f"{program}:{line}" if line else program
        cause = explained(error, compiler, readable)
        raise InputError(f"IREE cannot compile {place}: {cause}{advice}") from None
    except ChildCrashError as error:
        raise crash_on(str(program), error, compiler) from None
    return Sources(sources, dump=False)


@contextlib.contextmanager
def _sources_reader(compiler: Compiler, sources: Sources, runnable: bool) -> Iterator[Reader]:
    with guardian.scratch_folder() as folder:
        configured, seen = Path(folder) / "configured.mlirbc", Path(folder) / "seen"
        try:
            compiler.run(
                sources.path,
                *_CONFIGURING,
                "--iree-codegen-add-tuner-attributes",
                f"--mlir-print-ir-before={_SPEC_PASS}",
                f"--mlir-print-ir-tree-dir={seen}",
                "--emit-mlir-bytecode",
                "-o",
                configured,
            )
        except ChildCrashError as error:
            raise crash_in_heuristics(error, compiler, sources.path, _CONFIGURING, ir_reader()) from None

        def read(sizing: Sizing) -> Program:
            arguments = sources.path, seen, configured, sizing, runnable
            program: Program = ir_reader().call(_PROGRAM_READER, *arguments, limits=PROGRAM_LIMITS)
            dumped = replace(program, entry_points=(), obstacle="it is a dumped dispatch", dump=True)
            return dumped if sources.dump else program

        yield read


@contextlib.contextmanager
def program_reader(compiler: Compiler, source: str | Path, *, runnable: bool = False) -> Iterator[Reader]:
    """Compiles a payload's text or a user's file once, to be read at any sizes.

    With `runnable`, the dispatches that cannot be tuned get a harness too.
    """
    with guardian.scratch_folder() as folder:
        path = source if isinstance(source, Path) else compilable(source, Path(folder))
        try:
            sources = lower_to_sources(compiler, path, Path(folder))
        except (InputError, ChildCrashError) as error:
            if isinstance(source, Path):
                raise
            message = re.sub(rf"{re.escape(folder)}\S*:", "this workload:", str(error))
            raise type(error)(message).detailed(error.details) from None
        with _sources_reader(compiler, sources, runnable) as read:
            yield read if isinstance(source, Path) else lambda sizing: primary_only(read(sizing))


def read_sources(
    compiler: Compiler, sources: Sources, dynamic_size: int = DEFAULT_DYNAMIC_SIZE, *, runnable: bool = False
) -> Program:
    with _sources_reader(compiler, sources, runnable) as read:
        return read(Sizing(dynamic_size))


def read_program(
    compiler: Compiler, path: Path, dynamic_size: int = DEFAULT_DYNAMIC_SIZE, *, runnable: bool = False
) -> Program:
    with program_reader(compiler, path, runnable=runnable) as read:
        return read(Sizing(dynamic_size))


def read_payload(
    compiler: Compiler, payload: str, dynamic_size: int = DEFAULT_DYNAMIC_SIZE, *, runnable: bool = False
) -> Program:
    with program_reader(compiler, payload, runnable=runnable) as read:
        return read(Sizing(dynamic_size))


def read_graphs(
    compiler: Compiler, program: Path, names: tuple[str, ...], stage: str = "abi"
) -> dict[str, IrBlock]:
    """These functions as IREE imports them, before it optimises anything or forms dispatches."""
    with guardian.scratch_folder() as folder:
        imported = Path(folder) / "imported.mlir"
        compiler.run(program, f"--compile-to={stage}", "-o", imported)
        graphs: dict[str, IrBlock] = ir_reader().call(_GRAPH_READER, imported, names, limits=PROGRAM_LIMITS)
    return graphs


def read_payload_graph(compiler: Compiler, payload: str) -> IrBlock:
    """Its `main`, as a preprocessing spec leaves it."""
    with guardian.scratch_folder() as folder:
        return read_graphs(compiler, compilable(payload, Path(folder)), ("main",), "preprocessing")["main"]


def read_imported_ops(compiler: Compiler, source: str | Path) -> tuple[ImportedOp, ...]:
    """Those that a preprocessing spec could split. It runs after any passes that the user's flags name."""
    with guardian.scratch_folder() as folder:
        imported = Path(folder) / "imported.mlirbc"
        program = compilable(source, Path(folder))
        compiler.run(program, "--compile-to=preprocessing", "--emit-mlir-bytecode", "-o", imported)
        ops: tuple[ImportedOp, ...] = ir_reader().call(_IMPORT_READER, imported, limits=PROGRAM_LIMITS)
    return ops


def _head(program: Path) -> bytes:
    check_readable(program, PROGRAM_SIZE_LIMIT)
    try:
        with program.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {program}: {error.strerror}") from None


def _check_dump_target(head: str, compiler: Compiler) -> None:
    target = compiler.target
    backend = re.search(r'target\(?<"([\w-]+)", "[\w-]+"', head)
    arch = re.search(r'\barch = "(\w+)"', head)
    if backend and (backend[1] != target.traits.executable_backend or (arch and arch[1] != target.arch)):
        made_for = arch[1] if arch else "cpu"
        raise InputError(
            f"the dispatch was dumped for {made_for}, not {target.name}; pass --target {made_for}"
        )
