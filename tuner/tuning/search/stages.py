"""Takes a run's dispatches through their trials, their finals and their splits, to the spec."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tuner.errors import EmptySpaceError, InputError, TunerError
from tuner.tuning.finals.candidates import ukernel_program
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.search.group import GroupSearch
from tuner.tuning.search.model_search import ModelSearch, weigh
from tuner.tuning.search.splits import SplitSearch
from tuner.tuning.splits.factors import leaves_device_idle, likely_gains
from tuner.tuning.splits.result import SplitResult
from tuner.tuning.splits.variants import VariantReader, split_away
from tuner.tuning.studies.winners import Winners
from tuner.tuning.trials.scheduler import HEAVY_SHARE, Scheduler, Stake
from tuner.values.dispatch import Program
from tuner.values.result import Skipped

# With no time limit, this many groups have their trials before they have their finals, and are then freed.
_WAVE = 16
# Of the time that is left, for timing the defaults.
_WEIGHING_SHARE = 0.15
# Of the time of ops that leave the device idle, for their splits. In a model, other work usually gains more.
_SPLITS_SHARE, _SPLITS_SHARE_IN_A_MODEL = 0.7, 0.3
# Of a split's time. The rest is for its finals.
_SPLIT_TRIALS_SHARE = 0.6
# Reading, checking and racing the parts takes about this long, however few trials they get.
_LEAST_SPLIT_SECONDS = 10.0


@dataclass
class Tuned:
    """What came of one workload's groups."""

    outcomes: list[tuple[GroupResult, SplitResult | None]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


class _Underway:
    """One workload, as far as it has come."""

    def __init__(self, model: ModelSearch) -> None:
        self.model = model
        self.setup, self.plan = model.setup, model.plan
        self.tuned = Tuned()
        self.reader = VariantReader(self.setup.testbed.compiler, self.plan)
        self.split = split_away(self.setup.testbed.compiler, self.plan, self.setup.destination.splits.read())
        self.left = set(model.searches)

    @cached_property
    def ukernels(self) -> Program | None:
        wanted = any(group.problem.op.has_ukernels for group in self.plan.groups)
        return ukernel_program(self.setup.testbed, self.plan.workload) if wanted else None

    def wants_splits(self, group: DispatchGroup) -> bool:
        settings, file = self.setup.settings, self.setup.destination.splits
        wanted = settings.tune_flags and settings.trials != 0 and not file.overruled_by
        return wanted and leaves_device_idle(group.problem, self.setup.testbed.target)

    def skip(self, search: GroupSearch, reason: str, *, failed: bool = False) -> None:
        self.tuned.skipped += [Skipped(label, reason, failed) for label in search.group.labels]
        self.left.discard(search)
        search.release()


class Stages:
    """`describe` logs an error that ended a group's search, and words it."""

    def __init__(
        self, models: Sequence[ModelSearch], winners: Winners, describe: Callable[[TunerError, str], str]
    ) -> None:
        self._models = models
        self._winners = winners
        self._describe = describe
        self._owners: dict[GroupSearch, _Underway] = {}
        self._stakes: dict[GroupSearch, Stake] = {}
        self._advised = False

    def __iter__(self) -> Iterator[tuple[ModelSearch, Tuned]]:
        """A workload's finals wait until the one before it is taken, so that they see its entries."""
        pending = [_Underway(model) for model in self._models]
        self._owners = {search: own for own in pending for search in own.model.searches}
        for search, own in self._owners.items():
            if search.group in own.split and not own.wants_splits(search.group):
                advice = (
                    "" if own.setup.settings.tune_flags else ", so only a search with --tune-flags tunes it"
                )
                own.skip(search, f"{own.setup.destination.splits.path} splits it{advice}")
        for wave, deadline in self._waves([s for s, own in self._owners.items() if s in own.left]):
            self._run_trials(wave, deadline)
            for own in list(pending):
                self._finish(own, [search for search in wave if search in own.left], deadline)
                while pending and not pending[0].left:
                    yield pending[0].model, pending.pop(0).tuned
        yield from ((own.model, own.tuned) for own in pending)

    def _waves(self, searches: Sequence[GroupSearch]) -> Iterator[tuple[list[GroupSearch], float]]:
        """Each with its deadline. Two searches of one study, as a suite may list, are never in one wave."""
        deadline = self._models[0].setup.testbed.deadline if searches else math.inf
        limited, waves = deadline < math.inf, list[list[GroupSearch]]()
        competing = sum(not search.reused for search in searches) > 1
        if limited and (competing or any(model.uncovered for model in self._models if model.setup.model)):
            weigh(self._models, time.monotonic() + _WEIGHING_SHARE * (deadline - time.monotonic()))
        for search in searches:
            is_full = waves and len(waves[-1]) >= _WAVE and not limited
            if not waves or is_full or any(other.journal == search.journal for other in waves[-1]):
                waves.append([])
            waves[-1].append(search)
        for at, wave in enumerate(waves):
            share = len(wave) / sum(map(len, waves[at:]))
            yield wave, time.monotonic() + share * (deadline - time.monotonic())

    def _run_trials(self, wave: Sequence[GroupSearch], deadline: float) -> None:
        setup, first = self._owners[wave[0]].setup, not self._stakes
        stakes = {search: search.stake() for search in wave}
        self._stakes |= stakes
        for_splits = sum(
            stake.total_us * (_SPLITS_SHARE if own.plan.is_single_op else _SPLITS_SHARE_IN_A_MODEL)
            for search, stake in stakes.items()
            if (own := self._owners[search]).wants_splits(search.group)
        ) / sum(stake.total_us for stake in stakes.values())
        end = time.monotonic() + (1 - for_splits) * (deadline - time.monotonic())
        Scheduler(setup.testbed, setup.reporter.bugs_named).run([*stakes.values()], end, insist=first)

    def _finish(self, own: _Underway, searches: Sequence[GroupSearch], deadline: float) -> None:
        setup, ready = own.setup, []
        for search in searches:
            stake = self._stakes[search]
            with self._charged_to(search):
                if stake.error:
                    raise stake.error
                if stake.started or search.trials:
                    search.end_trials()
                    ready.append(search)
                else:
                    own.skip(search, "the time limit was reached")
        if not ready:
            return
        subject = ready[0].group.labels[0] if len(ready) == 1 else f"{len(ready)} dispatches"
        setup.reporter.stage(f"Comparing the best candidates for {subject}")
        ukernels, outcomes = own.ukernels, {}
        with setup.testbed.threads(setup.testbed.capacity) as threads:
            finals = {search: threads.submit(search.select, ukernels) for search in ready}
            for future in finals.values():
                future.exception()
        for search, future in finals.items():
            with self._charged_to(search):
                outcomes[search] = search.conclude(future.result(), ukernels)
        splits = self._split(own, outcomes, deadline)
        for search, outcome in outcomes.items():
            if search in own.left:
                self._keep(own, search, outcome, splits.get(search))

    def _split(
        self, own: _Underway, outcomes: dict[GroupSearch, GroupResult], deadline: float
    ) -> dict[GroupSearch, SplitResult]:
        """Those that can gain most come first. Under a time limit, a light one of a model is left unsplit."""
        stakes = {search: self._stakes[search] for search in outcomes if own.wants_splits(search.group)}
        least_us = HEAVY_SHARE * sum(self._stakes[search].total_us for search in outcomes)
        results = {}
        for search in sorted(stakes, key=lambda search: -stakes[search].gain_us):
            left, is_split = deadline - time.monotonic(), search.group in own.split
            share = stakes[search].gain_us / sum(stake.gain_us for stake in stakes.values())
            gain_us = stakes.pop(search).gain_us
            if deadline < math.inf and not (own.plan.is_single_op or is_split or search.reused):
                if left < _LEAST_SPLIT_SECONDS or gain_us < least_us:
                    results[search] = SplitResult("the time limit left no time to split it")
                    continue
                left = max(left, _LEAST_SPLIT_SECONDS / share)
            with self._charged_to(search):
                splitting = SplitSearch(own.setup, own.reader, search)
                end = time.monotonic() + left * share * _SPLIT_TRIALS_SHARE
                results[search] = splitting.run(outcomes[search], end, is_split=is_split)
                for winner in splitting.winners:
                    self._winners.keep(winner)
        return results

    def _keep(
        self, own: _Underway, search: GroupSearch, outcome: GroupResult, split: SplitResult | None
    ) -> None:
        setup, group = own.setup, search.group
        splits = split.chosen.variant.splits if split and split.chosen else 1
        if winner := search.winner(outcome, splits if split else None):
            self._winners.keep(winner)
            # Estimates stay apart, so that an entry does not depend on what else a suite lists.
            if setup.testbed.measuring:
                self._winners.propose(winner)
        own.tuned.outcomes.append((outcome, split))
        own.left.discard(search)
        search.release()
        is_advised = self._advised or setup.settings.tune_flags or setup.destination.splits.overruled_by
        if not is_advised and likely_gains(group.problem, setup.testbed.target):
            self._advised = True
            setup.reporter.warn(
                f"{group.labels[0]} leaves most of the card idle, so a split reduction is likely to help;"
                " --tune-flags searches it"
            )

    @contextlib.contextmanager
    def _charged_to(self, search: GroupSearch) -> Iterator[None]:
        own = self._owners[search]
        try:
            with own.setup.reporter.bugs_named():
                yield
        except InputError:
            raise
        except TunerError as error:
            expected = isinstance(error, EmptySpaceError) and not own.plan.is_single_op
            own.skip(search, self._describe(error, search.group.labels[0]), failed=not expected)
