"""Holds the finals of one group of dispatches, and says what came of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import loadable
from tuner.tuning.finals import candidates
from tuner.tuning.finals.decision import Decision, decide, remarks
from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.finals.ranges import RangeWinner, range_winners
from tuner.tuning.finals.ranking import LEAST_LEAD, Candidate, Finalist
from tuner.tuning.finals.reliability import drift_warnings, noise_warnings
from tuner.tuning.finals.rounds import run_finals
from tuner.tuning.messages import Warn
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.baseline import Baseline
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Trial, amended

FINALISTS = 4
# If all the configs among the finalists fail, or all the others, the next ones get a turn. That happens
# this often, and for as long as nothing works and some are merely wrong.
_ROUNDS = 3
# Of a trial's measured time: no race brings one back from so far behind the leader, or behind the default.
_OUT_OF_REACH = 1.2


@dataclass(frozen=True)
class GroupResult:
    """`spec_before` is the user's spec as the finals saw it. `ranges` go with a new entry."""

    group: DispatchGroup
    trials: tuple[Trial, ...]
    default: Finalist
    incumbent: Finalist | None
    decision: Decision
    remarks: tuple[str, ...]
    spec_before: str
    ranges: tuple[RangeWinner, ...] = ()
    unchecked_lengths: frozenset[int] = frozenset()


def select_winner(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    trials: tuple[Trial, ...],
    spec: str,
    outsiders: Sequence[Candidate],
    margin: float,
    warn: Warn,
) -> GroupResult:
    """The fastest `trials` meet IREE's default, the entry that the user's `spec` has, and the `outsiders`."""
    incumbent = candidates.incumbent(testbed, group, read_library(loadable(spec)))
    others = [*([incumbent] if incumbent else []), *outsiders]
    baseline = evaluators[0].baseline()
    digest = baseline.build.kernel.digest if baseline.build else ""
    measured = {trial.config: trial.measurement for trial in trials if trial.measurement.time_us}
    leaders = list(candidates.leaders(testbed, group, trials, digest))
    slower = [config for config in leaders if _loses_somewhere(testbed, measured[config], baseline)]
    # One of those stays for last, since the default may yet be found wrong, and it shows what was given up.
    leaders = [*(config for config in leaders if config not in slower), *slower[:1]]

    def entrants() -> list[Config]:
        times = {config: measured[config].time_us or 0 for config in _entrants(leaders)}
        limit = _OUT_OF_REACH * times[leaders[0]] if leaders and testbed.measuring else math.inf
        return [config for config, time_us in times.items() if time_us <= limit]

    raced: set[Config] = set()
    for round_ in count(1):
        entered = [candidates.own(testbed, group, config) for config in entrants()]
        raced.update(entrants())
        ranking = run_finals(testbed, group, evaluators, [*others, *entered], warn)
        out = [f for f in ranking if f.candidate in entered and (f.fault or f.slower_at)]
        working = {
            needs_margin(f.candidate.config) for f in ranking if f.candidate in entered and f not in out
        }
        failing = {needs_margin(finalist.candidate.config) for finalist in out} - working
        leaders = [config for config in leaders if all(config != f.candidate.config for f in out)]
        if failing.isdisjoint(map(needs_margin, entrants())) and (working or not (out and leaders)):
            break
        if round_ >= _ROUNDS and (working or not any(finalist.wrong for finalist in out)):
            break
    warnings = list(noise_warnings(group.labels[0], ranking))
    if drift_us := evaluators[0].drift_us:
        times = {config: measured[config].time_us or math.inf for config in leaders}
        best_us = min([baseline.right_us, *(times[config] for config in times if config in raced)])
        left_out_us = min((times[config] for config in times if config not in raced), default=math.inf)
        warnings += drift_warnings(group.labels[0], *drift_us, best_us, left_out_us)
    for warning in warnings:
        warn(warning)
    trials = tuple(amended(trial, evaluators[0].checks) for trial in trials)
    decision = decide(ranking, trials, margin)
    held = next((finalist for finalist in ranking if finalist.candidate is incumbent), None)
    best, unchecked = decision.best, frozenset(n for own in evaluators for n in own.unchecked_lengths)
    ranges = range_winners(testbed, group, evaluators, trials, best) if best and decision.wins else []
    return GroupResult(
        group,
        trials,
        ranking[0],
        held,
        decision,
        tuple(remarks(ranking, best)),
        spec,
        tuple(ranges),
        unchecked,
    )


def _loses_somewhere(testbed: Testbed, measurement: Measurement, baseline: Baseline) -> bool:
    """Whether its trial has shown already that the default is faster at one of several lengths."""
    reach = _OUT_OF_REACH if testbed.measuring else 1 / (1 - LEAST_LEAD)
    pairs = zip(measurement.lengths_us, baseline.each_length, strict=False)
    return baseline.right_us < math.inf and any(time_us > reach * own.right_us for time_us, own in pairs)


def _entrants(leaders: Sequence[Config]) -> list[Config]:
    """The fastest config is always among them, since a script or a kernel is judged against it."""
    configs = [config for config in leaders if not needs_margin(config)]
    return list(dict.fromkeys([*leaders[:FINALISTS], *configs[:1]]))
