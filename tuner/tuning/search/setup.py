"""Opens a run. Every check of the user's input happens here, before any file changes."""

import contextlib
import hashlib
import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.files.writing import check_writable
from tuner.specs.reading.library import Library
from tuner.specs.spec_file import SpecFile
from tuner.specs.staleness import refuse_stale
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.installation import iree_version
from tuner.tuning.progress import Progress
from tuner.tuning.search.context import Context
from tuner.tuning.settings import Settings
from tuner.tuning.trials.hardware import Hardware, choose_hardware
from tuner.workers.interface import Workers
from tuner.workers.local import LocalWorkers
from tuner.workloads.catalog import Workloads, workloads_for
from tuner.workloads.request import Request


@contextlib.contextmanager
def opened(
    request: Request, file: str | Path | None, settings: Settings, progress: Progress
) -> Iterator[tuple[Context, Workloads]]:
    iree_version()
    if settings.target.strip().lower() != "auto":
        # A wrong name is reported before a cluster is waited for.
        load_target(settings.target)
    with contextlib.closing(_workers(settings)) as workers:
        hardware = choose_hardware(settings, workers.survey())
        order = workloads_for(request, file, hardware.target)
        compiler = Compiler(hardware.target, settings.iree_flags)
        identity = _identity(settings, hardware, compiler)
        folder = settings.out / _folder_name(order, hardware, identity)
        check_writable(folder, folder=True)
        spec = SpecFile(settings.spec or folder / "spec.mlir", compiler)
        warnings = [*hardware.warnings, *spec.check()]
        takes_estimates = settings.spec is None or settings.accept_estimate or not spec.has_content
        candidates = dict(_candidate(compiler, path) for path in settings.candidates)
        yield (
            Context(
                settings,
                hardware,
                compiler,
                workers,
                progress,
                identity,
                folder,
                spec,
                takes_estimates,
                candidates,
                warnings,
            ),
            order,
        )


def _workers(settings: Settings) -> Workers:
    cache_bytes = settings.cache_size << 20
    if settings.cluster is None:
        return LocalWorkers(settings.jobs or usable_cores(), cache_bytes)
    if settings.jobs:
        raise InputError("--jobs does not apply to --cluster, whose workers set their own threads")
    from tuner.workers.cluster import ClusterWorkers

    return ClusterWorkers(settings.cluster, cache_bytes)


def _identity(settings: Settings, hardware: Hardware, compiler: Compiler) -> dict[str, str]:
    return {
        "target": f"{hardware.target.name} {_digest(repr(hardware.target))}",
        "device": hardware.model,
        "flags": shlex.join(compiler.flags()),
        "IREE version": iree_version(),
        "sampler": settings.sampler,
        "seed": str(settings.seed),
        "schedule": settings.schedule,
        "cache": settings.cache,
    }


def _folder_name(order: Workloads, hardware: Hardware, identity: dict[str, str]) -> str:
    origin = str(order.origin.resolve()) if order.origin else order.name
    return f"{order.file_name}-{hardware.target.name}-{_digest(json.dumps([origin, identity]))}"


def _candidate(compiler: Compiler, path: Path) -> tuple[str, Library]:
    """The label holds a digest, so an edited file is a new trial."""
    library = refuse_stale(compiler, path)
    return f"{path.name} ({_digest(library.text)})", library


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
