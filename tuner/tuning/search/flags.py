"""Tunes a model briefly under a few sets of compiler flags, and goes on with the one that is then fastest."""

import math
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.log import log
from tuner.specs.blocks import render_library, with_entries
from tuner.specs.entries import render_entry
from tuner.specs.splits.split_file import splits_anything
from tuner.toolchain.flags import splitting_flag
from tuner.tuning.finals.margin import margin_of
from tuner.tuning.flags.catalog import offered_flags
from tuner.tuning.flags.forecast import TunedTimes
from tuner.tuning.flags.shortlist import FlagSet, shortlist
from tuner.tuning.plan import Plan, make_plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.search.end_to_end import check_end_to_end
from tuner.tuning.search.group import GroupSearch
from tuner.tuning.search.model_search import ModelSearch, weigh
from tuner.tuning.search.reuse import effort_of, group_signature
from tuner.tuning.search.setup import Setup
from tuner.tuning.studies.identity import short_digest
from tuner.tuning.studies.winners import FlagChoice, Winners
from tuner.tuning.trials.failures import Failures
from tuner.tuning.trials.scheduler import OPENING_TRIALS, Scheduler
from tuner.values.config import Config
from tuner.values.measurement import Source
from tuner.values.numbers import figure
from tuner.values.result import FlagTrial

# Of the time that is left: for reading the model under the flags, and then for the first trials.
_READING_SHARE, _SCOUTING_SHARE = 0.12, 0.3
# Of `--trials`.
_SCOUTING_TRIALS = 1 / 8
# A set whose dispatches add up to this many times the leader's is not run whole.
_FAR_BEHIND = 1.15
# Of the forecast. Flags that won for another model are kept if it had this much of this one's work.
_REUSED_SHARE = 0.75


@dataclass(eq=False)
class _Entrant:
    """`configs` are the best so far, for the groups in which they beat the default."""

    flag_set: FlagSet
    model: ModelSearch
    source: Source
    time_us: float | None = None
    note: str = ""
    configs: dict[GroupSearch, Config] = field(default_factory=dict)

    def trial(self, *, chosen: bool) -> FlagTrial:
        return FlagTrial(self.flag_set.flags, self.time_us, self.source, chosen, self.note)


