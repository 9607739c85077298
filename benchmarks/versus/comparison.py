"""Checks and times the contenders for one workload."""

import contextlib
import re
import warnings
from collections.abc import Callable, Iterator
from functools import cache

import iree.runtime
import torch

from tuner.errors import one_line
from tuner.tuning.settings import Settings
from versus import inductor, pytorch
from versus.cases import Case
from versus.profiler import kernel_times
from versus.table import DEFAULT, TRITON, TUNED, Row
from versus.tuned import Builds, Program, SearchFailedError, tune

# Of the error in any row of an output, relative to that row's norm. Rounding to bf16 gives about 0.005.
TOLERANCE = 0.02

_LIBRARY_KERNEL = re.compile(r"(?!triton).*(gemm|gemv|nvjet|cutlass|cublas|cudnn|xmma)", re.IGNORECASE)


def compare(settings: Settings, case: Case, row: Row, announce: Callable[[str], None]) -> None:
    _prepare_process()
    comparison = _Comparison(case, row, announce)
    comparison.enter_libraries()
    comparison.enter_iree(settings)
    comparison.time()


@cache
def _prepare_process() -> None:
    pytorch.open_gpu()
    # Inductor only loads from its cache here, and a pool of compilers would take cores from the searches.
    inductor.compile_with(1)
    iree.runtime.flags.parse_flags("--cuda_use_streams=true")
    warnings.filterwarnings("ignore", module="torch.profiler")


class _Comparison:
    """Only the contenders that give the right numbers are timed."""

    def __init__(self, case: Case, row: Row, announce: Callable[[str], None]) -> None:
        self._case = case
        self._row = row
        self._announce = announce
        self._operands = pytorch.operands(case)
        self._expected = pytorch.expected(case, self._operands)
        self._calls: dict[str, Callable[[], object]] = {}
        torch.cuda.synchronize()

    def enter_libraries(self) -> None:
        for name, call in pytorch.libraries(self._case, self._operands).items():
            if name not in self._row.faults:
                with self._turn(name, "refused"):
                    self._enter(name, call, call())
        if TRITON not in self._row.faults:
            with self._turn(TRITON, "refused"):
                call = inductor.compiled(self._case, self._operands)
                self._enter(TRITON, call, call())

    def enter_iree(self, settings: Settings) -> None:
        builds = self._builds(settings)
        if builds is None:
            return
        arrays = [pytorch.on_host(self._case, tensor) for tensor in self._operands]
        # The winner is first, so that it cannot inherit right numbers from memory that the default wrote.
        for name, module in {TUNED: builds.tuned, DEFAULT: builds.default}.items():
            if name not in self._row.faults:
                with self._turn(name, "failed"):
                    if module is None:
                        raise SearchFailedError("the search could not time it")
                    program = Program(builds, module, arrays)
                    self._enter(name, program, torch.from_numpy(program.output()))

    def time(self) -> None:
        row, timings = self._row, kernel_times(self._calls, self._announce)
        for name in self._calls.keys() - timings.keys():
            row.faults[name] = "not seen", "the profiler recorded no kernel"
        row.times = {name: timing.us for name, timing in timings.items()}
        kernels = timings[TRITON].kernels if TRITON in timings else ()
        if foreign := [kernel for kernel in kernels if _LIBRARY_KERNEL.match(kernel)]:
            time = row.times.pop(TRITON)
            row.faults[TRITON] = (
                "refused",
                f"Inductor called a library's {foreign[0]:.80}, for {time:.1f} µs in all",
            )

    def _builds(self, settings: Settings) -> Builds | None:
        row = self._row
        if TUNED in row.faults and row.search_seconds is None:
            return None
        with self._turn(TUNED, "failed"):
            builds = tune(self._case, settings)
            # A second attempt finds its trials done.
            row.winner, row.search_seconds = builds.winner, row.search_seconds or builds.seconds
            return builds
        return None

    @contextlib.contextmanager
    def _turn(self, name: str, word: str) -> Iterator[None]:
        self._announce(name)
        try:
            yield
        except Exception as error:
            # This raises too if the CUDA context is spoilt, and the others then need a new process.
            torch.cuda.synchronize()
            self._row.faults[name] = word, one_line(error)

    def _enter(self, name: str, call: Callable[[], object], output: torch.Tensor) -> None:
        difference = output.to(self._expected).reshape(self._expected.shape) - self._expected
        error = (difference.norm(dim=-1) / self._expected.norm(dim=-1)).max().item()
        if error <= TOLERANCE:
            self._calls[name] = call
        else:
            self._row.faults[name] = "wrong", f"a row of its output is off by {error:.1%}"
