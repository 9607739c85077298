"""Opens a run. Every check of the user's input happens here, before any file changes."""

import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tuner.errors import InputError
from tuner.files.targets import load_target
from tuner.files.writing import check_writable
from tuner.report.records import STUDIES
from tuner.schedules.kinds import ANY, CONFIG
from tuner.specs.reading.library import Library
from tuner.specs.spec_file import SpecFile
from tuner.specs.splits.split_file import SplitFile
from tuner.specs.staleness import refuse_stale
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import usable_cores
from tuner.toolchain.importers.models import TorchModel
from tuner.toolchain.installation import installation_warnings, iree_version
from tuner.tuning.progress import Progress
from tuner.tuning.search.model_files import ModelFiles
from tuner.tuning.search.publishing import Destination
from tuner.tuning.search.reporter import Reporter
from tuner.tuning.settings import Settings
from tuner.tuning.studies.identity import RunIdentity, short_digest
from tuner.tuning.studies.journal import holds_only_measurements
from tuner.tuning.trials.hardware import Hardware, choose_hardware
from tuner.tuning.trials.testbed import Testbed
from tuner.values.parameters import ParameterFile
from tuner.values.split import splits_beside
from tuner.workers.interface import Workers
from tuner.workers.local import LocalWorkers
from tuner.workloads.catalog import Workloads, workloads_for
from tuner.workloads.request import Request
from tuner.workloads.workload import Workload


@dataclass(frozen=True)
class Setup:
    """What was asked for, and what was made of it. `hand_written` are the candidates, by their labels.

    With `--schedule any`, `config_run` has the identity and the folder of the same search of configs alone.
    With `--tune-flags`, `plain_folder` is that of the same search without.
    """

    request: Request
    file: str | Path | None
    settings: Settings
    workloads: Workloads
    hand_written: dict[str, Library]
    testbed: Testbed
    identity: RunIdentity
    folder: Path
    destination: Destination
    reporter: Reporter
    config_run: tuple[RunIdentity, Path] | None
    plain_folder: Path | None

    @property
    def model(self) -> Path | None:
        """The MLIR that the spec is for, which for an import is in the run's folder."""
        return Path(self.workloads.only.source) if self.request.op == "model" else None

    @property
    def parameters(self) -> tuple[ParameterFile, ...]:
        return self.workloads.only.parameters if self.model else ()


@contextlib.contextmanager
def opened(
    request: Request, file: str | Path | TorchModel | None, settings: Settings, progress: Progress
) -> Iterator[Setup]:
    warnings = installation_warnings()
    if settings.target.strip().lower() != "auto":
        # A wrong name is reported before a cluster is waited for.
        load_target(settings.target)
    reporter = Reporter(progress)
    with (
        _model_files(request, file, settings, reporter) as model,
        contextlib.closing(_workers(settings)) as workers,
    ):
        hardware = choose_hardware(settings, workers.survey())
        compiler = Compiler(hardware.target, settings.iree_flags)
        workloads = _workloads(request, file, model, hardware)
        workloads = workloads.at(settings.at or _batch_of(request, workloads))
        identity = RunIdentity(
            target=hardware.target,
            device=hardware.model,
            flags=compiler.flags(),
            iree_version=iree_version(),
            sampler=settings.sampler,
            seed=settings.seed,
            schedule=settings.schedule,
            cache=settings.cache,
        )
        filed = partial(_filed, settings.out, workloads, hardware)
        config_run = filed(replace(identity, schedule=CONFIG)) if settings.schedule == ANY else None
        identity, folder = filed(identity)
        plain_folder = folder if settings.tune_flags else None
        folder = folder.with_name(f"{folder.name}-flags") if settings.tune_flags else folder
        check_writable(folder, folder=True)
        spec = SpecFile(settings.spec or folder / "spec.mlir", compiler)
        splits = SplitFile(splits_beside(spec.path), compiler)
        for warning in (
            *warnings,
            *hardware.warnings,
            *spec.check(),
            *splits.check(writing=settings.tune_flags),
        ):
            reporter.warn(warning)
        takes_estimates = settings.spec is None or settings.accept_estimate or not spec.has_content
        hand_written = dict(_hand_written(compiler, path) for path in settings.candidates)
        if model:
            workload = model.complete(workloads.only, compiler, folder, reporter.warn)
            workloads = workloads.holding(workload)
        if isinstance(file, TorchModel):
            file, settings = workload.source, _as_files(settings, workload)
        yield Setup(
            request,
            file,
            settings,
            workloads,
            hand_written,
            Testbed(compiler, workers, hardware, settings.seed, cold_cache=settings.cache == "cold"),
            identity,
            folder,
            Destination(spec, splits, takes_estimates),
            reporter,
            config_run,
            plain_folder,
        )


