"""One run, from a request to a spec and its records."""

import contextlib
import logging
import math
import platform
import shlex
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from tuner.errors import InputError, InternalError, TunerError, one_line
from tuner.files.locking import locked
from tuner.log import log, log_failure, recorded
from tuner.report.records import FAILURES, STUDIES, write_run
from tuner.toolchain.importers.models import TorchModel
from tuner.toolchain.installation import iree_version
from tuner.tuning.plan import Listing, Plan, make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.search.command import command_line
from tuner.tuning.search.earlier_lengths import keep_earlier_lengths
from tuner.tuning.search.flags import FlagSearch
from tuner.tuning.search.model_search import ModelSearch
from tuner.tuning.search.profile import with_shares
from tuner.tuning.search.publishing import publish
from tuner.tuning.search.reuse import winners_for
from tuner.tuning.search.rooflines import gain_note
from tuner.tuning.search.setup import Setup, opened
from tuner.tuning.search.stages import Stages
from tuner.tuning.search.unsearched import unsearched
from tuner.tuning.settings import Settings
from tuner.tuning.studies.winners import Winners
from tuner.tuning.trials.failures import Failures
from tuner.values.result import (
    LOG_FILE,
    DispatchResult,
    EndToEnd,
    FlagTrial,
    SearchResult,
    Skipped,
    Unsearched,
)
from tuner.version import __version__
from tuner.workloads.request import Request

_BUSY_PERCENT = 20
_CLOSING_SECONDS, _CLOSING_SHARES = 10.0, (0.1, 0.25)


def run_search(
    request: Request, file: str | Path | TorchModel | None, settings: Settings, progress: Progress
) -> SearchResult:
    start = time.monotonic()
    with recorded() as run_log, opened(request, file, settings, progress) as setup:
        _log_start(setup)
        try:
            with setup.reporter.bugs_named():
                _warn_if_busy(setup)
                for device in setup.testbed.hardware.devices if setup.model else ():
                    setup.testbed.workers.warm_up(device)
                planning = time.monotonic()
                runnable = bool(settings.time_limit or settings.tune_flags or setup.model)
                plans, skipped = _plan(setup, runnable=runnable)
                limit = deadline = start + (settings.time_limit or math.inf)
                if settings.time_limit and not all(plan.is_single_op for plan in plans):
                    deadline -= _closing_seconds(settings.time_limit) + time.monotonic() - planning
                with _alone_in(setup.folder):
                    keep_earlier_lengths(setup.folder, plans, setup.reporter.warn)
                    run_log.open(setup.folder)
                    timed = replace(setup, testbed=replace(setup.testbed, deadline=deadline))
                    return _Run(timed, skipped).over(plans, limit)
        except TunerError as error:
            if not (run_log.path or isinstance(error, InputError)):
                run_log.open(setup.folder)
            raise _logged(error, "the run stopped", setup.folder) from error.__cause__
        except BaseException as error:
            log.error("the run stopped: %s", one_line(error))
            raise


def list_dispatches(
    request: Request, file: str | Path | None, settings: Settings, progress: Progress
) -> list[Listing]:
    with opened(request, file, settings, progress) as setup:
        plans, skipped = _plan(setup, runnable=True)
        setup.reporter.stage("Timing the defaults")
        rows = with_shares(setup.testbed, plans)
    return [*rows, *(Listing(s.name, reason=s.reason) for s in skipped)]


def _plan(setup: Setup, *, runnable: bool) -> tuple[list[Plan], list[Skipped]]:
    """In a suite, a workload that IREE refuses is skipped. Alone, it is bad input."""
    plans, skipped = [], []
    for listed in setup.workloads.listed:
        if listed.workload is None:
            skipped.append(Skipped(listed.item.place, listed.reason, failed=not listed.item.reason))
            continue
        setup.reporter.stage(f"Reading the dispatches of {listed.workload.name}")
        try:
            compiler, only = setup.testbed.compiler, setup.settings.only
            plans.append(
                make_plan(
                    compiler,
                    listed.workload,
                    only,
                    setup.reporter.warn,
                    runnable=runnable,
                    advise=not _tunes_flags(setup),
                )
            )
        except TunerError as error:
            if len(setup.workloads.listed) == 1:
                raise error if isinstance(error, InternalError) else InputError(str(error)) from None
            reason = str(_logged(error, listed.workload.name, setup.folder))
            skipped.append(Skipped(listed.workload.name, reason, failed=True))
    if setup.settings.only and not any(plan.groups for plan in plans):
        raise InputError(
            f"--only {' '.join(setup.settings.only)} selects no tunable dispatch; --list shows them"
        )
    return plans, skipped


def _closing_seconds(time_limit: float) -> float:
    """For proving the spec on a whole model and running it. Its compiles also repeat the work of planning."""
    least, most = (share * time_limit for share in _CLOSING_SHARES)
    return min(max(_CLOSING_SECONDS, least), most)


