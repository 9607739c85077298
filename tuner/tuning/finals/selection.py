"""Holds the finals of one group of dispatches, and says what came of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import loadable
from tuner.tuning.finals import candidates
from tuner.tuning.finals.decision import Decision, decide, remarks
from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.finals.rounds import run_finals
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.measurement import Trial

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


def select_winner(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    trials: tuple[Trial, ...],
    spec: str,
    outsiders: Sequence[Candidate],
    warn: Callable[[str], None],
) -> GroupResult:
    """The fastest `trials` meet IREE's default, the entry that the user's `spec` has, and the `outsiders`."""
    incumbent = candidates.incumbent(testbed, group, read_library(loadable(spec)))
    others = [*([incumbent.candidate] if incumbent else []), *outsiders]
    default = evaluators[0].baseline().build
    digest = default.kernel.digest if default else ""
    leaders = candidates.leaders(testbed, group, trials, digest, _FINALISTS * _ROUNDS)
    for start in range(0, max(len(leaders), 1), _FINALISTS):
        entered = leaders[start : start + _FINALISTS]
        ranking = run_finals(testbed, group, evaluators, [*others, *entered], warn)
        if sum(bool(finalist.fault) for finalist in ranking if finalist.candidate in entered) < len(entered):
            break
    decision = decide(ranking, trials)
    return GroupResult(
        group, trials, ranking[0], incumbent, decision, tuple(remarks(ranking, decision.best)), spec
    )
