"""Tunes one group of dispatches: the trials, and then the finals."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from tuner.cost.estimate import floor_us
from tuner.report.records import STUDIES
from tuner.schedules.registry import kind_of
from tuner.schedules.space import legal_configs, violation
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry, marked_library
from tuner.specs.support import buildable_kinds
from tuner.tuning.finals import candidates
from tuner.tuning.finals.margin import margin_for
from tuner.tuning.finals.selection import FINALISTS, GroupResult, select_winner
from tuner.tuning.messages import DispatchWarning, shortened
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.replay.tables import write_table
from tuner.tuning.samplers.names import LEARNING
from tuner.tuning.search.carry_over import carry_over, copy_plain_study
from tuner.tuning.search.command import command_line
from tuner.tuning.search.reuse import as_trials, effort_of, group_signature, is_usable, leaders_of
from tuner.tuning.search.setup import Setup
from tuner.tuning.settings import NO_DEVICE, Settings
from tuner.tuning.splits.steps import Step
from tuner.tuning.studies.study import Study
from tuner.tuning.studies.winners import Winner, Winners
from tuner.tuning.trials.evaluator import Evaluation, evaluators_of
from tuner.tuning.trials.failures import Failures
from tuner.tuning.trials.loop import TrialLoop, try_hand_written
from tuner.tuning.trials.scheduler import Scheduler, Stake
from tuner.values.config import Config
from tuner.values.dispatch import Program
from tuner.values.measurement import Trial
from tuner.values.naming import problem_name

_NOT_REPEATED = ("trials", "time_limit", "fresh", "candidates", "out", "spec", "accept_estimate")


class GroupSearch:
    """`reused` is what another run has found for the same op. Its finalists then replace the trials.

    `tag` ends the study's name, to tell it from that of the same dispatch under other flags.
    """

    def __init__(
        self, setup: Setup, group: DispatchGroup, failures: Failures, winners: Winners, tag: str = ""
    ) -> None:
        self.group = group
        self.signature = group_signature(group)
        self._setup = setup
        self._failures = failures
        self._winners = winners
        self._tag = tag
        identity = setup.identity.of_study(group.problem, group.dispatches[0])
        self._identity = replace(identity, name=identity.name + tag)
        self.journal = setup.folder / STUDIES / f"{self._identity.name}.journal"
        self._selector = problem_name(group.problem)
        self._study: Study | None = None
        self._evaluators = evaluators_of(setup.testbed, group)
        self._done = self._total = 0
        self.reused = self._reusable()
        self.floor_us = floor_us(group.dispatches[0], setup.testbed.target)
        self.default_us = math.inf

    @property
    def calls(self) -> int:
        return sum(dispatch.calls for dispatch in self.group.dispatches)

    @cached_property
    def budget(self) -> int:
        return self._setup.settings.budget(len(self._configs))

    @property
    def trials(self) -> list[Trial]:
        """Those of earlier runs too, once this one has begun its own."""
        return self._study.trials if self._study else []

    @property
    def has_wrong_default(self) -> bool:
        return any(evaluator.has_wrong_default for evaluator in self._evaluators)

    def of_part(self, group: DispatchGroup) -> "GroupSearch":
        """The search of this op's partial results. A `--candidate` is written for the op, and stays out."""
        setup = replace(self._setup, hand_written={}, config_run=None)
        part = GroupSearch(setup, group, self._failures, self._winners, self._tag)
        part._selector = self._selector
        return part

    def stake(self, most_trials: float = math.inf, *, finals: bool = True) -> Stake:
        """For a scheduler, which leaves time for the `finals`."""
        unseen = len(self._evaluators) - 1 + (bool(self.reused) or not self._setup.testbed.measuring)
        return Stake(
            partial(self._loop, most_trials),
            self._retire,
            self.calls,
            self.default_us,
            self.floor_us,
            races=sum(len(d.ranked) for d in self.group.dispatches)
            * (finals and self._setup.testbed.measuring),
            finals_trials=FINALISTS * unseen * finals,
            started=bool(self.reused),
            done=bool(self.reused),
            best_us=self.reused.best.time_us if self.reused else math.inf,
        )

    def run_trials(self, budget: float, deadline: float) -> None:
        stake = self.stake(budget, finals=False)
        Scheduler(self._setup.testbed, self._setup.reporter.bugs_named).run([stake], deadline)
        if stake.error:
            raise stake.error

    def finals(self, ukernel_program: Program | None) -> GroupResult:
        self.end_trials()
        self._setup.reporter.stage(f"Comparing the best candidates for {self.group.labels[0]}")
        return self.conclude(self.select(ukernel_program), ukernel_program)

    def end_trials(self) -> None:
        if self.reused:
            return
        setup, study = self._setup, self._study or self._opened_study()
        try_hand_written(setup.testbed, study, self._evaluators[0], setup.hand_written, self._finished)
        self._retire()
        self._warn_of_failed_kinds(study.trials)
        if setup.settings.sampler == "exhaustive" and setup.testbed.measuring and self.budget:
            table = setup.folder / "tables" / f"{self._identity.name}.csv"
            write_table(table, self.group.problem, setup.testbed.target, study.trials)

    def select(self, ukernel_program: Program | None) -> GroupResult:
        """Holds the finals. Several searches may do so at once, between `end_trials` and `conclude`."""
        setup, group, testbed = self._setup, self.group, self._setup.testbed
        trials = as_trials(self.reused, testbed.hardware.source) if self.reused else tuple(self.trials)
        outsiders = [
            *candidates.ukernel(testbed, group, ukernel_program),
            *candidates.hand_written(testbed, group, trials, setup.hand_written),
        ]
        spec = setup.destination.spec.read()
        margin = margin_for(setup.settings.schedule, measuring=testbed.measuring)
        return select_winner(
            testbed, group, self._evaluators, trials, spec, outsiders, margin, setup.reporter.warn
        )

    def conclude(self, result: GroupResult, ukernel_program: Program | None) -> GroupResult:
        """If no reused finalist works here, the op is searched after all."""
        if self.reused and result.decision.failed:
            self.reused = None
            self.run_trials(math.inf, self._setup.testbed.deadline)
            return self.finals(ukernel_program)
        if self.reused:
            remark = f"it needed no trials, as its best candidates were reused from {self.reused.run}"
            return replace(result, trials=(), remarks=(*result.remarks, remark))
        if self._study:
            for before, after in zip(self._study.trials, result.trials, strict=True):
                if after.measurement.failed and not before.measurement.failed:
                    self._keep_failure(after)
            self._study.amend(self._evaluators[0].checks)
        return result

    def winner(self, outcome: GroupResult | None = None, splits: int | None = None) -> Winner | None:
        """What other searches can learn from it. With no `outcome`, it has not had its finals."""
        if self.reused:
            return replace(self.reused, splits=splits or self.reused.splits)
        leaders = leaders_of(
            self._setup.testbed, self.group, outcome.trials if outcome else self.trials, outcome
        )
        if not (leaders and self._total):
            return None
        effort = effort_of(self._setup.settings, complete=self._done >= self.budget)
        return Winner(self.signature, effort, leaders, splits)

    def steps(self, outcome: GroupResult) -> list[Step]:
        """The dispatches, as they are built once its decision is carried out. None if nothing works."""
        best, testbed, steps = outcome.decision.best, self._setup.testbed, []
        for index, dispatch in enumerate(self.group.dispatches):
            if best and (time_us := best.time_us(index)):
                job = best.candidate.jobs.get(dispatch.name) or testbed.job(dispatch, None, patient=True)
                case = self._evaluators[index].baseline().case
                steps.append(Step(case, testbed.workers.build(job).module, dispatch.calls, time_us))
        return steps

    def release(self) -> None:
        """Frees the study and the builds, of which a model has hundreds."""
        self._study, self._evaluators = None, []
        vars(self).pop("_configs", None)

    def _reusable(self) -> Winner | None:
        """A study of its own goes on instead."""
        setup, settings = self._setup, self._setup.settings
        journals = [
            self.journal,
            *([setup.plain_folder / STUDIES / self.journal.name] if setup.plain_folder else []),
        ]
        if setup.hand_written or settings.sampler == "exhaustive" or any(path.exists() for path in journals):
            return None
        winner = self._winners.earlier(self.signature, effort_of(settings))
        return winner if winner and is_usable(winner, self.group.problem, setup.testbed.target) else None

    def _loop(self, most_trials: float) -> TrialLoop:
        setup, study = self._setup, self._opened_study()
        learning = setup.settings.sampler in LEARNING
        if learning:
            study.prefer(self._winners.neighbours(self.signature))
        budget, problem = int(min(self.budget, most_trials)), self.group.problem
        loop = TrialLoop(
            setup.testbed, study, self._evaluators[0], problem, budget, self._finished, learning=learning
        )
        self._done, self._total = loop.begun, max(budget, loop.begun)
        setup.reporter.begin(self.group.labels[0], self._done, self._total)
        return loop

    def _retire(self) -> None:
        """Frees the legal set, which is large."""
        if self._study:
            self._study.retire()
        vars(self).pop("_configs", None)

    def _opened_study(self) -> Study:
        setup, problem, configs, path = self._setup, self.group.problem, self._configs, self.journal
        settings, target, is_first = setup.settings, setup.testbed.target, self._study is None
        if settings.fresh and is_first:
            path.unlink(missing_ok=True)
            self._failures.forget(self._identity.name)
        copy_plain_study(setup, path)
        study = Study(path, self._identity.parts, problem, target, configs, settings.sampler, settings.seed)
        carry_over(setup, self.group, study)
        self._evaluators[0].recall(trial.measurement for trial in study.trials)
        self._study = study
        return study

    def _warn_of_failed_kinds(self, trials: Sequence[Trial]) -> None:
        """Another kind's winner would hide them."""
        outcomes = defaultdict(list)
        for trial in trials:
            if trial.config:
                outcomes[kind_of(trial.config)].append(trial.measurement)
        failed = {kind: own for kind, own in outcomes.items() if all(outcome.failed for outcome in own)}
        for kind, own in failed.items() if len(failed) < len(outcomes) else ():
            which = f"the first of {len(own):,}" if own[1:] else "the only one"
            detail = f"{which} failed with {own[0].status}: {shortened(own[0].error)}"
            summary = f"no {kind} that was tried for {{}} works"
            self._setup.reporter.warn(DispatchWarning(summary, self.group.labels[0], detail))

    @cached_property
    def _configs(self) -> list[Config]:
        setup, testbed, problem = self._setup, self._setup.testbed, self.group.problem

        def build(spec: str) -> None:
            testbed.workers.build(testbed.job(self.group.dispatches[0], spec))

        def warn(text: str) -> None:
            subject, colon, error = text.partition(": ")
            setup.reporter.warn(subject + colon + shortened(error))

        kinds = buildable_kinds(problem, testbed.target, setup.settings.schedule, build, warn)
        return legal_configs(problem, testbed.target, kinds)

    def _finished(self, trial: Trial, evaluation: Evaluation) -> None:
        self._setup.reporter.turn_to(self.group.labels[0], self._done, self._total)
        self._done += 1
        self._setup.reporter.advance(trial)
        if trial.measurement.failed:
            self._failures.keep(self._identity.name, trial, evaluation, self._command())

    def _keep_failure(self, trial: Trial) -> None:
        """Of a trial that the finals found to be wrong."""
        testbed, library = self._setup.testbed, self._setup.hand_written.get(trial.label)
        if trial.config and not violation(self.group.problem, testbed.target, trial.config):
            spec = marked_entry(render_entry(self.group.problem, testbed.target, trial.config))
        elif library:
            spec = marked_library(library)
        else:
            return
        evaluation = Evaluation(trial.measurement, testbed.job(self.group.dispatches[0], spec.text))
        self._failures.keep(self._identity.name, trial, evaluation, self._command())

    def _command(self) -> list[str]:
        """Searches this group alone, as this run does, and touches none of this run's files."""
        setup = self._setup
        alone = replace(
            setup.settings,
            devices=setup.settings.devices if setup.testbed.measuring else (NO_DEVICE,),
            only=(self._selector,),
            **{name: getattr(Settings, name) for name in _NOT_REPEATED},
        )
        return command_line(setup.request, setup.file, alone)
