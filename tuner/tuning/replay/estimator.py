"""Estimates a table's rows as a search with no GPU does: by compiling them."""

import contextlib
from collections.abc import Callable, Iterator

from tuner.cost.estimate import estimate_us
from tuner.cost.tiles import USUAL_WAVES_PER_EU
from tuner.errors import COMPILE_FAILURES, IllegalConfigError, InputError
from tuner.spaces.legal import SCRIPT
from tuner.specs.blocks import render_library
from tuner.specs.entries import render_entry
from tuner.toolchain.builds import BuildJob
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.dispatches import read_payload
from tuner.tuning.replay.tables import CONFIG_KNOBS, Table
from tuner.tuning.settings import Settings
from tuner.values.config import Config
from tuner.values.dispatch import APPLIED_MARKER
from tuner.values.measurement import Measurement, Source, Status
from tuner.values.target import Target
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
        config = _completed(recorded, target)
        try:
            spec = render_library([render_entry(problem, target, config)])
            build = workers.build(BuildJob(compiler, executable, spec, "kernel"))
        except (IllegalConfigError, *COMPILE_FAILURES) as error:
            return Measurement(Status.COMPILE_FAILED, Source.ESTIMATED, error=str(error))
        if APPLIED_MARKER not in build.configured:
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


def _completed(config: Config, target: Target) -> Config:
    """Drops the columns that are no knob of ours. A knob that is not recorded is what the prior assumes."""
    if config["pipeline"] != SCRIPT:
        config = Config({name: value for name, value in config.items() if name in CONFIG_KNOBS})
    if config["pipeline"] not in ("TileAndFuse", "VectorDistribute"):
        return config
    usual = (
        {"prefetch": 2, "waves_per_eu": USUAL_WAVES_PER_EU} if target.backend == "hip" else {"prefetch": 2}
    )
    return Config(usual, **config)
