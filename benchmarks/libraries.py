"""IREE's default and our winners against PyTorch's libraries, on an NVIDIA GPU. Prints a Markdown table.

python benchmarks/libraries.py [--op OP]... [--only TEXT]... [--unseen] [--[no-]tune-flags]
                               [--trials N] [--schedule KIND] [--out DIR]

Every time is kernel time from the CUDA profiler, and every output is compared with PyTorch's in f32.
A time is the sum of all of a call's kernels, and every contender stores the type of its inputs.
Triton is `torch.compile` under `max-autotune`, with no other backend, and `flex_attention` for attention.
cuDNN gets a sliding window as a dense mask. cuBLAS gets a bias and GELU apart or fused, whichever is faster.
Standard error says why a cell has no time, and the exit status is 1 if a tuned cell has none.
DIR/libraries.md has the table, the means and those reasons, and is renewed after each row.
All that PyTorch prints, such as Inductor's autotuning, goes to DIR/pytorch.log.
"""

import argparse
import contextlib
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from versus import inductor, pytorch, table
from versus.cases import CASES, TUNE_FLAGS, UNSEEN, Case, selected
from versus.comparison import compare
from versus.output import LOG_FILE
from versus.table import TRITON, TUNED, Row
from versus.worker import Worker

from tuner.schedules.kinds import ANY, KINDS
from tuner.tuning.settings import DEFAULT_TRIALS, Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--op", action="append", choices=sorted({case.request.op for case in CASES}))
    parser.add_argument("--only", action="append", metavar="TEXT", help="rows whose first cell holds it")
    parser.add_argument("--unseen", action="store_true", help="other shapes, to which nothing was fitted")
    parser.add_argument(
        "--tune-flags",
        action=argparse.BooleanOptionalAction,
        help="only, or not, the rows that search splits",
    )
    parser.add_argument("--trials", type=int, default=DEFAULT_TRIALS)
    parser.add_argument("--schedule", choices=(*KINDS, ANY), default=ANY)
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="of each search")
    parser.add_argument("--patience", type=float, default=180, metavar="SECONDS", help="for one step")
    parser.add_argument("--no-triton", action="store_true", help="saves Inductor's compiles")
    parser.add_argument("--out", type=Path, default=Path("results"))
    options = parser.parse_args()
    listed = UNSEEN if options.unseen else CASES + TUNE_FLAGS
    listed = [case for case in listed if options.tune_flags in (None, case.tune_flags)]
    if not (cases := selected(options.op, options.only, listed)):
        parser.error("no workload is selected")
    if not (gpu := pytorch.open_gpu()):
        parser.error("PyTorch finds no NVIDIA GPU")
    searching = {name: getattr(options, name) for name in ("schedule", "trials", "time_limit", "out")}
    settings = Settings(devices=("cuda",), **searching)
    options.out.mkdir(parents=True, exist_ok=True)
    log = options.out / LOG_FILE

    heading = f"{gpu}, measured, in µs\n\n{table.header()}"
    print(heading, flush=True)
    rows: list[Row] = []
    with contextlib.closing(Worker(partial(compare, settings), options.patience, log)) as worker:
        worker.start()
        without_triton = _without_triton(cases, log, wanted=not options.no_triton)
        for case in cases:
            faults = {TRITON: without_triton[case]} if case in without_triton else {}
            rows.append(worker.filled(case, Row(case.label, case.family, faults=faults)))
            print(table.line(rows[-1]), flush=True)
            sys.stderr.write(table.reasons(rows[-1:]))
            lines = [heading, *map(table.line, rows), table.footer(rows), "", table.reasons(rows)]
            (options.out / "libraries.md").write_text("\n".join(lines))
    print(table.footer(rows), flush=True)
    sys.exit(any(TUNED in row.faults for row in rows))


def _without_triton(cases: Sequence[Case], log: Path, *, wanted: bool) -> dict[Case, tuple[str, str]]:
    """Compiles for Triton, and returns the fault of each case in which it cannot take part."""
    if not wanted:
        return dict.fromkeys(cases, ("", ""))
    start = time.monotonic()
    reasons = inductor.fill_cache(cases, log)
    print(f"Inductor's cache was filled in {time.monotonic() - start:.0f} s", file=sys.stderr)
    return {case: ("refused", reason) for case, reason in reasons.items()}


if __name__ == "__main__":
    main()
