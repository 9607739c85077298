"""One run, from a request to a spec and its records."""

import contextlib
import logging
import math
import platform
import shlex
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from tuner.errors import EmptySpaceError, InputError, InternalError, TunerError, one_line
from tuner.files.locking import locked
from tuner.log import log, log_failure, recorded
from tuner.report.records import FAILURES, STUDIES, write_run
from tuner.toolchain.installation import iree_version
from tuner.tuning.finals.candidates import ukernel_program
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.plan import DispatchGroup, Listing, Plan, make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.command import command_line
from tuner.tuning.search.group import GroupSearch
from tuner.tuning.search.publishing import publish
from tuner.tuning.search.setup import Setup, opened
from tuner.tuning.search.splits import SplitSearch
from tuner.tuning.settings import Settings
from tuner.tuning.splits.factors import leaves_device_idle, likely_gains
from tuner.tuning.splits.result import SplitResult
from tuner.tuning.splits.variants import VariantReader, split_away
from tuner.tuning.trials.failures import Failures
from tuner.values.result import LOG_FILE, DispatchResult, EndToEnd, SearchResult, Skipped
from tuner.version import __version__
from tuner.workloads.request import Request

_BUSY_PERCENT = 20
# Of a group's time. The rest is for the trials still in flight, and for the finals.
_TRIALS_SHARE = 0.75
# Of the trials' time, if the op's splits are searched after it.
_UNSPLIT_SHARE = 0.3
# Of the time limit, for proving the spec on a whole model. Its compiles also repeat the work of planning.
_CLOSING_SHARE = 0.1


def run_search(
    request: Request, file: str | Path | None, settings: Settings, progress: Progress
) -> SearchResult:
    start = time.monotonic()
    with recorded() as run_log, opened(request, file, settings, progress) as setup:
        _log_start(setup)
        try:
            with setup.reporter.bugs_named():
                _warn_if_busy(setup)
                plans, skipped = _plan(setup)
                deadline = start + (settings.time_limit or math.inf)
                if settings.time_limit and not all(plan.is_single_op for plan in plans):
                    deadline -= _CLOSING_SHARE * settings.time_limit + time.monotonic() - start
                with _alone_in(setup.folder):
                    run_log.open(setup.folder)
                    return _Run(setup, deadline, skipped).over(plans)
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
        plans, skipped = _plan(setup)
    return [
        *(row for plan in plans for row in plan.listing()),
        *(Listing(s.name, reason=s.reason) for s in skipped),
    ]


def _plan(setup: Setup) -> tuple[list[Plan], list[Skipped]]:
    """In a suite, a workload that IREE refuses is skipped. Alone, it is bad input."""
    plans, skipped = [], []
    for listed in setup.workloads.listed:
        if listed.workload is None:
            skipped.append(Skipped(listed.item.place, listed.reason, failed=True))
            continue
        setup.reporter.stage(f"Reading the dispatches of {listed.workload.name}")
        try:
            compiler, only = setup.testbed.compiler, setup.settings.only
            plans.append(make_plan(compiler, listed.workload, only, setup.reporter.warn))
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


