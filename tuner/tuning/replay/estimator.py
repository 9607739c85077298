"""Estimates a table's rows as a search with no GPU does: by compiling them."""

import contextlib
from collections.abc import Callable, Iterator

from tuner.cost.estimate import estimate_us
from tuner.errors import COMPILE_FAILURES, IllegalConfigError, InputError
from tuner.knobs import KNOBS
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.toolchain.builds import BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.replay.tables import Table
from tuner.tuning.settings import Settings
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Source, Status
from tuner.workers.local import LocalWorkers
from tuner.workloads.payloads import payload_for


@contextlib.contextmanager
def estimator(table: Table, iree_flags: tuple[str, ...] = ()) -> Iterator[Callable[[Config], Measurement]]:
    """The function is thread-safe, and never sees the table's times."""
    target, compiler = table.target, Compiler(table.target, iree_flags)
    dispatches = read_payload(compiler, payload_for(table.problem)).dispatches
    found = [(dispatch.problem, dispatch.executable) for dispatch in dispatches if dispatch.problem]
    if not found:
        raise InputError(f"IREE makes no tunable dispatch of the table's op on {target.name}")
    problem, executable = found[0]
    workers = LocalWorkers(usable_cores(), Settings.cache_size << 20)

    def estimate(recorded: Config) -> Measurement:
        config = Config({name: value for name, value in recorded.items() if name in KNOBS})
        try:
            spec = marked_entry(render_entry(problem, target, config))
            build = workers.build(BuildJob(compiler, executable, spec.text, "kernel"))
        except (IllegalConfigError, *COMPILE_FAILURES) as error:
            return Measurement(Status.COMPILE_FAILED, Source.ESTIMATED, error=str(error))
        if not spec.shows_in(build.configured):
            return Measurement(
                Status.NOT_APPLIED, Source.ESTIMATED, error="the entry did not match the dispatch"
            )
        time_us = estimate_us(problem, target, config, build.kernel)
        return Measurement(Status.OK, Source.ESTIMATED, time_us, kernel=build.kernel)

    try:
        yield estimate
    finally:
        workers.cancel()
        workers.close()
