"""Turns a search's finalists into what later runs can use, and back."""

import math
from collections.abc import Sequence

from tuner.schedules.space import violation
from tuner.toolchain.flags import for_code_generation
from tuner.tuning.finals.candidates import leaders
from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.search.setup import Setup
from tuner.tuning.settings import DEFAULT_TRIALS, Settings
from tuner.tuning.studies.winners import Effort, Leader, Signature, Winner, Winners, signature_of
from tuner.tuning.trials.testbed import Testbed
from tuner.values.kernel import KernelStats
from tuner.values.measurement import Measurement, Source, Status, Trial
from tuner.values.problem import Problem
from tuner.values.target import Target

_KEPT_LEADERS = 2
_CONDITIONS = ("device", "iree_version", "sampler", "seed", "schedule", "cache")


def winners_for(setup: Setup) -> Winners:
    """Flags that only form other dispatches do not count, since the dispatches themselves are compared."""
    flags = for_code_generation(setup.testbed.compiler.flags())
    identity, conditions = setup.identity, {"flags": " ".join(flags), "target": setup.testbed.target.name}
    conditions |= {name: str(getattr(identity, name)) for name in _CONDITIONS}
    return Winners(setup.folder, conditions, fresh=setup.settings.fresh)


def effort_of(settings: Settings, *, complete: bool = False) -> Effort:
    return Effort(settings.trials or DEFAULT_TRIALS, None if complete else settings.time_limit)


def group_signature(group: DispatchGroup) -> Signature:
    return signature_of(group.problem, filter(None, (d.problem for d in group.dispatches)), group.mask)


def leaders_of(
    testbed: Testbed, group: DispatchGroup, trials: Sequence[Trial], outcome: GroupResult | None
) -> tuple[Leader, ...]:
    """The winner, the next fastest, the fastest config, and the winners of ranges of lengths."""
    timed = {trial.config: trial.measurement for trial in trials if trial.measurement.time_us}
    best = outcome and outcome.decision.best
    won = [best.candidate.config] if best and best.candidate.config in timed else []
    ranked = list(dict.fromkeys(filter(None, [*won, *leaders(testbed, group, trials, "")])))
    plain = [config for config in ranked if not needs_margin(config)]
    of_ranges = [own.choice.config for own in outcome.ranges] if outcome else []
    return tuple(
        Leader(config, timed[config].time_us or math.inf, timed[config].lengths_us)
        for config in dict.fromkeys([*ranked[:_KEPT_LEADERS], *plain[:1], *of_ranges])
    )


def is_usable(winner: Winner, problem: Problem, target: Target) -> bool:
    lengths = {len(own.lengths_us) for own in winner.leaders}
    return lengths == {len(problem.at_lengths)} and violation(problem, target, winner.best.config) is None


def as_trials(winner: Winner, source: Source) -> tuple[Trial, ...]:
    """They put its leaders into the finals, and are never reported."""
    return tuple(
        Trial(
            number,
            own.config,
            Measurement(
                Status.OK, source, own.time_us, kernel=KernelStats(str(own.config)), lengths_us=own.lengths_us
            ),
        )
        for number, own in enumerate(winner.leaders)
    )
