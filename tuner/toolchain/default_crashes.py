"""Explains a crash of the compiler on a user's program, where no spec is involved."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path

from tuner.errors import COMPILE_FAILURES, ChildCrashError, CompileError
from tuner.toolchain.child import Child
from tuner.toolchain.compiler import NO_THREADS, PROGRAM_LIMITS, Compiler

_PRINTED_BEFORE = "iree-hal-configure-executables,iree-codegen-materialize-user-configs"
_DUMP_HEADING = re.compile(r"^// -----// IR Dump .*$", re.MULTILINE)
_FUNCTION = re.compile(r'func\.func @("[^"]*"|[\w$.-]+)')
_BACKTRACE = re.compile(r"^(?:Please report issues|Stack dump|.*Assertion .* failed)", re.MULTILINE)


def crash_on(subject: str, error: ChildCrashError, compiler: Compiler, cause: str = "") -> ChildCrashError:
    remedies = "leave out your IREE flags, " * bool(compiler.user_flags) + "change the op"
    advice = cause or (
        f"no spec was involved, so {remedies} or try another release of IREE (--verbose shows all its output)"
    )
    return ChildCrashError(f"IREE cannot compile {subject}: {error}; {advice}").detailed(error.details)


def crash_in_heuristics(
    error: ChildCrashError, compiler: Compiler, sources: Path, stage: Sequence[str], reader: Child
) -> ChildCrashError:
    """Compiles `sources` again, one dispatch after another, to learn which of them it was."""
    last = ""
    with contextlib.suppress(CompileError):
        try:
            compiler.run(sources, *stage, NO_THREADS, f"--mlir-print-ir-before={_PRINTED_BEFORE}")
        except ChildCrashError as again:
            last = _BACKTRACE.split(_DUMP_HEADING.split(again.details)[-1])[0]
    if (function := _FUNCTION.search(last)) is None:
        return crash_on("this program", error, compiler)
    cause = ""
    with contextlib.suppress(*COMPILE_FAILURES):
        cause = reader.call("tuner.toolchain.ir.crashed:known_cause", last, limits=PROGRAM_LIMITS)
    return crash_on(f"the dispatch {function[1]}", error, compiler, cause)
