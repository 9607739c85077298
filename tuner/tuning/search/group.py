"""Tunes one group of dispatches: the trials, and then the finals."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from tuner.report.records import STUDIES
from tuner.schedules.registry import kind_of
from tuner.schedules.space import legal_configs, violation
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry, marked_library
from tuner.specs.support import buildable_kinds
from tuner.tuning.finals import candidates
from tuner.tuning.finals.margin import margin_for
from tuner.tuning.finals.selection import GroupResult, select_winner
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.replay.tables import write_table
from tuner.tuning.samplers.names import LEARNING
from tuner.tuning.search.carry_over import carry_over, copy_plain_study
from tuner.tuning.search.command import command_line
from tuner.tuning.search.setup import Setup
from tuner.tuning.settings import NO_DEVICE, Settings
from tuner.tuning.splits.steps import Step
from tuner.tuning.studies.study import Study
from tuner.tuning.trials.evaluator import Evaluation, evaluators_of
from tuner.tuning.trials.failures import Failures
from tuner.tuning.trials.loop import TrialLoop
from tuner.values.config import Config
from tuner.values.dispatch import Program
from tuner.values.measurement import Trial
from tuner.values.naming import problem_name

_NOT_REPEATED = ("trials", "time_limit", "fresh", "candidates", "out", "spec", "accept_estimate")


class GroupSearch:
    def __init__(self, setup: Setup, group: DispatchGroup, failures: Failures) -> None:
        self.group = group
        self._setup = setup
        self._failures = failures
        self._identity = setup.identity.of_study(group.problem, group.dispatches[0])
        self._selector = problem_name(group.problem)
        self._study: Study | None = None
        self._evaluators = evaluators_of(setup.testbed, group, setup.reporter.warn)

    @cached_property
    def default_total_us(self) -> float:
        """Over all calls, taking the first dispatch's time for each."""
        return (self._evaluators[0].baseline().time_us or 0) * sum(d.calls for d in self.group.dispatches)

    @property
    def budget(self) -> int:
        return self._setup.settings.budget(len(self._configs))

    @property
    def trials(self) -> list[Trial]:
        """Those of earlier runs too, once this one has begun its own."""
        return self._study.trials if self._study else []

    def of_part(self, group: DispatchGroup) -> "GroupSearch":
        """The search of this op's partial results. A `--candidate` is written for the op, and stays out."""
        part = GroupSearch(replace(self._setup, hand_written={}, config_run=None), group, self._failures)
        part._selector = self._selector
        return part

    def run(self, ukernel_program: Program | None, deadline: float = math.inf) -> GroupResult:
        self.run_trials(self.budget, deadline)
        return self.finals(ukernel_program)

    def run_trials(self, budget: int, deadline: float) -> None:
        setup, problem, study = self._setup, self.group.problem, self._opened_study()
        settings, name = setup.settings, self._identity.name
        loop = TrialLoop(setup.testbed, study, self._evaluators[0], self._finished)
        done = loop.spent(problem, budget)
        setup.reporter.begin(self.group.labels[0], done, max(budget, done))
        loop.run_configs(problem, budget, deadline, learning=settings.sampler in LEARNING)
        loop.run_hand_written(setup.hand_written)
        if settings.sampler == "exhaustive" and setup.testbed.measuring and budget:
            write_table(setup.folder / "tables" / f"{name}.csv", problem, setup.testbed.target, study.trials)

    def finals(self, ukernel_program: Program | None) -> GroupResult:
        setup, group, testbed = self._setup, self.group, self._setup.testbed
        study = self._opened_study()
        trials = tuple(study.trials)
        self._warn_of_failed_kinds(trials)
        setup.reporter.stage(f"Finals of {group.labels[0]}")
        outsiders = [
            *candidates.ukernel(testbed, group, ukernel_program),
            *candidates.hand_written(testbed, group, trials, setup.hand_written),
        ]
        spec = setup.destination.spec.read()
        margin = margin_for(setup.settings.schedule, measuring=testbed.measuring)
        result = select_winner(
            testbed, group, self._evaluators, trials, spec, outsiders, margin, setup.reporter.warn
        )
        study.amend(self._evaluators[0].checks)
        for before, after in zip(trials, result.trials, strict=True):
            if after.measurement.failed and not before.measurement.failed:
                self._keep_failure(after)
        return result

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
        """Frees the legal set and the study, of which a model has hundreds."""
        self._study = None
        vars(self).pop("_configs", None)

    def _opened_study(self) -> Study:
        if self._study:
            return self._study
        setup, problem, configs = self._setup, self.group.problem, self._configs
        settings, target, name = setup.settings, setup.testbed.target, self._identity.name
        path = setup.folder / STUDIES / f"{name}.journal"
        if settings.fresh:
            path.unlink(missing_ok=True)
            self._failures.forget(name)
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
            self._setup.reporter.warn(
                f"no {kind} that was tried for {self.group.labels[0]} works;"
                f" the first of {len(own)} failed with {own[0].status}: {own[0].error}"
            )

    @cached_property
    def _configs(self) -> list[Config]:
        setup, testbed, problem = self._setup, self._setup.testbed, self.group.problem

        def build(spec: str) -> None:
            testbed.workers.build(testbed.job(self.group.dispatches[0], spec))

        kinds = buildable_kinds(problem, testbed.target, setup.settings.schedule, build, setup.reporter.warn)
        return legal_configs(problem, testbed.target, kinds)

    def _finished(self, trial: Trial, evaluation: Evaluation) -> None:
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
