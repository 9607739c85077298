"""Searches a workload, then builds it as a user would and loads it into this process."""

import contextlib
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from tuner.reference.arrays import numpy_type, packed, unpacked
from tuner.toolchain.compiler import NO_THREADS, Compiler
from tuner.toolchain.devices import survey
from tuner.toolchain.dispatches import compilable
from tuner.toolchain.installation import compiler_path
from tuner.toolchain.runtime import View, dtype_of, session
from tuner.tuning.plan import program_of
from tuner.tuning.progress import Progress
from tuner.tuning.search.run import run_search
from tuner.tuning.settings import Settings
from tuner.tuning.trials.hardware import choose_hardware
from tuner.values.dispatch import EntryPoint
from tuner.values.target import Target
from tuner.workloads.catalog import workloads_for
from tuner.workloads.request import Request
from versus.cases import Case
from versus.models import write_model


class SearchFailedError(Exception):
    pass


@dataclass(frozen=True)
class Builds:
    """`winner` names that of each dispatch. `default` is None if it fails. `seconds` are the search's."""

    winner: str
    seconds: float
    uri: str
    entry: EntryPoint
    tuned: bytes
    default: bytes | None


def tune(case: Case, settings: Settings) -> Builds:
    """The default is compiled during the search, and so costs no time of its own."""
    target, uri = _hardware(settings)
    compiler = Compiler(target, case.iree_flags)
    settings = replace(settings, iree_flags=case.iree_flags, tune_flags=case.tune_flags)
    model = write_model(case, settings.out / "models") if case.layer else None
    request = Request("model") if model else case.request
    workload = workloads_for(request, model, target).listed[0].workload
    with _compiling(workload.source, compiler.flags()) as default:
        start = time.monotonic()
        run = run_search(request, model, settings, Progress())
        seconds = time.monotonic() - start
        if run.failed:
            reasons = [
                *(result.verdict for result in run.results),
                *(skipped.reason for skipped in run.skipped),
            ]
            raise SearchFailedError("; ".join(reasons))
        winners = [result.config["pipeline"] if result.config else "the default" for result in run.results]
        # With threads, a compile that loads a spec can deadlock. These programs are too small to need them.
        with _compiling(workload.source, (*run.iree_flags, NO_THREADS)) as tuned:
            entry = program_of(compiler, workload).entry_points[0]
            if (module := tuned()) is None:
                raise SearchFailedError("the program does not compile with the search's flags")
        timed = any(result.default_us for result in run.results)
        return Builds(" + ".join(winners), seconds, uri, entry, module, default() if timed else None)


@cache
def _hardware(settings: Settings) -> tuple[Target, str]:
    hardware = choose_hardware(settings, survey())
    return hardware.target, hardware.devices[0].uri


@contextlib.contextmanager
def _compiling(source: str | Path, flags: Sequence[str]) -> Iterator[Callable[[], bytes | None]]:
    """Starts a compile, and gives a function that waits for its module."""
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "module.vmfb"
        with subprocess.Popen(
            [compiler_path(), compilable(source, Path(folder)), "-o", module, *flags]
        ) as process:
            try:
                yield lambda: None if process.wait() else module.read_bytes()
            finally:
                process.kill()


class Program:
    """A build with its inputs on the device. `operands` are in the payload's layouts."""

    def __init__(self, builds: Builds, module: bytes, operands: Sequence[np.ndarray]) -> None:
        self._device = session(builds.uri, serving=True)
        self._module = self._device.load(module)
        self._function = builds.entry.name
        arguments = builds.entry.arguments
        self._inputs = [
            self._device.upload(
                packed(array.astype(numpy_type(a.dtype), copy=False), a.dtype), a.dtype, a.shape
            )
            for array, a in zip(operands, arguments, strict=True)
        ]

    def __call__(self) -> View:
        return self._module.call(self._function, *self._inputs)[0]

    def output(self) -> np.ndarray:
        view = self()
        return unpacked(self._device.download(view), view.shape, dtype_of(view)).astype(np.float32)
