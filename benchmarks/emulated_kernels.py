"""What the MFMA kernels execute on gfx942, as the emulator counts it. Prints Markdown tables.

python benchmarks/emulated_kernels.py [--table attention|products|ukernel]... [--only TEXT]... [--trials N]

attention  Each attention shape of `libraries.py`, and the first in f8.
products   Each matmul and convolution of `libraries.py`, its unseen ones too, and those of `sdxl-int8`.
ukernel    One matmul in f16, with the tiles of IREE's hand-written kernel and beside that kernel.

A workload of the first two is searched for an MI300X with no device. If IREE's default wins, the row is that
of the best trial. Each kernel is checked for its numbers and for races, and counted over the workgroups of
that check. A masked one is counted over its whole grid as well. The exit status is 1 if one of ours is wrong,
spills, uses scratch, or has a higher count than IREE's own.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from versus.cases import CASES, TUNE_FLAGS, UNSEEN, Case, selected
from versus.models import write_model

from tuner.emulator import MOST_STEPS
from tuner.emulator.assembly import read_kernel
from tuner.files.targets import load_target
from tuner.schedules.kinds import CONFIG, KERNEL
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan, program_of
from tuner.tuning.progress import Progress
from tuner.tuning.search.run import run_search
from tuner.tuning.settings import NO_DEVICE, Settings
from tuner.values.config import Config
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import Status
from tuner.values.target import intrinsic_named
from tuner.workers.cases import case_of
from tuner.workers.emulation import Emulation
from tuner.workloads.catalog import workload_for, workloads_for
from tuner.workloads.masks import Mask
from tuner.workloads.request import Request

TARGET = load_target("mi300x")
PRODUCTS = ("matmul", "contraction", "conv")
COLUMNS = (
    *("Workload", "Winner", "Intrinsic", "Numbers and races", "Spills", "Scratch accesses"),
    *("Other instructions per MFMA", "Bank conflicts per MFMA"),
)
SQUARE = Case("Square matmul", Request("matmul", "4096x4096x4096", transpose_b=True))
UKERNELS = "--iree-rocm-enable-tensor-ukernels"
LIKE_THE_UKERNEL = Config(
    **{
        "pipeline": "Kernel",
        "intrinsic": "MFMA_F32_16x16x16_F16",
        "tile_m": 256,
        "tile_n": 256,
        "tile_k": 64,
    },
    **{"subgroups_m": 2, "subgroups_n": 4, "subgroups_k": 1, "thread_n": 4, "stages": 1, "ping_pong": 1},
    waves_per_eu=2,
)

# The cells, and whether the kernel is sound.
Row = tuple[list[str], bool]


@dataclass(frozen=True)
class Tally:
    """`others` and `conflicts` are per MFMA. `products` are the MFMAs of the whole grid, if it has a mask."""

    fault: str
    spills: int | None
    scratch: int
    others: float
    conflicts: float
    products: int

    @property
    def is_sound(self) -> bool:
        return not (self.fault or self.spills or self.scratch)

    def cells(self, label: str, winner: str, config: Config) -> list[str]:
        shape = intrinsic_named(config["intrinsic"])
        figures = [str(self.spills), str(self.scratch), f"{self.others:.2f}", f"{self.conflicts:.2f}"]
        return [label, winner, f"{shape.m}×{shape.n}", self.fault or "right", *figures]


def tally(compiler: Compiler, dispatch: Dispatch, spec: str | None, mask: Mask | None = None) -> Tally:
    built = build(BuildJob(compiler, dispatch.harness, spec, "assembly"))
    emulation, kernel = Emulation(case_of(dispatch, 0, mask)), read_kernel(built.assembly)
    fault, execution = emulation.execute(kernel, built.grid, MOST_STEPS)
    counts = execution.counts
    return Tally(
        *(fault, built.kernel.spills, counts.scratch),
        *(counts.instructions / counts.matrix - 1, counts.bank_conflicts / counts.matrix),
        emulation.counts(kernel, built.grid, MOST_STEPS).matrix if mask else 0,
    )


def tiles_of(config: Config) -> str:
    return (
        "×".join(map(str, config.numbers("tile_m", "tile_n", "tile_k"))) + ", ping-pong" * config["ping_pong"]
    )


def searched(case: Case, kind: str, trials: int) -> Row:
    compiler = Compiler(TARGET, case.iree_flags)
    with tempfile.TemporaryDirectory() as out:
        model = write_model(case, Path(out) / "models") if case.layer else None
        request = Request("model") if model else case.request
        settings = Settings(
            target=TARGET.name,
            devices=(NO_DEVICE,),
            schedule=kind,
            trials=trials,
            out=Path(out),
            iree_flags=case.iree_flags,
        )
        (result,) = run_search(request, model, settings, Progress()).results
        (group,) = make_plan(compiler, workloads_for(request, model, TARGET).listed[0].workload).groups
    built = [trial for trial in result.trials if not trial.measurement.failed]
    if not built or any(trial.measurement.status is Status.WRONG_RESULT for trial in result.trials):
        return [case.label, "a trial is wrong, or none was built", *[""] * (len(COLUMNS) - 2)], False
    config = (
        result.config if result.written else min(built, key=lambda trial: trial.measurement.time_us).config
    )
    spec = marked_entry(render_entry(group.problem, TARGET, config)).text
    found = tally(compiler, group.dispatches[0], spec, group.mask)
    winner = tiles_of(config) if case.request.op in PRODUCTS else kind
    cells = found.cells(case.label, winner if result.written else f"the default, over {winner}", config)
    if case.request.op in PRODUCTS:
        return cells, found.is_sound
    shape = intrinsic_named(config["intrinsic"])
    unmasked = group.problem.flops / (2 * shape.m * shape.n * shape.k)
    share = f"{found.products / unmasked:.1%}" if case.mask else ""
    return [*cells, share], found.is_sound


def attention(only: list[str] | None, trials: int) -> Iterator[Row]:
    if cases := selected("attention", only):
        in_f8 = replace(cases[0], request=replace(cases[0].request, dtype="f8"))
        yield searched(cases[0], CONFIG, trials)
        yield from (searched(case, KERNEL, trials) for case in (*cases, in_f8))


def products(only: list[str] | None, trials: int) -> Iterator[Row]:
    suite = [listed.item.request for listed in workloads_for(Request("suite"), "sdxl-int8", TARGET).listed]
    cases = [replace(case, tune_flags=False) for case in (*CASES, *TUNE_FLAGS, *UNSEEN)]
    cases += [Case(f"sdxl-int8 {request.op}", request) for request in suite]
    return (searched(case, KERNEL, trials) for case in selected(PRODUCTS, only, cases))


def ukernel(only: list[str] | None, _: int) -> Iterator[Row]:
    if not selected(None, only, [SQUARE]):
        return
    workload, plain = workload_for(SQUARE.request, TARGET), Compiler(TARGET)
    flagged = Compiler(TARGET, (UKERNELS,))
    (dispatch,), (taken,) = (program_of(compiler, workload).dispatches for compiler in (plain, flagged))
    if "pingpong_large_f16" not in build(BuildJob(flagged, taken.executable, None, "kernel")).configured:
        raise SystemExit(f"this IREE does not give {SQUARE.label} its kernel of 256×256×64")
    theirs = tally(flagged, taken, None)
    yield theirs.cells(SQUARE.label, f"IREE with `{UKERNELS}`", LIKE_THE_UKERNEL), True
    ours = tally(plain, dispatch, marked_entry(render_entry(dispatch.problem, TARGET, LIKE_THE_UKERNEL)).text)
    is_level = ours.others <= theirs.others and ours.conflicts <= theirs.conflicts
    yield ours.cells(SQUARE.label, tiles_of(LIKE_THE_UKERNEL), LIKE_THE_UKERNEL), ours.is_sound and is_level


TABLES = {
    "attention": (attention, (*COLUMNS, "Share of the unmasked MFMAs")),
    "products": (products, COLUMNS),
    "ukernel": (ukernel, ("Workload", "Kernel", *COLUMNS[2:])),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--table", action="append", choices=TABLES)
    parser.add_argument("--only", action="append", metavar="TEXT", help="rows whose first cell holds it")
    parser.add_argument("--trials", type=int, default=32)
    options = parser.parse_args()
    verdicts = []
    for rows, columns in (TABLES[name] for name in options.table or TABLES):
        for number, (cells, is_sound) in enumerate(rows(options.only, options.trials)):
            if number == 0:
                print("\n" * bool(verdicts) + f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
            print(f"| {' | '.join(cells)} |", flush=True)
            verdicts.append(is_sound)
    if not verdicts:
        parser.error("no workload is selected")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