@contextlib.contextmanager
def _model_files(
    request: Request, file: str | Path | TorchModel | None, settings: Settings, progress: Progress
) -> Iterator[ModelFiles | None]:
    if request.op == "model" and file is not None:
        request.check_options()
        source = file if isinstance(file, TorchModel) else Path(file)
        with contextlib.closing(ModelFiles(source, settings, progress)) as model:
            yield model
    elif isinstance(file, TorchModel):
        raise InputError(f"a PyTorch module is a model, so it does not go with {request.op!r}")
    elif request.op != "model" and (settings.inputs or settings.parameters):
        raise InputError(f"{'--input' if settings.inputs else '--parameters'} applies only to a model")
    else:
        yield None


def _workloads(
    request: Request, file: str | Path | TorchModel | None, model: ModelFiles | None, hardware: Hardware
) -> Workloads:
    if not isinstance(file, TorchModel):
        return workloads_for(request, file, hardware.target)
    assert model
    path = model.path()
    workloads = workloads_for(request, path, hardware.target)
    # A module has no path, so its run is filed under what it computes.
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return replace(workloads.holding(replace(workloads.only, name=file.name)), origin=None, digest=digest)


def _as_files(settings: Settings, workload: Workload) -> Settings:
    """Those with which the command line repeats the search of a module."""
    inputs = settings.inputs or tuple(map(str, workload.inputs if workload.shapes else ()))
    return replace(settings, inputs=inputs, parameters=tuple(map(str, workload.parameters)))


def _batch_of(request: Request, workloads: Workloads) -> tuple[int, ...]:
    """A shape that has both a dynamic batch and a dynamic length keeps its spread of lengths."""
    return (request.batch,) if request.batch and not (request.shape and workloads.only.shapes) else ()


def _filed(out: Path, workloads: Workloads, hardware: Hardware, run: RunIdentity) -> tuple[RunIdentity, Path]:
    """The identity under which the run is kept, and its folder."""
    origin = str(workloads.origin.resolve()) if workloads.origin else workloads.name + workloads.digest
    if hardware.devices and (name := hardware.devices[0].name) != hardware.model:
        # Earlier releases filed a nameless device's runs under no name, as they did estimates.
        earlier = replace(run, device=name)
        if holds_only_measurements(out / earlier.folder_name(workloads.file_name, origin) / STUDIES):
            run = earlier
    return run, out / run.folder_name(workloads.file_name, origin)


def _workers(settings: Settings) -> Workers:
    cache_bytes = settings.cache_size << 20
    if settings.cluster is None:
        return LocalWorkers(settings.jobs or usable_cores(), cache_bytes)
    if settings.jobs:
        raise InputError("--jobs does not apply to --cluster, whose workers set their own threads")
    from tuner.workers.cluster import ClusterWorkers

    return ClusterWorkers(settings.cluster, cache_bytes)


def _hand_written(compiler: Compiler, path: Path) -> tuple[str, Library]:
    """The label holds a digest, so an edited file is a new trial."""
    library = refuse_stale(compiler, path)
    return f"{path.name} ({short_digest(library.text)})", library
