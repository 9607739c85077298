"""Finds the lengths at which another config beats the winner by enough to earn a kernel of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tuner.errors import COMPILE_FAILURES
from tuner.log import log
from tuner.schedules.space import violation
from tuner.specs.entries import entry_name, render_entry
from tuner.specs.marked import marked_entry
from tuner.specs.ranges import RangeChoice, range_entry
from tuner.toolchain.ranges import specialized
from tuner.tuning.finals.checking import last_check
from tuner.tuning.finals.margin import ESTIMATED_MARGIN
from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.measurement import Trial, worst
from tuner.values.problem import Problem
from tuner.values.ranges import SizeRange

MEASURED_MARGIN = 0.1


@dataclass(frozen=True)
class RangeWinner:
    """`finalist` has its samples at the one ranked `length` that is in its range."""

    choice: RangeChoice
    length: int
    finalist: Finalist


def range_winners(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    trials: Sequence[Trial],
    best: Finalist,
) -> list[RangeWinner]:
    """At each length, the fastest trial meets `best` in the dispatches that IREE makes for its range."""
    lengths, loop = group.dispatches[0].lengths, _varying_loop(group.problem)
    if loop is None or group.other_matches or testbed.target.traits.exports_share_memory:
        return []
    if any(dispatch.lengths != lengths for dispatch in group.dispatches):
        return []
    margin = MEASURED_MARGIN if testbed.measuring else ESTIMATED_MARGIN
    times = _times(testbed, group, evaluators[0], trials)
    winners = []
    for at, (length, sizes) in enumerate(zip(lengths, _ranges(group.problem, loop), strict=True)):
        config = min(times, key=lambda config: times[config][at], default=None)
        goal_us = (1 - margin) * (best.at(length).time_us(0) or 0)
        if config and config != best.candidate.config and times[config][at] <= goal_us:
            try:
                winner = _contest(testbed, group, evaluators, best, config, sizes, margin)
            except COMPILE_FAILURES as error:
                log.info("finals: at length %d, %s does not compile: %s", length, config, error)
                continue
            winners += [winner] if winner else []
    return winners


def _varying_loop(problem: Problem) -> int | None:
    """One whose size differs at every length, and that a matcher can bound: the rows, if they are such."""
    if not problem.at_lengths or problem.stages:
        return None
    varying = [
        at
        for at in range(len(problem.loops))
        if all(a.loops[at].size < b.loops[at].size for a, b in pairwise(problem.at_lengths))
        and any(f"d{at}" in operand.indices for operand in problem.inputs)
    ]
    return min(varying, key=lambda at: problem.loops[at].role != "m", default=None)


def _ranges(problem: Problem, loop: int) -> list[SizeRange]:
    """They meet at the geometric means of neighbouring lengths."""
    ends = [math.isqrt(a.loops[loop].size * b.loops[loop].size) for a, b in pairwise(problem.at_lengths)]
    return [SizeRange(loop, low + 1, high) for low, high in zip([0, *ends], [*ends, None], strict=True)]


def _times(
    testbed: Testbed, group: DispatchGroup, evaluator: Evaluator, trials: Sequence[Trial]
) -> dict[Config, tuple[float, ...]]:
    """The configs that another run passed on have no times at each length yet."""
    times = {}
    for trial in trials:
        config, measurement = trial.config, trial.measurement
        if config and measurement.time_us and not violation(group.problem, testbed.target, config):
            if not (measurement.lengths_us or measurement.error):
                spec = marked_entry(render_entry(group.problem, testbed.target, config))
                measurement = evaluator.evaluate(spec, config).measurement
            times[config] = measurement.lengths_us
    return {config: own for config, own in times.items() if own}


def _contest(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    best: Finalist,
    config: Config,
    sizes: SizeRange,
    margin: float,
) -> RangeWinner | None:
    found = [own for dispatch in group.dispatches if (own := specialized(dispatch, group.problem, sizes))]
    if len(found) < len(group.dispatches):
        return None
    choice = RangeChoice(sizes, config, tuple(sorted({op_name for _, op_name in found})))
    spec = marked_entry(range_entry(group.problem, testbed.target, choice, entry_name(group.problem)))
    length = found[0][0].length
    ours, theirs, checks = [], [], {}
    for (dispatch, _), whole in zip(found, evaluators, strict=True):
        evaluator, job = whole.within(dispatch), testbed.job(dispatch, spec.text)
        build, rival = testbed.workers.build(job), testbed.workers.build(best.candidate.jobs[dispatch.name])
        if not spec.shows_in(build.configured):
            log.info("finals: no matcher can tell that the sizes of %s are %s", dispatch.name, sizes)
            return None
        held, timed = (
            own[length] for own in evaluator.race([(rival, best.candidate.config), (build, config)])
        )
        if not (held.samples_us and timed.samples_us) or timed.check.fault:
            return None
        ours.append(timed.samples_us)
        theirs.append(held.samples_us)
        checks[dispatch.name] = last_check(testbed, evaluator, build.kernel.digest, job, timed.check)
    finalist = Finalist(Candidate("config", str(config), config), tuple(ours), best.calls, checks=checks)
    general = Finalist(best.candidate, tuple(theirs), best.calls)
    lead = 1 - finalist.total_us / general.total_us
    log.info(
        "finals: at length %d, %.0f%% less time than the winner, %s; %s",
        length,
        100 * lead,
        worst(checks.values()),
        config,
    )
    is_right = not finalist.wrong and finalist.checked_on == best.checked_on
    return (
        RangeWinner(choice, length, finalist)
        if is_right and lead >= margin and finalist.beats(general)
        else None
    )
