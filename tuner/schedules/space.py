"""The legal configs of a problem on a target.

A config is legal if it breaks no rule of its schedule. Schedules list only the legal configs that could be
fast, so a config from a user or an old spec may be legal without being searched.
"""

from collections.abc import Collection

from tuner.errors import EmptySpaceError, IllegalConfigError
from tuner.schedules.kinds import CONFIG, SCRIPT, Choice, kinds_of
from tuner.schedules.registry import schedule_of, schedules_for
from tuner.values.config import Config
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target


def legal_configs(problem: Problem, target: Target, choice: Choice = CONFIG) -> list[Config]:
    """What a search of these kinds may try. Raises EmptySpaceError, with the reason, if nothing."""
    spaces: dict[str, list[Config]] = {kind: [] for kind in kinds_of(choice)}
    rules, obstacles, without_scripts = [], [], False
    for kind, configs in spaces.items():
        for schedule in schedules_for(problem, target):
            if schedule.kind != kind or (configs and not schedule.competes(problem)):
                continue
            if obstacle := schedule.unsupported(problem, target):
                obstacles.append(obstacle)
                continue
            found, rule = schedule.configs(problem, target)
            configs += found
            rules.append(rule)
            without_scripts |= bool(found) and schedule.beats_scripts(problem)
    if without_scripts:
        spaces.pop(SCRIPT, None)
    if not (configs := [config for own in spaces.values() for config in own]):
        kind = kinds_of(choice)[0]
        raise EmptySpaceError(
            f"no {kind} is legal on {target.name}: {_reason(problem, kind, rules, obstacles)}"
        )
    return configs


def violation(problem: Problem, target: Target, config: Config) -> str | None:
    """The first rule that `config` breaks."""
    try:
        schedule_of(problem, target, config).validated(problem, target, config)
    except IllegalConfigError as error:
        return str(error)
    return None


def attributes_of(problem: Problem, target: Target, config: Config) -> Lowering | None:
    """What an entry with this config attaches to its op. None if it runs transforms instead."""
    schedule = schedule_of(problem, target, config)
    return schedule.attributes(problem, target, schedule.validated(problem, target, config))


def config_of(problem: Problem, target: Target, lowering: Lowering) -> Config | None:
    """The knobs behind an entry's attributes, which need not be legal. None if no schedule has such knobs."""
    found = (schedule.recover(problem, target, lowering) for schedule in schedules_for(problem, target))
    return next(filter(None, found), None)


def _reason(problem: Problem, kind: str, rules: list[str], obstacles: Collection[str]) -> str:
    if rules:
        return next(filter(None, reversed(rules)), "no tile fits its sizes")
    return next(iter(obstacles), f"there is no {kind} for {problem.op.title}")