class _Run:
    def __init__(self, setup: Setup, deadline: float, skipped: list[Skipped]) -> None:
        self._setup = setup
        self._deadline = deadline
        self._skipped = skipped
        self._results: list[DispatchResult] = []
        self._end_to_end: EndToEnd | None = None
        self._weights: dict[GroupSearch, float] = {}
        self._started = False
        self._advised = False

    def over(self, plans: Sequence[Plan]) -> SearchResult:
        setup = self._setup
        failures = Failures(setup.folder / FAILURES)
        searches = [[GroupSearch(setup, group, failures) for group in plan.groups] for plan in plans]
        self._weigh([search for own in searches for search in own])
        for plan, own in zip(plans, searches, strict=True):
            self._skipped += [s for s in plan.skipped if not plan.workload.is_shape or not plan.groups]
            outcomes = list(self._tune(plan, own))
            results, end_to_end = publish(setup.testbed, setup.destination, plan, outcomes, setup.reporter)
            for result in results:
                log.info("%s: %s", result.name, result.verdict)
            self._results += results
            self._end_to_end = (
                end_to_end if end_to_end and (len(plans) == 1 or end_to_end.failed) else self._end_to_end
            )
            write_run(self._result())
        if not plans:
            setup.destination.spec.update(lambda text: (text, None))
            write_run(self._result())
        return self._result()

    def _weigh(self, searches: Sequence[GroupSearch]) -> None:
        """With a time limit, each group's share of it is its share of the untuned time."""
        self._weights = dict.fromkeys(searches, 1.0)
        if self._deadline == math.inf or len(searches) < 2:
            return
        self._setup.reporter.stage(f"Timing the defaults of {len(searches)} dispatches")

        def weight(search: GroupSearch) -> float:
            with contextlib.suppress(TunerError):
                return search.default_total_us or 1.0
            return 1.0

        with self._setup.testbed.threads(self._setup.testbed.workers.slots) as threads:
            self._weights = dict(zip(searches, threads.map(weight, searches), strict=True))

    def _tune(
        self, plan: Plan, searches: Sequence[GroupSearch]
    ) -> Iterator[tuple[GroupResult, SplitResult | None]]:
        setup = self._setup
        reader = VariantReader(setup.testbed.compiler, plan)
        already_split = split_away(setup.testbed.compiler, plan, setup.destination.splits.read())
        has_ukernels = any(search.group.problem.op.has_ukernels for search in searches)
        ukernels = ukernel_program(setup.testbed, plan.workload) if has_ukernels else None
        for search in sorted(searches, key=lambda search: -self._weights[search]):
            left = self._deadline - time.monotonic()
            share = self._weights[search] / sum(self._weights.values())
            del self._weights[search]
            labels = search.group.labels
            if left <= 0 and self._started:
                self._skipped += [Skipped(label, "the time limit was reached") for label in labels]
                continue
            splits, is_split = self._splits(search.group), search.group in already_split
            if is_split and not splits:
                self._skipped += [Skipped(label, self._stays_split()) for label in labels]
                continue
            self._started = True
            start, seconds = time.monotonic(), left * share * _TRIALS_SHARE
            try:
                with setup.reporter.bugs_named():
                    outcome = search.run(ukernels, start + seconds * (_UNSPLIT_SHARE if splits else 1))
                    split = (
                        SplitSearch(setup, reader, search).run(outcome, start + seconds, is_split=is_split)
                        if splits
                        else None
                    )
            except InputError:
                raise
            except TunerError as error:
                expected = isinstance(error, EmptySpaceError) and not plan.is_single_op
                reason = str(_logged(error, labels[0], setup.folder))
                self._skipped += [Skipped(label, reason, failed=not expected) for label in labels]
            else:
                self._advise(search.group)
                yield outcome, split
            search.release()

    def _splits(self, group: DispatchGroup) -> bool:
        """Whether its splits are searched."""
        setup = self._setup
        wanted = (
            setup.settings.tune_flags
            and setup.settings.trials != 0
            and not setup.destination.splits.overruled_by
        )
        return wanted and leaves_device_idle(group.problem, setup.testbed.target)

    def _stays_split(self) -> str:
        advice = "" if self._setup.settings.tune_flags else ", so only a search with --tune-flags tunes it"
        return f"{self._setup.destination.splits.path} splits it{advice}"

    def _advise(self, group: DispatchGroup) -> None:
        setup = self._setup
        if not (
            self._advised or setup.settings.tune_flags or setup.destination.splits.overruled_by
        ) and likely_gains(group.problem, setup.testbed.target):
            self._advised = True
            setup.reporter.warn(
                f"{group.labels[0]} leaves most of the card idle, so a split reduction is likely to help;"
                " --tune-flags searches it"
            )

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