class FlagSearch:
    def __init__(
        self, setup: Setup, plan: Plan, failures: Failures, winners: Winners, baseline: BaselineModel
    ) -> None:
        self._setup = setup
        self._failures = failures
        self._winners = winners
        self._baseline = baseline
        self._forecast = TunedTimes(setup.testbed.target, setup.settings.schedule, plan.program)
        self._plan = plan
        self._deadline = setup.testbed.deadline

    def run(self) -> tuple[ModelSearch, tuple[FlagTrial, ...]]:
        """The search to go on with, and what came of each set of flags."""
        setup = self._setup
        setup.reporter.stage(f"Trying other compiler flags on {self._plan.workload.name}")
        if reused := self._reused():
            return reused.model, (reused.trial(chosen=True),)
        plain = FlagSet((), self._plan, self._forecast.program_us(self._plan))
        offered = offered_flags(setup.testbed.compiler, self._plan.program)
        if splits_anything(setup.destination.splits.read()):
            offered = [own for own in offered if not splitting_flag([own.text])]
        sets = shortlist(
            plain,
            offered,
            self._read,
            self._after(_READING_SHARE),
            keep_plain=not setup.testbed.target.is_gpu,
        )
        entrants = [self._entrant(own) for own in sets]
        winner = entrants[0] if sets == [plain] else self._contest(entrants)
        if plain not in sets:
            note = f"not tuned, as the best flags are estimated at {figure(sets[0].forecast_us)} µs"
            entrants.append(
                replace(self._entrant(plain), time_us=plain.forecast_us, source=Source.ESTIMATED, note=note)
            )
        winner = winner or next(own for own in entrants if own.flag_set is plain)
        given = setup.testbed.compiler.user_flags
        self._winners.keep_flags(FlagChoice(given, winner.flag_set.flags, effort_of(setup.settings)))
        return winner.model, tuple(own.trial(chosen=own is winner) for own in entrants)

    def _reused(self) -> _Entrant | None:
        """The flags that won for this model, or for one that has nearly the same dispatches."""
        setup, wanted = self._setup, effort_of(self._setup.settings)
        given, own_run = setup.testbed.compiler.user_flags, setup.folder.name
        choices = [
            own for own in self._winners.flag_choices if own.given == given and own.effort.covers(wanted)
        ]
        earlier = {own.added: own for own in sorted(choices, key=lambda own: own.run == own_run)}
        listed = {own.text for own in offered_flags(setup.testbed.compiler, self._plan.program)}
        for found in self._read([added for added in earlier if listed.issuperset(added)]):
            choice = earlier[found.flags]
            known_us = sum(
                dispatch.calls * self._forecast.dispatch_us(dispatch)
                for group in found.plan.groups
                if self._winners.was_tuned_by(choice.run, group_signature(group))
                for dispatch in group.dispatches
            )
            if known_us >= _REUSED_SHARE * found.forecast_us or choice.run == own_run:
                self._winners.keep_flags(choice)
                return replace(
                    self._entrant(found), note=f"reused from {choice.run}, where they were fastest"
                )
        return None

    def _read(self, sets: Sequence[tuple[str, ...]]) -> list[FlagSet]:
        setup, workload = self._setup, self._plan.workload

        def read(flags: tuple[str, ...]) -> FlagSet | None:
            try:
                compiler = self._with(flags).testbed.compiler
                only = setup.settings.only
                plan = (
                    make_plan(compiler, workload, only, runnable=True, advise=False) if flags else self._plan
                )
            except (InputError, *COMPILE_FAILURES) as error:
                log.info("flags %s: %s", shlex.join(flags), error)
                return None
            if only and not plan.groups:
                return None
            found = FlagSet(flags, plan, self._forecast.program_us(plan))
            log.info("flags %s: an estimated %s µs once tuned", shlex.join(flags), figure(found.forecast_us))
            return found

        with setup.testbed.threads(setup.testbed.workers.slots) as threads:
            return [found for found in threads.map(read, sets) if found]

    def _with(self, flags: tuple[str, ...]) -> Setup:
        setup = self._setup
        if not flags:
            return setup
        compiler = replace(setup.testbed.compiler, user_flags=(*setup.testbed.compiler.user_flags, *flags))
        spec, splits = setup.destination.spec, setup.destination.splits
        return replace(
            setup,
            settings=replace(setup.settings, iree_flags=compiler.user_flags),
            testbed=replace(setup.testbed, compiler=compiler),
            identity=replace(setup.identity, flags=compiler.flags()),
            destination=replace(
                setup.destination,
                spec=replace(spec, compiler=compiler),
                splits=replace(splits, compiler=compiler),
            ),
            config_run=None,
            plain_folder=None,
        )

    def _entrant(self, flag_set: FlagSet) -> _Entrant:
        tag = f"-{short_digest(shlex.join(flag_set.flags))}" if flag_set.flags else ""
        model = ModelSearch(self._with(flag_set.flags), flag_set.plan, self._failures, self._winners, tag)
        return _Entrant(flag_set, model, self._setup.testbed.hardware.source)

    def _contest(self, entrants: Sequence[_Entrant]) -> _Entrant | None:
        """None if the model works under none of them."""
        self._scout(entrants)
        margin = margin_of(measuring=self._setup.testbed.measuring)

        def handicapped(entrant: _Entrant) -> float:
            return (entrant.time_us or math.inf) * (1 + margin * bool(entrant.flag_set.flags))

        waiting = sorted(
            (own for own in entrants if own.time_us and own.model.can_be_summed), key=handicapped
        )
        opaque = [own for own in entrants if own.time_us and not own.model.can_be_summed]
        for own in waiting[1:]:
            own.note += f", against {figure(waiting[0].time_us or 0)} µs for the best"
        while waiting or opaque:
            close = [own for own in waiting if handicapped(own) <= _FAR_BEHIND * handicapped(waiting[0])]
            close, waiting, opaque = [*close, *opaque], waiting[len(close) :], []
            self._run_whole(close)
            if working := [own for own in close if own.time_us]:
                return min(working, key=handicapped)
        return None

    def _scout(self, entrants: Sequence[_Entrant]) -> None:
        """An op that several sets have is searched in the first, and the others learn from it."""
        setup, end = self._setup, self._after(_SCOUTING_SHARE)
        weigh([own.model for own in entrants], end)
        searches = [search for own in entrants for search in own.model.searches]
        scouts = {search.signature: search for search in reversed(searches)}
        trials = max(OPENING_TRIALS, _SCOUTING_TRIALS * effort_of(setup.settings).trials)
        stakes = {
            search: search.stake(trials, finals=False) for search in searches if search in scouts.values()
        }
        Scheduler(setup.testbed, setup.reporter.bugs_named).run([*stakes.values()], end, insist=False)
        found = {signature: scout.winner() for signature, scout in scouts.items()}
        for proposal in filter(None, found.values()):
            self._winners.propose(proposal)
        for entrant in entrants:
            total_us = entrant.model.untunable_us
            for search in entrant.model.searches:
                scout, winner = scouts[search.signature], found[search.signature]
                best_us = stakes[scout].best_us
                if winner and best_us < search.default_us:
                    entrant.configs[search] = winner.best.config
                elif not stakes[scout].started:
                    best_us = self._forecast.dispatch_us(search.group.dispatches[0])
                total_us += search.calls * min(best_us, search.default_us)
            entrant.time_us = total_us if total_us < math.inf else None
            entrant.note = (
                "the sum of its dispatches' times" if entrant.time_us else "a dispatch does not compile"
            )

    def _run_whole(self, entrants: Sequence[_Entrant]) -> None:
        """Rules out those that fail. The others get the times of whole calls, if all have one."""
        setup = self._setup
        setup.reporter.stage(f"Comparing the flags on all of {self._plan.workload.name}")
        searches = (search for own in entrants for search in own.model.searches)
        wrong_default = next((own.group.labels[0] for own in searches if own.has_wrong_default), "")

        def run(entrant: _Entrant) -> float | None:
            testbed, target = entrant.model.setup.testbed, setup.testbed.target
            entries = [
                render_entry(own.group.problem, target, config) for own, config in entrant.configs.items()
            ]
            spec = with_entries(render_library(), entries)
            try:
                whole = check_end_to_end(
                    testbed,
                    entrant.flag_set.plan,
                    spec,
                    "",
                    Progress(),
                    self._baseline,
                    untuned=False,
                    wrong_default=wrong_default,
                )
            except COMPILE_FAILURES as error:
                entrant.time_us, entrant.note = None, f"the model fails: {error}"
                return None
            if whole and whole.failed:
                entrant.time_us, entrant.note = None, whole.note
            return whole.tuned_us if whole else None

        with setup.testbed.threads(len(entrants)) as threads:
            times = dict(zip(entrants, threads.map(run, entrants), strict=True))
        working = [own for own in entrants if own.time_us]
        is_timed = all(map(times.get, working))
        for entrant in working:
            if is_timed:
                entrant.time_us, entrant.note = times[entrant], "one call of the whole model"
            elif not entrant.model.can_be_summed:
                entrant.time_us, entrant.note = (
                    None,
                    "no time, as neither the whole model nor all of its dispatches could be run",
                )

    def _after(self, share: float) -> float:
        now = time.monotonic()
        return now + share * (self._deadline - now)
