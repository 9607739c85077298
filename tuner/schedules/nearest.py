"""Finds legal configs near given knobs: those of an old entry, or those that a user set."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import log2

from tuner.errors import EmptySpaceError, IllegalConfigError
from tuner.files.strict_yaml import suggestion
from tuner.knobs import DEFAULTS, KNOBS, Domain
from tuner.schedules.interface import Schedule
from tuner.schedules.kinds import Choice, kinds_of
from tuner.schedules.registry import schedule_of, schedules_for
from tuner.schedules.space import legal_configs, violation
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

# In doublings of a size. A knob with a default is an option, which matters less than any size.
_OPTION_STEP = 0.1
_STEPS: dict[object, float] = {Domain.PIPELINE: 3.0, Domain.INTRINSIC: 2.0}
_OTHER_STEP = 4.0


def nearest_legal(problem: Problem, target: Target, config: Config) -> Config:
    """`config` itself if it is legal. Raises EmptySpaceError if nothing is."""
    if violation(problem, target, config) is None:
        return config
    nearest = min(legal_configs(problem, target), key=lambda other: distance(config, other))
    kept = Config(
        {**nearest, **{knob: config[knob] for knob in DEFAULTS if knob in config and knob in nearest}}
    )
    return nearest if violation(problem, target, kept) else kept


def completions(
    problem: Problem,
    target: Target,
    given: Config,
    choice: Choice,
    rank: Callable[[Sequence[Config]], Sequence[Config]],
) -> Iterator[Config]:
    """Ways to fill in the knobs that `given` lacks: the nearest first, and among those as `rank` orders them.

    Raises IllegalConfigError if there is none, or EmptySpaceError if the knobs are not at fault.
    """
    for name in given:
        if name not in KNOBS:
            raise IllegalConfigError(f"unknown knob {name!r}; {suggestion(name, KNOBS)}")
    found, rule = set(), None
    pool = _starting_points(problem, target, given, choice)
    for other in sorted(rank(pool), key=lambda other: distance(given, other)) if pool else [Config()]:
        config = Config({**other, **given})
        if broken := violation(problem, target, config):
            rule = rule or broken
        elif config not in found:
            found.add(config)
            yield config
    if not found:
        raise IllegalConfigError(f"{given} is illegal: {rule}")


def distance(wanted: Config, other: Config) -> float:
    """Doublings for sizes, and a fixed step for any other difference. Only the knobs of `wanted` count."""
    total = 0.0
    for name, value in wanted.items():
        found = other.get(name)
        if found == value:
            continue
        if name in DEFAULTS:
            total += _OPTION_STEP
        elif isinstance(value, int) and isinstance(found, int) and min(value, found) > 0:
            total += abs(log2(value / found))
        else:
            total += _STEPS.get(KNOBS[name].values, _OTHER_STEP) if name in KNOBS else _OTHER_STEP
    return total


def _starting_points(problem: Problem, target: Target, given: Config, choice: Choice) -> list[Config]:
    """What a search would try, unless the given knobs are those of a schedule that it would leave out."""
    if not given:
        return legal_configs(problem, target, choice)
    takers = _takers(problem, target, given, choice)
    with suppress(EmptySpaceError):
        searched = legal_configs(problem, target, choice)
        if own := [config for config in searched if any(taker.claims(config) for taker in takers)]:
            return own
    configs = [
        config
        for taker in takers
        for config in taker.configs(problem, target) or taker.configs(problem, target, fallback=True)
    ]
    if not configs and any(name not in given and name not in DEFAULTS for name in takers[0].knobs):
        reason = takers[0].why_no_config(problem, target)
        raise IllegalConfigError(f"the knobs that were not set cannot be chosen: {reason}")
    return configs


def _takers(problem: Problem, target: Target, given: Config, choice: Choice) -> list[Schedule]:
    """The schedules that have every given knob. A pipeline, or a knob that one kind has, beats `choice`."""
    serving = schedules_for(problem, target)
    if "pipeline" in given:
        schedule_of(problem, target, given)  # refuses a pipeline that does not serve this op
        serving = [schedule for schedule in serving if given["pipeline"] in schedule.pipelines]
    names = given.keys() - {"pipeline"}
    takers = [schedule for schedule in serving if names <= set(schedule.knobs)]
    if not takers:
        closest = max(serving, key=lambda schedule: len(names & set(schedule.knobs)))
        raise IllegalConfigError(f"{closest.title} has no knob {min(names - set(closest.knobs))}")
    takers = [schedule for schedule in takers if schedule.kind in kinds_of(choice)] or takers
    able = [schedule for schedule in takers if not schedule.unsupported(problem, target)]
    if not able:
        raise IllegalConfigError(f"{given} is illegal: {takers[0].unsupported(problem, target)}")
    return able
