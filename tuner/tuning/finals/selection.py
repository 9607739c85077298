"""Holds the finals of one group of dispatches, and says what came of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import loadable
from tuner.tuning.finals import candidates
from tuner.tuning.finals.decision import Decision, decide, remarks
from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.finals.rounds import run_finals
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.measurement import Trial, amended

_FINALISTS = 4
# If all the configs among the finalists fail, or all the others, the next ones get a turn. That happens
# this often, and for as long as nothing works and some are merely wrong.
_ROUNDS = 3


@dataclass(frozen=True)
class GroupResult:
    """`spec_before` is the user's spec as the finals saw it."""

    group: DispatchGroup
    trials: tuple[Trial, ...]
    default: Finalist
    incumbent: Finalist | None
    decision: Decision
    remarks: tuple[str, ...]
    spec_before: str


def select_winner(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    trials: tuple[Trial, ...],
    spec: str,
    outsiders: Sequence[Candidate],
    margin: float,
    warn: Callable[[str], None],
) -> GroupResult:
    """The fastest `trials` meet IREE's default, the entry that the user's `spec` has, and the `outsiders`."""
    incumbent = candidates.incumbent(testbed, group, read_library(loadable(spec)))
    others = [*([incumbent] if incumbent else []), *outsiders]
    default = evaluators[0].baseline().build
    digest = default.kernel.digest if default else ""
    leaders = list(candidates.leaders(testbed, group, trials, digest))
    for round_ in count(1):
        entered = [candidates.own(testbed, group, config) for config in _entrants(leaders)]
        ranking = run_finals(testbed, group, evaluators, [*others, *entered], warn)
        out = [finalist for finalist in ranking if finalist.candidate in entered and finalist.fault]
        working = {
            needs_margin(f.candidate.config) for f in ranking if f.candidate in entered and not f.fault
        }
        failing = {needs_margin(finalist.candidate.config) for finalist in out} - working
        leaders = [config for config in leaders if all(config != f.candidate.config for f in out)]
        if failing.isdisjoint(map(needs_margin, _entrants(leaders))):
            break
        if round_ >= _ROUNDS and (working or not any(finalist.wrong for finalist in out)):
            break
    trials = tuple(amended(trial, evaluators[0].checks) for trial in trials)
    decision = decide(ranking, trials, margin)
    held = next((finalist for finalist in ranking if finalist.candidate is incumbent), None)
    return GroupResult(
        group, trials, ranking[0], held, decision, tuple(remarks(ranking, decision.best)), spec
    )


def _entrants(leaders: Sequence[Config]) -> list[Config]:
    """The fastest config is always among them, since a script or a kernel is judged against it."""
    configs = [config for config in leaders if not needs_margin(config)]
    return list(dict.fromkeys([*leaders[:_FINALISTS], *configs[:1]]))
