"""Takes a request to a spec with no trials."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from tuner.errors import EmptySpaceError, InputError, InternalError, TunerError
from tuner.specs.generate import Generated, choose, write_generated
from tuner.specs.spec_file import SpecFile
from tuner.specs.splits.split_file import SplitFile
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.devices import choose_target, usable_cores
from tuner.toolchain.installation import installation_warnings
from tuner.tuning.plan import make_plan
from tuner.tuning.settings import Settings
from tuner.values.config import Config
from tuner.values.measurement import NumbersCheck
from tuner.values.result import Skipped
from tuner.values.split import splits_beside
from tuner.workers.emulated import Checker, local_checker
from tuner.workloads.catalog import Requested, workloads_for
from tuner.workloads.request import Request


@dataclass(frozen=True)
class GenerateResult:
    """`configs` and `checks` are by the name of their entry.

    `skipped` has the reason for each dispatch of a model that got no entry. They have `failed` if none got
    one, and only a suite then creates the spec.
    """

    spec: Path
    iree_flags: tuple[str, ...]
    configs: dict[str, Config]
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]
    checks: dict[str, NumbersCheck] = field(default_factory=dict)


def generate(
    request: Request,
    file: str | Path | None,
    settings: Settings,
    knobs: Config,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> GenerateResult:
    """`knobs` override those of a suite file. `progress` counts the workloads."""
    compiler = Compiler(choose_target(settings.target, settings.iree_flags), settings.iree_flags)
    target = compiler.target
    order = workloads_for(request, file, target).at(settings.at)
    spec = SpecFile(
        settings.spec or settings.out / f"{order.file_name}-{target.name}" / "spec.mlir", compiler
    )
    warnings = [*installation_warnings(), *spec.check()]
    split_flags = SplitFile(splits_beside(spec.path), compiler).flags()
    if foreign := {listed.item.arch for listed in order.listed} - {"", target.arch}:
        warnings.append(
            f"the suite's knobs are for {foreign.pop()}, so the cost model chose those for {target.arch}"
        )

    def work(listed: Requested) -> list[Generated | Skipped]:
        given = Config({**(listed.item.knobs if listed.item.arch in ("", target.arch) else {}), **knobs})
        try:
            return _choices(compiler, listed, given, settings.schedule, check, warnings.append)
        except TunerError as error:
            if not listed.item.place or isinstance(error, InternalError):
                raise
            if isinstance(error, InputError):
                raise InputError(f"{listed.item.place}: {error}") from None
            return [Skipped(listed.item.place, str(error), failed=True)]

    choices: list[Generated | Skipped] = []
    jobs = settings.jobs or usable_cores()
    with ThreadPoolExecutor(jobs) as threads, local_checker(compiler, jobs) as check:
        for done, own in enumerate(threads.map(work, order.listed), start=1):
            choices += own
            progress(done, len(order.listed))
    generated = [choice for choice in choices if isinstance(choice, Generated)]
    is_suite = any(listed.item.place for listed in order.listed)
    written, left = write_generated(spec, generated) if generated or is_suite else ({}, [])
    return GenerateResult(
        spec.path,
        (*compiler.flags(spec.path.absolute()), *split_flags),
        {name: item.config for name, item in written.items()},
        (*(choice for choice in choices if isinstance(choice, Skipped)), *left),
        tuple(dict.fromkeys(warnings)),
        {name: item.check for name, item in written.items()},
    )


def _choices(
    compiler: Compiler,
    listed: Requested,
    given: Config,
    schedule: str,
    check: Checker,
    warn: Callable[[str], None],
) -> list[Generated | Skipped]:
    if listed.workload is None:
        return [Skipped(listed.item.place, listed.reason, failed=not listed.item.reason)]
    plan = make_plan(compiler, listed.workload, warn=warn)
    generated: list[Generated] = []
    # A shape's other dispatches only prepare its operands.
    skipped = [] if listed.workload.is_shape and plan.groups else list(plan.skipped)
    for group in plan.groups:
        try:
            generated.append(choose(compiler, group.problem, group.dispatches, given, schedule, check, warn))
        except EmptySpaceError as error:
            if listed.workload.is_shape and len(plan.groups) == 1:
                raise
            skipped += [Skipped(label, str(error)) for label in group.labels]
    return [*generated, *(replace(own, failed=not generated) for own in skipped)]
