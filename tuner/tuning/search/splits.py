"""Searches the splits of one op together with their tiles, once the op has been tuned unsplit."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from tuner.errors import InputError, InternalError, TunerError
from tuner.log import log
from tuner.specs.blocks import own_body
from tuner.specs.notes import read_note
from tuner.specs.splits.entries import split_name
from tuner.tuning.finals.margin import margin_of, shortfall
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.messages import shortened
from tuner.tuning.search.group import GroupSearch
from tuner.tuning.search.setup import Setup
from tuner.tuning.splits.comparison import Contest, choose, hold_contests
from tuner.tuning.splits.factors import split_factors, why_unsplittable
from tuner.tuning.splits.result import ChosenSplit, SplitResult
from tuner.tuning.splits.rewrite_check import rewrite_fault
from tuner.tuning.splits.steps import Step, checked_step, untuned_step
from tuner.tuning.splits.variants import SplitVariant, VariantReader
from tuner.tuning.studies.winners import Winner
from tuner.values.measurement import CheckedOn, Trial
from tuner.values.numbers import figure

# Of the trials, for finding the best number of splits. That one gets the rest.
_SCOUTING_SHARE = 0.5
_LONGEST_REASON = 280


@dataclass(eq=False)
class _Factor:
    """One number of splits, as far as its search has come."""

    variant: SplitVariant
    search: GroupSearch
    added: list[Step] = field(default_factory=list)
    removed: list[Step] = field(default_factory=list)
    outcome: GroupResult | None = None
    checked_on: CheckedOn | None = None

    @property
    def calls(self) -> int:
        return sum(dispatch.calls for dispatch in self.variant.group.dispatches)

    def per_call_us(self, steps: Sequence[Step]) -> float:
        return sum(step.calls * step.time_us for step in steps) / self.calls

    def trials(self) -> list[Trial]:
        added_us = self.per_call_us(self.added)
        return [
            replace(
                t,
                splits=self.variant.splits,
                measurement=replace(
                    t.measurement, time_us=t.measurement.time_us and t.measurement.time_us + added_us
                ),
            )
            for t in (self.outcome.trials if self.outcome else self.search.trials)
        ]

    def best_us(self) -> float:
        return min((trial.measurement.time_us or math.inf for trial in self.trials()), default=math.inf)


class SplitSearch:
    """All numbers of splits together get as many trials as the unsplit op. `winners` are its parts'."""

    def __init__(self, setup: Setup, reader: VariantReader, unsplit: GroupSearch) -> None:
        self._setup = setup
        self._reader = reader
        self._unsplit = unsplit
        self._faults: dict[int, str] = {}
        self.winners: list[Winner] = []

    def run(self, outcome: GroupResult, deadline: float, *, is_split: bool) -> SplitResult:
        """`outcome` is that of the unsplit op. It `is_split` if the preprocessing spec takes it today."""
        setup, problem = self._setup, self._unsplit.group.problem
        if reason := why_unsplittable(problem, setup.testbed.target):
            return SplitResult(f"it is not split, because {reason}")
        setup.reporter.stage(f"Searching split reductions for {self._unsplit.group.labels[0]}")
        if not (ops := self._reader.imported(problem)):
            return SplitResult(
                "it is not split, because the program writes this op in a form that cannot be split"
            )
        file = setup.destination.splits
        text = file.read()
        held = {split_name(op): own_body(text, split_name(op)) for op in ops}
        if is_split and not any(held.values()):
            return SplitResult("", refusal=f"a hand-written entry of {file.path.name} splits it, and stays")
        present = {note.splits if (note := read_note(body or "")) else 1 for body in held.values()}
        kept = max(present) if len(present) == 1 else 1
        offered = split_factors(problem, setup.testbed.target) if time.monotonic() < deadline else []
        if (reused := self._unsplit.reused) and reused.splits:
            offered = [reused.splits]
            if reused.splits == kept == 1:
                return SplitResult(f"it is not split, because no split was faster in {reused.run}", held=held)
        factors = self._factors([splits for splits in dict.fromkeys([*offered, kept]) if splits > 1])
        self._try(factors, deadline)
        result, finalists = self._finals(factors, kept, outcome)
        refusal = ""
        if kept in self._faults and not result.chosen:
            refusal = (
                f"{file.path.name} splits it {kept} ways, which could not be timed: {self._faults[kept]}"
            )
        self.winners = [w for f in finalists if f.outcome and (w := f.search.winner(f.outcome))]
        trials = tuple(trial for factor in factors for trial in factor.trials())
        return replace(result, trials=trials, held=held, refusal=refusal)

    def _factors(self, numbers: Sequence[int]) -> list[_Factor]:
        testbed, factors = self._setup.testbed, []
        with testbed.threads(min(testbed.workers.slots, max(len(numbers), 1))) as threads:
            variants = list(threads.map(partial(self._reader.variant, self._unsplit.group), numbers))
        for splits, variant in zip(numbers, variants, strict=True):
            if isinstance(variant, str):
                self._fail(splits, variant)
            else:
                factors.append(_Factor(variant, self._unsplit.of_part(variant.group)))
        return factors

    def _try(self, factors: Sequence[_Factor], deadline: float) -> None:
        """Each gets an even part of the first trials, and then the fastest gets the rest."""
        testbed = self._setup.testbed

        def scout(factor: _Factor, end: float) -> None:
            factor.added = [untuned_step(testbed, dispatch, warm=True) for dispatch in factor.variant.added]
            budget = max(int(self._unsplit.budget * _SCOUTING_SHARE / len(factors)), 1)
            factor.search.run_trials(budget, end)

        start = time.monotonic()
        for number, factor in enumerate(factors, 1):
            end = start + (deadline - start) * _SCOUTING_SHARE * number / len(factors)
            self._attempt(factor, partial(scout, end=end))
        working = [factor for factor in factors if factor.variant.splits not in self._faults]
        if working and time.monotonic() < deadline:
            leader = min(working, key=_Factor.best_us)
            left = self._unsplit.budget - sum(len(f.search.trials) for f in working if f is not leader)
            self._attempt(leader, lambda own: own.search.run_trials(left, deadline))

    def _finals(
        self, factors: Sequence[_Factor], kept: int, outcome: GroupResult
    ) -> tuple[SplitResult, list[_Factor]]:
        """Only a winner's rewrite is checked, since that can take longer than all its trials."""
        ranked = sorted(factors, key=_Factor.best_us)
        while True:
            incumbent = next((f for f in factors if f.variant.splits == kept and self._qualifies(f)), None)
            leader = next((f for f in ranked if f is incumbent or self._qualifies(f)), None)
            finalists = list(dict.fromkeys(filter(None, (leader, incumbent))))
            result = self._decided(self._contests(finalists, outcome), leader, incumbent)
            if result.chosen is None:
                return result, finalists
            winner = next(f for f in finalists if f.variant is result.chosen.variant)
            self._attempt(winner, self._check_rewrite)
            if winner.variant.splits not in self._faults:
                return result, finalists

    def _check_rewrite(self, factor: _Factor) -> None:
        testbed, variant = self._setup.testbed, factor.variant
        for op in variant.ops:
            if fault := rewrite_fault(testbed.compiler, op, variant.splits, testbed.seed):
                raise TunerError(f"it does not compute what the op does: {fault}")

    def _qualifies(self, factor: _Factor) -> bool:
        """Holds its own finals once, and checks the numbers of each dispatch that it consists of."""
        testbed, variant = self._setup.testbed, factor.variant

        def finals(own: _Factor) -> None:
            own.outcome = own.search.finals(None)
            if (best := own.outcome.decision.best) is None:
                raise TunerError(own.outcome.decision.text)
            places = {best.checked_on, *(checked_step(testbed, step) for step in own.added)}
            own.checked_on = places.pop() if len(places) == 1 else None
            own.removed = [untuned_step(testbed, dispatch, warm=False) for dispatch in variant.removed]

        if factor.outcome is None:
            self._attempt(factor, finals)
        return variant.splits not in self._faults

    def _contests(self, finalists: Sequence[_Factor], outcome: GroupResult) -> dict[_Factor, Contest]:
        if not finalists:
            return {}
        self._setup.reporter.stage(f"Comparing {self._unsplit.group.labels[0]} split and unsplit")
        whole = self._unsplit.steps(outcome)
        sides = [
            ([*f.search.steps(f.outcome), *f.added], [*whole, *f.removed] if whole else [])
            for f in finalists
            if f.outcome
        ]
        contests: dict[_Factor, Contest] = {}
        self._attempt(
            finalists[0],
            lambda _: contests.update(zip(finalists, hold_contests(self._setup.testbed, sides), strict=True)),
        )
        for factor in finalists:
            if contest := contests.get(factor):
                times = " + ".join(
                    figure(contest.split.time_us(at) or 0) for at in range(len(contest.split.calls))
                )
                log.info(
                    "finals: %s µs %s; split %d ways",
                    times,
                    self._setup.testbed.hardware.source,
                    factor.variant.splits,
                )
            else:
                self._fail(factor.variant.splits, self._faults[finalists[0].variant.splits])
        return contests

    def _decided(
        self, contests: dict[_Factor, Contest], leader: _Factor | None, incumbent: _Factor | None
    ) -> SplitResult:
        margin = margin_of(measuring=self._setup.testbed.measuring)
        if not (leader and contests):
            reason = next((f"split {n} ways, {fault}" for n, fault in self._faults.items()), "")
            return SplitResult(
                f"no split works; {reason}" if reason else "the time limit left no time to split it"
            )
        won = choose(
            None if leader is incumbent else contests[leader],
            contests.get(incumbent) if incumbent else None,
            margin,
        )
        factor = next((own for own, contest in contests.items() if contest is won), leader)
        contest, splits = contests[factor], factor.variant.splits
        time_us = contest.split.total_us / factor.calls
        text = f"with its reduction split {splits} ways it takes {figure(time_us)} µs in all"
        if contest.unsplit:
            text += (
                f", against {figure(contest.unsplit.total_us / factor.calls)} µs for the best unsplit kernel"
            )
        if won is None or factor.outcome is None:
            return SplitResult(text + f", {shortfall('a split', contest.lead, margin)}" * (contest.lead > 0))
        removed_us = factor.per_call_us(factor.removed)
        is_new = factor is not incumbent
        return SplitResult(
            text,
            chosen=ChosenSplit(
                factor.variant, factor.outcome, is_new, time_us, removed_us, factor.checked_on
            ),
        )

    def _attempt(self, factor: _Factor, work: Callable[[_Factor], object]) -> None:
        """A fault rules out that number of splits alone."""
        if factor.variant.splits not in self._faults:
            try:
                work(factor)
            except (InputError, InternalError):
                raise
            except TunerError as error:
                self._fail(factor.variant.splits, str(error))

    def _fail(self, splits: int, reason: str) -> None:
        log.info("%s split %d ways is ruled out: %s", self._unsplit.group.labels[0], splits, reason)
        self._faults[splits] = shortened(reason, _LONGEST_REASON)