def _tunes_flags(setup: Setup) -> bool:
    """A `--candidate` is written for the dispatches that the user's own flags give."""
    return setup.model is not None and setup.settings.tune_flags and not setup.hand_written


class _Run:
    def __init__(self, setup: Setup, skipped: list[Skipped]) -> None:
        self._setup = setup
        self._skipped = skipped
        self._results: list[DispatchResult] = []
        self._unsearched: list[Unsearched] = []
        self._end_to_end: EndToEnd | None = None
        self._flag_trials: tuple[FlagTrial, ...] = ()

    def over(self, plans: Sequence[Plan], limit: float) -> SearchResult:
        """`limit` is when the user's time is up."""
        setup = self._setup
        failures, winners = Failures(setup.folder / FAILURES), winners_for(setup)
        if not plans:
            setup.destination.spec.update(lambda text: (text, None))
            write_run(self._result())
        elif len(plans) > 1:
            self._tune([ModelSearch(setup, plan, failures, winners) for plan in plans], winners, None)
        else:
            with BaselineModel(setup.testbed, plans[0], limit) as baseline:
                baseline.start()
                if _tunes_flags(setup) and not plans[0].program.dump:
                    model, self._flag_trials = FlagSearch(setup, plans[0], failures, winners, baseline).run()
                    self._setup = model.setup
                else:
                    model = ModelSearch(setup, plans[0], failures, winners)
                self._tune([model], winners, baseline)
        return self._result()

    def _tune(self, models: Sequence[ModelSearch], winners: Winners, baseline: BaselineModel | None) -> None:
        setup = self._setup
        start = time.monotonic()
        for model, tuned in Stages(
            models, winners, lambda error, what: str(_logged(error, what, setup.folder))
        ):
            plan = model.plan
            self._skipped += [s for s in plan.skipped if not plan.workload.is_shape or not plan.groups]
            self._skipped += tuned.skipped
            results, end_to_end = publish(
                setup.testbed, setup.destination, plan, tuned.outcomes, setup.reporter, baseline
            )
            for result in results:
                log.info("%s: %s", result.name, result.verdict)
            searched = {plan.label(dispatch): dispatch for dispatch in plan.program.dispatches}
            self._results += [
                replace(own, gain_note=gain_note(setup.testbed, searched[own.name], own)) for own in results
            ]
            if end_to_end and (len(models) == 1 or end_to_end.failed):
                self._end_to_end = end_to_end
            if end_to_end and end_to_end.failed:
                winners.keep_flags(None)
            write_run(self._result())
            winners.write()
            if len(models) == 1 and not plan.is_single_op:
                reasons = {own.name: own.reason for own in (*plan.skipped, *tuned.skipped)}
                self._unsearched = unsearched(model, reasons, time.monotonic() - start)
                write_run(self._result())

    def _result(self) -> SearchResult:
        setup = self._setup
        return SearchResult(
            folder=setup.folder,
            spec=setup.destination.spec.path,
            csv=setup.folder / "trials.csv",
            iree_flags=(
                *setup.testbed.compiler.flags(setup.destination.spec.path.absolute()),
                *setup.destination.splits.flags(),
            ),
            target=setup.testbed.target.name,
            device=setup.testbed.hardware.model,
            iree_version=iree_version(),
            date=datetime.now(UTC).isoformat(timespec="seconds"),
            results=tuple(self._results),
            skipped=tuple(self._skipped),
            warnings=tuple(setup.reporter.warnings),
            end_to_end=self._end_to_end,
            flag_trials=self._flag_trials,
            model=setup.model,
            parameters=setup.parameters,
            unsearched=tuple(self._unsearched),
        )


def _log_start(setup: Setup) -> None:
    hardware = setup.testbed.hardware
    log.info("%s", shlex.join(command_line(setup.request, setup.file, setup.settings)))
    log.info("tuner %s, IREE %s, Python %s", __version__, iree_version(), platform.python_version())
    devices = ", ".join(f"{device} ({device.description})" for device in hardware.devices)
    log.info("target %s, %s", hardware.target.name, f"measured on {devices}" if devices else "estimated")


def _logged(error: TunerError, what: str, folder: Path) -> TunerError:
    """A bug's message gains the place of its traceback."""
    log_failure(what, error, logging.ERROR)
    if isinstance(error, InternalError):
        return InternalError(f"{error}; its traceback is in {folder / LOG_FILE}")
    return error


def _warn_if_busy(setup: Setup) -> None:
    for device in setup.testbed.hardware.devices:
        percent = setup.testbed.workers.busy_percent(device)
        if percent is not None and percent > _BUSY_PERCENT:
            setup.reporter.warn(
                f"{device} was {percent:.0f}% busy before the search began, so its times may be too high"
            )


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    (folder / STUDIES).mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(folder / STUDIES, wait=False))
        except BlockingIOError:
            raise InputError(f"the same search is already running in {folder}") from None
        yield
