"""Compiles per second through the local workers, with the cache off. It needs no GPU.

python benchmarks/compile_throughput.py [WORKERS...]

Every pool compiles the same distinct candidates of one attention dispatch, once for each of its workers,
so each rate is over the same mix of work.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tuner.files.targets import load_target
from tuner.schedules.space import legal_configs
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.builds import BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import host_processor, usable_cores
from tuner.tuning.plan import make_plan
from tuner.workers.local import LocalWorkers
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

TARGET = "mi300x"
REQUEST = Request("attention", "2x10x4096x64", "f16")
CANDIDATES = 8


def candidates() -> list[BuildJob]:
    target = load_target(TARGET)
    compiler = Compiler(target)
    (group,) = make_plan(compiler, workload_for(REQUEST, target)).groups
    configs = random.Random(0).sample(legal_configs(group.problem, target), CANDIDATES)
    specs = (render_library([render_entry(group.problem, target, config)]) for config in configs)
    return [BuildJob(compiler, group.dispatches[0].executable, spec, "kernel") for spec in specs]


def measure(jobs: list[BuildJob], count: int) -> tuple[float, int]:
    """The seconds taken, and how many different kernels came out."""
    with closing(LocalWorkers(count, cache_bytes=0)) as workers, ThreadPoolExecutor(count) as threads:
        start = time.perf_counter()
        kernels = {build.kernel.digest for build in threads.map(workers.build, jobs)}
        return time.perf_counter() - start, len(kernels)


def main(counts: list[int]) -> None:
    print(f"{host_processor().name}, {usable_cores()} cores; attention {REQUEST.shape} for {TARGET}")
    jobs = candidates()
    measure(jobs[:1], 1)  # Brings the compiler into the page cache.
    rates = []
    for count in counts:
        seconds, kernels = measure(jobs * count, count)
        rates.append(len(jobs) * count / seconds)
        print(
            f"{count:3} workers: {len(jobs) * count:4} compiles of {kernels} kernels in {seconds:5.1f} s,"
            f" {rates[-1]:5.2f} a second, {rates[-1] / rates[0]:4.1f}x the rate of {counts[0]}",
            flush=True,
        )


if __name__ == "__main__":
    main([int(argument) for argument in sys.argv[1:]] or [1, 4, 16])
