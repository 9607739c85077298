"""IREE's default and our winners against PyTorch's libraries, on an NVIDIA GPU. Prints a Markdown table.

python benchmarks/libraries.py [--op OP] [--only TEXT]... [--trials N] [--schedule KIND] [--out DIR]

Every time is kernel time from the CUDA profiler, and every output is compared with PyTorch's in f32.
Triton is `flex_attention` under `max-autotune`. cuDNN gets a sliding window as a dense mask.
Standard error says why a cell has no time, and the exit status is 1 if a tuned cell has none.
"""

import argparse
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import iree.runtime
import torch
from versus import flex, pytorch, table
from versus.cases import CASES, Case, selected
from versus.profiler import kernel_times
from versus.table import DEFAULT, TRITON, TUNED, Row
from versus.tuned import Program, SearchFailedError, tune

from tuner.errors import TunerError, one_line
from tuner.schedules.kinds import ANY, KINDS
from tuner.tuning.settings import DEFAULT_TRIALS, Settings

# Of the error in any row of an output, relative to that row's norm. Rounding to bf16 gives about 0.005.
TOLERANCE = 0.02


class Comparison:
    """One workload's contenders. Only those that give the right numbers are timed."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._row = Row(case.label)
        self._operands = pytorch.operands(case)
        self._expected = pytorch.expected(case, self._operands)
        self._calls: dict[str, Callable[[], object]] = {}
        torch.cuda.synchronize()

    def enter_iree(self, settings: Settings) -> None:
        arrays = [tensor.float().cpu().numpy() for tensor in self._operands]
        try:
            builds = tune(self._case, replace(settings, iree_flags=self._case.iree_flags))
        except (TunerError, SearchFailedError, subprocess.CalledProcessError) as error:
            self._row.faults[TUNED] = "failed", one_line(error)
            return
        self._row.winner, self._row.search_seconds = builds.winner, builds.seconds
        # The winner is first, so that it cannot inherit right numbers from memory that the default wrote.
        for name, module in {TUNED: builds.tuned, DEFAULT: builds.default}.items():
            try:
                if module is None:
                    raise SearchFailedError("the search could not time it")
                program = Program(self._case, builds, module, arrays)
                self._enter(name, program, torch.from_numpy(program.output()))
            except (TunerError, SearchFailedError) as error:
                self._row.faults[name] = "failed", one_line(error)

    def enter_libraries(self, triton_fault: str) -> None:
        calls = pytorch.libraries(self._case, self._operands)
        if triton_fault:
            self._row.faults[TRITON] = "refused", triton_fault
        elif self._case.request.op == "attention":
            calls[TRITON] = flex.flex(self._case, self._operands)
        for name, call in calls.items():
            try:
                self._enter(name, call, call())
            except RuntimeError as error:
                self._row.faults[name] = "refused", one_line(error)

    def timed(self) -> Row:
        self._row.times = kernel_times(self._calls)
        for name in self._calls.keys() - self._row.times.keys():
            self._row.faults[name] = "not seen", "the profiler recorded no kernel"
        return self._row

    def _enter(self, name: str, call: Callable[[], object], output: torch.Tensor) -> None:
        difference = output.to(self._expected).reshape(self._expected.shape) - self._expected
        error = (difference.norm(dim=-1) / self._expected.norm(dim=-1)).max().item()
        if error <= TOLERANCE:
            self._calls[name] = call
        else:
            self._row.faults[name] = "wrong", f"a row of its output is off by {error:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--op", choices=sorted({case.request.op for case in CASES}))
    parser.add_argument("--only", action="append", metavar="TEXT", help="rows whose first cell holds it")
    parser.add_argument("--trials", type=int, default=DEFAULT_TRIALS)
    parser.add_argument("--schedule", choices=(*KINDS, ANY), default=ANY)
    parser.add_argument("--out", type=Path, default=Path("results"))
    options = parser.parse_args()
    if not (cases := selected(options.op, options.only)):
        parser.error("no workload is selected")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no NVIDIA GPU")
    settings = Settings(devices=("cuda",), schedule=options.schedule, trials=options.trials, out=options.out)
    torch.backends.cudnn.benchmark = True
    iree.runtime.flags.parse_flags("--cuda_use_streams=true")
    warnings.filterwarnings("ignore", module="torch.profiler")

    start = time.monotonic()
    triton_faults = flex.fill_cache([case for case in cases if case.request.op == "attention"])
    print(f"Inductor's cache was filled in {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, measured, in µs\n")
    print(table.header(), flush=True)
    rows = []
    for case in cases:
        comparison = Comparison(case)
        comparison.enter_iree(settings)
        comparison.enter_libraries(triton_faults.get(case, ""))
        rows.append(comparison.timed())
        print(table.line(rows[-1]), flush=True)
        for name, (word, reason) in rows[-1].faults.items():
            print(f"{case.name}: {name}, {word}: {reason}", file=sys.stderr)
    print(table.footer(rows), flush=True)
    sys.exit(any(TUNED in row.faults for row in rows))


if __name__ == "__main__":
    main()
