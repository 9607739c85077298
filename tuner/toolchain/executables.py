"""Compiles a program's dispatches one at a time, as they really are, so that one fault hides no other."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

from tuner.errors import CompileError
from tuner.toolchain import builds, guardian
from tuner.toolchain.compiler import PROGRAM_LIMITS, Compiler
from tuner.toolchain.dispatches import compilable, ir_reader, lower_to_sources, read_sources
from tuner.values.problem import Problem

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_SPLITTER = "tuner.toolchain.ir.splitting:split_executables"
_UNFOLDED = (
    "--iree-preprocessing-pass-pipeline=builtin.module(util.func("
    "iree-preprocessing-make-single-dispatch,iree-dispatch-creation-convert-dispatch-regions-to-workgroups))"
)


@dataclass(frozen=True)
class Executable:
    """One dispatch, with all that is fused into it. `problem` is None if it cannot be tuned."""

    name: str
    problem: Problem | None
    source: str


def verify_spec(compiler: Compiler, spec: str) -> None:
    """Raises one of COMPILE_FAILURES unless IREE parses and verifies the text."""
    with guardian.scratch_folder() as folder:
        # IREE must run some stage, and this one finds nothing to do in a spec.
        compiler.run(compilable(spec, Path(folder)), "--compile-from=input", "--compile-to=abi")


class Workshop:
    """Runs compiles on `jobs` threads, and stops them when it is left."""

    def __init__(self, compiler: Compiler, jobs: int) -> None:
        self.compiler = compiler
        self._pool = ThreadPoolExecutor(jobs)
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown(wait=failure is None, cancel_futures=True)

    def each(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        return self._pool.map(work, items)

    def split(self, program: str | Path, *, unfolded: bool = False) -> list[Executable]:
        """Takes text or a file. With `unfolded`, a function is one dispatch whose ops keep their loops."""
        flags = (*self.compiler.user_flags, *([_UNFOLDED] if unfolded else []))
        with guardian.scratch_folder() as scratch:
            folder = Path(scratch)
            path = program if isinstance(program, Path) else compilable(program, folder)
            sources = lower_to_sources(replace(self.compiler, user_flags=flags), path, folder)
            problems: dict[str, Problem | None] = {}
            # A dispatch that IREE cannot configure by itself may still compile with a spec.
            with contextlib.suppress(CompileError):
                problems = {d.name: d.problem for d in read_sources(self.compiler, sources).dispatches}
            found = ir_reader().call(_SPLITTER, sources.path, limits=PROGRAM_LIMITS)
        return [Executable(", ".join(names), problems.get(names[0]), source) for names, source in found]

    def configure(self, executable: Executable, spec: str) -> str:
        """The dispatch's IR once `spec` has run on it."""
        return builds.configure(self.compiler, executable.source, spec, self._stop)

    def build(self, executable: Executable, spec: str) -> builds.Build:
        job = builds.BuildJob(self.compiler, executable.source, spec, "kernel", builds.PATIENT_CPU_SECONDS)
        return builds.build(job, self._stop)
