"""Splits a program into dispatches that compile alone, with all that is fused into them."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from tuner.errors import ChildCrashError, CompileError
from tuner.toolchain import guardian
from tuner.toolchain.compiler import PROGRAM_LIMITS, Compiler
from tuner.toolchain.dispatches import (
    DEFAULT_DYNAMIC_SIZE,
    compilable,
    lower_to_sources,
    read_sources,
)
from tuner.toolchain.readers import ir_reader
from tuner.values.dispatch import Dispatch
from tuner.values.problem import Problem

_SPLITTER = "tuner.toolchain.ir.splitting:split_executables"
_PREPROCESSING = "--iree-preprocessing-pass-pipeline=builtin.module(util.func({}))"
_MAKE_REGION = "iree-preprocessing-make-single-dispatch"
_FREEZE_REGIONS = "iree-dispatch-creation-convert-dispatch-regions-to-workgroups"


@dataclass(frozen=True)
class Executable:
    """One dispatch, with all that is fused into it. `dispatch` is None if IREE cannot configure it alone."""

    name: str
    dispatch: Dispatch | None
    source: str

    @property
    def problem(self) -> Problem | None:
        """None if it cannot be tuned."""
        return self.dispatch.problem if self.dispatch else None


def split_program(
    compiler: Compiler,
    program: str | Path,
    *,
    unfolded: bool = False,
    dynamic_size: int = DEFAULT_DYNAMIC_SIZE,
) -> list[Executable]:
    """Takes text or a file. With `unfolded`, a function is one dispatch whose ops keep their loops.

    IREE can form that dispatch only with static sizes, so the text may bring its own region.
    """
    passes = [_FREEZE_REGIONS] if "flow.dispatch.region" in str(program) else [_MAKE_REGION, _FREEZE_REGIONS]
    flags = (*compiler.user_flags, *([_PREPROCESSING.format(",".join(passes))] if unfolded else []))
    with guardian.scratch_folder() as scratch:
        folder = Path(scratch)
        path = program if isinstance(program, Path) else compilable(program, folder)
        sources = lower_to_sources(replace(compiler, user_flags=flags), path, folder)
        dispatches: dict[str, Dispatch] = {}
        # A dispatch that IREE cannot configure by itself may still compile with a spec.
        with contextlib.suppress(CompileError, ChildCrashError):
            dispatches = {d.name: d for d in read_sources(compiler, sources, dynamic_size).dispatches}
        found = ir_reader().call(_SPLITTER, sources.path, limits=PROGRAM_LIMITS)
    return [Executable(", ".join(names), dispatches.get(names[0]), source) for names, source in found]
