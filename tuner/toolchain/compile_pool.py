"""Runs the compiles of `check` and `upgrade` side by side."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self, TypeVar

from tuner.toolchain import builds
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import DEFAULT_DYNAMIC_SIZE
from tuner.toolchain.executables import Executable, split_program

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class CompilePool:
    """Runs compiles on `jobs` threads, and stops them when it is left."""

    def __init__(self, compiler: Compiler, jobs: int) -> None:
        self.compiler = compiler
        self.jobs = jobs
        self._pool = ThreadPoolExecutor(jobs)
        self._stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._stop.set()
        self._pool.shutdown(wait=failure is None, cancel_futures=True)

    def each(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        return self._pool.map(work, items)

    def split(
        self, program: str | Path, *, unfolded: bool = False, dynamic_size: int = DEFAULT_DYNAMIC_SIZE
    ) -> list[Executable]:
        return split_program(self.compiler, program, unfolded=unfolded, dynamic_size=dynamic_size)

    def configure(self, executable: Executable, spec: str) -> str:
        """The dispatch's IR once `spec` has run on it."""
        return builds.configure(self.compiler, executable.source, spec, self._stop)

    def build(self, executable: Executable, spec: str) -> builds.Build:
        job = builds.BuildJob(self.compiler, executable.source, spec, "kernel", builds.PATIENT_CPU_SECONDS)
        return builds.build(job, self._stop)
