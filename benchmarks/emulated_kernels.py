"""What the MFMA kernel executes on gfx942, as the emulator counts it. Prints a Markdown table.

python benchmarks/emulated_kernels.py [--only TEXT]... [--trials N]

Each attention shape of `libraries.py`, and the first in f8, is searched for an MI300X with no device. The
winner is checked for its numbers and for races, and counted over the workgroups of that check. A masked one
is counted over its whole grid as well. The exit status is 1 if a winner is wrong, spills or uses scratch.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from versus.cases import Case, selected

from tuner.emulator import MOST_STEPS
from tuner.emulator.assembly import read_kernel
from tuner.files.targets import load_target
from tuner.schedules.kinds import CONFIG, KERNEL
from tuner.toolchain.builds import BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.run import run_search
from tuner.tuning.settings import NO_DEVICE, Settings
from tuner.values.target import intrinsic_named
from tuner.workers.cases import case_of
from tuner.workers.emulation import Emulation
from tuner.workloads.catalog import workload_for

TARGET = load_target("mi300x")
COLUMNS = (
    *("Workload", "Winner", "Intrinsic", "Numbers and races", "Spills", "Scratch accesses"),
    *("Other instructions per MFMA", "Bank conflicts per MFMA", "Share of the unmasked MFMAs"),
)


def cells_of(case: Case, kind: str, trials: int) -> tuple[list[str], bool]:
    """A row of the table, and whether the winner is sound."""
    with tempfile.TemporaryDirectory() as out:
        settings = Settings(
            target=TARGET.name,
            devices=(NO_DEVICE,),
            schedule=kind,
            trials=trials,
            out=Path(out),
            iree_flags=case.iree_flags,
        )
        run = run_search(case.request, None, settings, Progress())
        (result,) = run.results
        if not result.written:
            return [case.label, "the default", *[""] * (len(COLUMNS) - 2)], False
        spec = Path(run.spec).read_text()
    compiler = Compiler(TARGET, case.iree_flags)
    (group,) = make_plan(compiler, workload_for(case.request, TARGET)).groups
    built = build(BuildJob(compiler, group.dispatches[0].harness, spec, "assembly"))
    emulation, kernel = Emulation(case_of(group.dispatches[0], 0, group.mask)), read_kernel(built.assembly)
    fault, execution = emulation.execute(kernel, built.grid, MOST_STEPS)
    counts, shape = execution.counts, intrinsic_named(result.config["intrinsic"])
    share = ""
    if case.mask:
        unmasked = group.problem.flops / (2 * shape.m * shape.n * shape.k)
        share = f"{emulation.counts(kernel, built.grid, MOST_STEPS).matrix / unmasked:.1%}"
    cells = [
        *(case.label, kind, f"{shape.m}×{shape.n}", fault or "right", built.kernel.spills, counts.scratch),
        f"{counts.instructions / counts.matrix - 1:.2f}",
        f"{counts.bank_conflicts / counts.matrix:.2f}",
        share,
    ]
    return list(map(str, cells)), not (fault or built.kernel.spills or counts.scratch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", metavar="TEXT", help="rows whose first cell holds it")
    parser.add_argument("--trials", type=int, default=32)
    options = parser.parse_args()
    if not (cases := selected("attention", options.only)):
        parser.error("no workload is selected")
    in_f8 = replace(cases[0], request=replace(cases[0].request, dtype="f8"))
    print(f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
    sound = True
    for case, kind in [(cases[0], CONFIG), *((case, KERNEL) for case in (*cases, in_f8))]:
        cells, own = cells_of(case, kind, options.trials)
        print(f"| {' | '.join(cells)} |", flush=True)
        sound &= own
    return int(not sound)


if __name__ == "__main__":
    sys.exit(main())
