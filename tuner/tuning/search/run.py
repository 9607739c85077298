"""One run, from a request to a spec and its records."""

import contextlib
import math
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from tuner.errors import EmptySpaceError, InputError, TunerError
from tuner.files.locking import locked
from tuner.report.records import STUDIES, write_run
from tuner.toolchain.installation import iree_version
from tuner.tuning.finals.candidates import ukernel_program
from tuner.tuning.plan import Listing, Plan, make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.context import Context
from tuner.tuning.search.group import GroupResult, GroupSearch
from tuner.tuning.search.publishing import publish
from tuner.tuning.search.setup import opened
from tuner.tuning.settings import Settings
from tuner.tuning.trials.loop import threads_for
from tuner.values.result import DispatchResult, EndToEnd, SearchResult, Skipped
from tuner.workloads.catalog import Workloads
from tuner.workloads.request import Request

_BUSY_PERCENT = 20
# Of a group's time. The rest is for the trials still in flight, and for the finals.
_TRIALS_SHARE = 0.75
# Of the time limit, for proving the spec on a whole model. Its compiles also repeat the work of planning.
_CLOSING_SHARE = 0.1


def run_search(
    request: Request, file: str | Path | None, settings: Settings, progress: Progress
) -> SearchResult:
    start = time.monotonic()
    with opened(request, file, settings, progress) as (context, order):
        _warn_if_busy(context)
        plans, skipped = _plan(context, order)
        deadline = start + (settings.time_limit or math.inf)
        if settings.time_limit and not all(plan.is_single_op for plan in plans):
            deadline -= _CLOSING_SHARE * settings.time_limit + time.monotonic() - start
        with _alone_in(context.folder):
            return _Run(context, deadline, skipped).over(plans)


def list_dispatches(
    request: Request, file: str | Path | None, settings: Settings, progress: Progress
) -> list[Listing]:
    with opened(request, file, settings, progress) as (context, order):
        plans, skipped = _plan(context, order)
    return [
        *(row for plan in plans for row in plan.listing()),
        *(Listing(s.name, reason=s.reason) for s in skipped),
    ]


def _plan(context: Context, order: Workloads) -> tuple[list[Plan], list[Skipped]]:
    """In a suite, a workload that IREE refuses is skipped. Alone, it is bad input."""
    plans, skipped = [], []
    for listed in order.listed:
        if listed.workload is None:
            skipped.append(Skipped(listed.item.place, listed.reason, failed=True))
            continue
        context.progress.stage(f"Reading the dispatches of {listed.workload.name}")
        try:
            plans.append(make_plan(context.compiler, listed.workload, context.settings.only))
        except TunerError as error:
            if len(order.listed) == 1:
                raise InputError(str(error)) from None
            skipped.append(Skipped(listed.workload.name, str(error), failed=True))
    if context.settings.only and not any(plan.groups for plan in plans):
        raise InputError(
            f"--only {' '.join(context.settings.only)} selects no tunable dispatch; --list shows them"
        )
    return plans, skipped


class _Run:
    def __init__(self, context: Context, deadline: float, skipped: list[Skipped]) -> None:
        self._context = context
        self._deadline = deadline
        self._skipped = skipped
        self._results: list[DispatchResult] = []
        self._whole: EndToEnd | None = None
        self._weights: dict[GroupSearch, float] = {}
        self._started = False

    def over(self, plans: Sequence[Plan]) -> SearchResult:
        tunings = [[GroupSearch(self._context, group) for group in plan.groups] for plan in plans]
        self._weigh([tuning for own in tunings for tuning in own])
        for plan, own in zip(plans, tunings, strict=True):
            self._skipped += [s for s in plan.skipped if plan.workload.recipe is None or not plan.groups]
            results, whole = publish(self._context, plan, list(self._tune(plan, own)))
            self._results += results
            self._whole = whole if whole and (len(plans) == 1 or whole.failed) else self._whole
            write_run(self._result())
        if not plans:
            with self._context.spec.locked():
                self._context.spec.write(self._context.spec.read())
            write_run(self._result())
        return self._result()

    def _weigh(self, tunings: Sequence[GroupSearch]) -> None:
        """With a time limit, each group's share of it is its share of the untuned time."""
        self._weights = dict.fromkeys(tunings, 1.0)
        if self._deadline == math.inf or len(tunings) < 2:
            return
        self._context.progress.stage(f"Timing the defaults of {len(tunings)} dispatches")

        def weight(tuning: GroupSearch) -> float:
            with contextlib.suppress(TunerError):
                return tuning.default_total_us or 1.0
            return 1.0

        with threads_for(self._context, self._context.workers.slots) as threads:
            self._weights = dict(zip(tunings, threads.map(weight, tunings), strict=True))

    def _tune(self, plan: Plan, tunings: Sequence[GroupSearch]) -> Iterator[GroupResult]:
        context = self._context
        has_ukernels = any(tuning.group.problem.op.has_ukernels for tuning in tunings)
        ukernels = ukernel_program(context, plan.workload) if has_ukernels else None
        for tuning in sorted(tunings, key=lambda tuning: -self._weights[tuning]):
            left, share = (
                self._deadline - time.monotonic(),
                self._weights[tuning] / sum(self._weights.values()),
            )
            del self._weights[tuning]
            labels = tuning.group.labels
            if left <= 0 and self._started:
                self._skipped += [Skipped(label, "the time limit was reached") for label in labels]
                continue
            self._started = True
            try:
                yield tuning.run(ukernels, time.monotonic() + left * share * _TRIALS_SHARE)
            except InputError:
                raise
            except TunerError as error:
                expected = isinstance(error, EmptySpaceError) and not plan.is_single_op
                self._skipped += [Skipped(label, str(error), failed=not expected) for label in labels]

    def _result(self) -> SearchResult:
        context = self._context
        return SearchResult(
            folder=context.folder,
            spec=context.spec.path,
            csv=context.folder / "trials.csv",
            iree_flags=context.compiler.flags(context.spec.path.absolute()),
            target=context.target.name,
            device=context.hardware.model,
            iree_version=iree_version(),
            date=datetime.now(UTC).isoformat(timespec="seconds"),
            results=tuple(self._results),
            skipped=tuple(self._skipped),
            warnings=tuple(context.warnings),
            end_to_end=self._whole,
        )


def _warn_if_busy(context: Context) -> None:
    for device in context.hardware.devices:
        percent = context.workers.busy_percent(device)
        if percent is not None and percent > _BUSY_PERCENT:
            context.warn(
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
