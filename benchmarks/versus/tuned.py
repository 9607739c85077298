"""Searches a workload, then builds it as a user would and loads it into this process."""

import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from tuner.reference.arrays import numpy_type, packed, unpacked
from tuner.toolchain.installation import compiler_path
from tuner.toolchain.runtime import View, dtype_of, session
from tuner.tuning.plan import program_of
from tuner.tuning.progress import Progress
from tuner.tuning.search.run import run_search
from tuner.tuning.search.setup import opened
from tuner.tuning.settings import Settings
from tuner.values.dispatch import EntryPoint
from versus.cases import Case


class SearchFailedError(Exception):
    pass


@dataclass(frozen=True)
class Builds:
    """`default` is None if IREE's default fails. `seconds` are those of the search."""

    winner: str
    seconds: float
    uri: str
    entry: EntryPoint
    tuned: bytes
    default: bytes | None


def tune(case: Case, settings: Settings) -> Builds:
    start = time.monotonic()
    run = run_search(case.request, None, settings, Progress())
    seconds = time.monotonic() - start
    if run.failed:
        reasons = [*(result.verdict for result in run.results), *(skipped.reason for skipped in run.skipped)]
        raise SearchFailedError("; ".join(reasons))
    (result,) = run.results
    with opened(case.request, None, settings, Progress()) as setup, ThreadPoolExecutor() as threads:
        workload, compiler = setup.workloads.listed[0].workload, setup.testbed.compiler
        build = partial(threads.submit, _compiled, workload.source)
        tuned, default = build(run.iree_flags), result.default_us and build(compiler.flags())
        return Builds(
            result.config["pipeline"] if result.config else "the default",
            seconds,
            setup.testbed.hardware.devices[0].uri,
            program_of(compiler, workload).entry_points[0],
            tuned.result(),
            default.result() if default else None,
        )


def _compiled(payload: str, flags: Sequence[str]) -> bytes:
    return subprocess.check_output([compiler_path(), "-", *flags], input=payload.encode())


class Program:
    """A build with its inputs on the device. `operands` are in the payload's layouts."""

    def __init__(self, builds: Builds, module: bytes, operands: Sequence[np.ndarray]) -> None:
        self._device = session(builds.uri, serving=True)
        self._module = self._device.load(module)
        self._function = builds.entry.name
        arguments = builds.entry.arguments
        self._inputs = [
            self._device.upload(packed(array.astype(numpy_type(a.dtype)), a.dtype), a.dtype, a.shape)
            for array, a in zip(operands, arguments, strict=True)
        ]

    def __call__(self) -> View:
        return self._module.call(self._function, *self._inputs)[0]

    def output(self) -> np.ndarray:
        view = self()
        return unpacked(self._device.download(view), view.shape, dtype_of(view)).astype(np.float32)
