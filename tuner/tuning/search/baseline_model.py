"""What a tuned model is compared with: its untuned build, and the outputs of the reference."""

import contextlib
import math
import threading
import time
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

import psutil

from tuner.errors import COMPILE_FAILURES, ChildCrashError, ChildTimeoutError
from tuner.log import logging_threads
from tuner.specs.proof import compile_program
from tuner.toolchain import guardian
from tuner.toolchain.child import Child
from tuner.toolchain.compiler import PROGRAM_LIMITS
from tuner.toolchain.dispatches import compilable, read_graphs
from tuner.toolchain.interfaces import read_interface
from tuner.toolchain.limits import GIB
from tuner.tuning.plan import Plan
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import EntryPoint, Program
from tuner.values.dtypes import narrowest
from tuner.values.graph import IrBlock
from tuner.workers.cases import EndToEndCase, ReferenceRun

_Result = TypeVar("_Result")
_References = dict[EntryPoint, ReferenceRun | str]

# Beyond these, the reference would take minutes, or several times the model's size in memory.
_MOST_FLOPS = 5e12
_MOST_BYTES = 2 << 30
# What is begun only at the end of a search gets this long, even past the deadline.
_LATE_SECONDS = 60
_TOO_LARGE = "the model is too large for the reference"


class BaselineModel:
    """Neither depends on a spec, so one serves any number of checks, and `start` begins both early.

    What began early is waited for only until `deadline`, which is on the clock of `time.monotonic`.
    """

    def __init__(self, testbed: Testbed, plan: Plan, deadline: float = math.inf) -> None:
        self.compiler = testbed.compiler
        self._testbed = testbed
        self._plan = plan
        self._deadline = deadline
        self.started = False
        self._stop_compile, self._stop_reference = threading.Event(), threading.Event()
        self._threads = logging_threads(2)
        self._scratch = guardian.scratch_folder()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_compile.set()
        self._stop_reference.set()
        self._threads.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def start(self) -> None:
        """On the CPU it does nothing, since the work would disturb the measurements."""
        testbed, plan = self._testbed, self._plan
        if testbed.measuring and testbed.target.is_gpu and not (plan.is_single_op or plan.program.obstacle):
            self.started = True
            _ = self.source, self._module, self._references, self._shaken

    @cached_property
    def source(self) -> Path:
        """A module holds its source's path, so only builds of one file can be seen to be the same."""
        return compilable(self._plan.workload.source, Path(self._scratch.name))

    def obstacle(self) -> str:
        """Why the model cannot be run, if it cannot."""
        return self._plan.program.obstacle or _lack_of_memory(self._case.result())

    def module(self) -> bytes | None:
        """None if the time is up. Raises if IREE's default does not compile."""
        return self._awaited(self._module, self._stop_compile)

    def case(self, tuned: bytes) -> EndToEndCase:
        case, references = self._case.result(), self._awaited(self._references, self._stop_reference)
        if references is None:
            references = dict.fromkeys(case.entry_points, "the reference did not end within the time limit")
        elif self.started and self._shaken.done() and not self._shaken.exception():
            references = self._shaken.result()
        return replace(case, tuned=tuned, references=references, hurried=self._deadline < math.inf)

    def _awaited(self, work: Future[_Result], stop: threading.Event) -> _Result | None:
        """Work that is given up is stopped, since it would disturb the measurement that follows."""
        seconds = max(self._deadline - time.monotonic(), 0 if self.started else _LATE_SECONDS)
        with contextlib.suppress(TimeoutError, CancelledError):
            return work.result(None if seconds == math.inf else seconds)
        stop.set()
        return None

    @cached_property
    def _module(self) -> Future[bytes]:
        return self._threads.submit(
            compile_program, self.compiler, self.source, None, stop=self._stop_compile, yielding=self.started
        )

    @cached_property
    def _case(self) -> Future[EndToEndCase]:
        return self._threads.submit(self._read_case)

    @cached_property
    def _references(self) -> Future[_References]:
        return self._threads.submit(self._run_references, self._case)

    @cached_property
    def _shaken(self) -> Future[_References]:
        """Only outputs beyond the plain tolerance need these, and nobody waits for them."""

        def shake(case: Future[EndToEndCase], plain: Future[_References]) -> _References:
            return self._in_child("shake_references", replace(case.result(), references=plain.result()))

        return self._threads.submit(shake, self._case, self._references)

    def _in_child(self, function: str, case: EndToEndCase) -> _References:
        with Child(self._stop_reference) as child:
            found: _References = child.call(
                f"tuner.workers.model_data:{function}", case, limits=PROGRAM_LIMITS
            )
        return found

    @property
    def _programs(self) -> list[Program]:
        return list(self._plan.programs.values()) or [self._plan.program]

    def _read_case(self) -> EndToEndCase:
        workload, program = self._plan.workload, self._plan.program
        interface = read_interface(self.compiler, self.source)
        return EndToEndCase(
            entry_points=tuple(dict.fromkeys(entry for own in self._programs for entry in own.entry_points)),
            precision=narrowest(dispatch.precision for dispatch in program.dispatches),
            seed=self._testbed.seed,
            recipe=workload.recipe,
            untuned=b"",
            tuned=b"",
            graphs={} if workload.recipe else self._graphs(),
            inputs=workload.inputs,
            parameters=interface.parameters,
            devices=interface.devices,
            parameter_files=workload.parameters,
        )

    def _graphs(self) -> dict[str, IrBlock] | str:
        if min(map(_flops, self._programs)) > _MOST_FLOPS or self.source.stat().st_size > _MOST_BYTES:
            return _TOO_LARGE
        names = tuple(entry.name for entry in self._plan.program.entry_points)
        try:
            return read_graphs(self.compiler, self.source, names)
        except COMPILE_FAILURES as error:
            return f"the reference cannot read the model: {error}"

    def _run_references(self, reading: Future[EndToEndCase]) -> _References:
        case = reading.result()
        if case.recipe or isinstance(case.graphs, str) or _lack_of_memory(case):
            return {}
        small = {entry for own in self._programs if _flops(own) <= _MOST_FLOPS for entry in own.entry_points}
        references: _References = dict.fromkeys(case.entry_points, _TOO_LARGE)
        try:
            references |= self._in_child("run_references", replace(case, entry_points=tuple(small)))
        except (ChildCrashError, ChildTimeoutError) as error:
            references |= dict.fromkeys(small, f"the reference stopped: {error}")
        return references


def _lack_of_memory(case: EndToEndCase) -> str:
    """Made-up weights are held by the reference and the runner, and on the CPU by each build too."""
    size = 0 if case.parameter_files else sum(each.tensor.byte_size for each in case.parameters)
    if 4 * size <= psutil.virtual_memory().total:
        return ""
    return f"this host cannot make up its {size / GIB:,.0f} GiB of weights; give them with --parameters"


def _flops(program: Program) -> int:
    return sum(d.calls * d.problem.flops for d in program.dispatches if d.problem)
