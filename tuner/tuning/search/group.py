"""Tunes one group of dispatches: the trials, the finals and the decision."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property

from tuner.report.records import STUDIES
from tuner.schedules.space import legal_configs
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import loadable
from tuner.tuning.finals import candidates
from tuner.tuning.finals.decision import Decision, decide, remarks
from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.finals.rounds import run_finals
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.replay.tables import write_table
from tuner.tuning.search.context import Context
from tuner.tuning.studies.study import Study
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.loop import run_candidates, run_trials
from tuner.values.dispatch import Program
from tuner.values.measurement import Trial
from tuner.values.naming import problem_name

_FINALISTS = 4
# If every finalist fails in another dispatch of its group, the next ones get a turn.
_ROUNDS = 3


@dataclass(frozen=True)
class GroupResult:
    """`spec_before` is the user's spec as the finals saw it."""

    group: DispatchGroup
    trials: tuple[Trial, ...]
    default: Finalist
    incumbent: candidates.Incumbent | None
    decision: Decision
    remarks: tuple[str, ...]
    spec_before: str


class GroupSearch:
    def __init__(self, context: Context, group: DispatchGroup) -> None:
        self.group = group
        self._context = context
        first, *others = (*group.dispatches, *group.other_matches)
        self._evaluators = [
            Evaluator(context, first, group.problem, group.recipe),
            *(Evaluator(context, dispatch, group.problem, None) for dispatch in others),
        ]

    @cached_property
    def default_total_us(self) -> float:
        """Over all calls, taking the first dispatch's time for each."""
        return (self._evaluators[0].baseline().time_us or 0) * sum(d.calls for d in self.group.dispatches)

    def run(self, ukernel_program: Program | None, deadline: float = math.inf) -> GroupResult:
        context, group = self._context, self.group
        trials = self._search(deadline)
        context.progress.stage(f"Finals of {group.labels[0]}")
        spec_before = context.spec.read()
        incumbent = candidates.incumbent(context, group, read_library(loadable(spec_before)))
        others: list[Candidate] = [
            *([incumbent.candidate] if incumbent else []),
            *candidates.ukernel(context, group, ukernel_program),
            *candidates.hand_written(context, group, trials),
        ]
        default = self._evaluators[0].baseline().build
        leaders = candidates.leaders(
            context, group, trials, default.kernel.digest if default else "", _FINALISTS * _ROUNDS
        )
        for start in range(0, max(len(leaders), 1), _FINALISTS):
            heat = leaders[start : start + _FINALISTS]
            ranking = run_finals(context, group, self._evaluators, [*others, *heat])
            if sum(bool(s.fault) for s in ranking if s.candidate in heat) < len(heat):
                break
        decision = decide(ranking, trials)
        return GroupResult(
            group,
            trials,
            ranking[0],
            incumbent,
            decision,
            tuple(remarks(ranking, decision.best)),
            spec_before,
        )

    def _search(self, deadline: float) -> tuple[Trial, ...]:
        context, problem, evaluator = self._context, self.group.problem, self._evaluators[0]
        settings = context.settings
        configs = legal_configs(problem, context.target, settings.schedule)
        source = hashlib.sha256(evaluator.dispatch.harness.encode()).hexdigest()
        name = f"{problem_name(problem)[:150]}-{source[:8]}"
        path = context.folder / STUDIES / f"{name}.journal"
        if settings.fresh:
            path.unlink(missing_ok=True)
        identity = {**context.identity, "dispatch": source}
        study = Study(path, identity, problem, context.target, configs, settings.sampler, settings.seed)
        evaluator.recall(trial.measurement for trial in study.trials)
        budget, done = settings.budget(len(configs)), sum(bool(trial.config) for trial in study.trials)
        context.progress.begin(self.group.labels[0], done, max(budget, done))
        run_trials(context, study, evaluator, problem, budget, deadline)
        run_candidates(context, study, evaluator)
        if settings.sampler == "exhaustive" and context.measuring and budget:
            write_table(context.folder / "tables" / f"{name}.csv", problem, context.target, study.trials)
        return tuple(study.trials)
