"""The legal configs of a problem on a target.

A config is legal if it breaks no rule of its schedule. Schedules list only the legal configs that could be
fast, so a config from a user or an old spec may be legal without being searched.
"""

from collections.abc import Sequence

from tuner.errors import EmptySpaceError, IllegalConfigError
from tuner.schedules.kinds import CONFIG, SCRIPT, Choice, kinds_of
from tuner.schedules.registry import schedule_of, schedules_for
from tuner.values.config import Config
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target


def legal_configs(problem: Problem, target: Target, choice: Choice = CONFIG) -> list[Config]:
    """What a search of these kinds may try. Raises EmptySpaceError, with the reason, if nothing."""
    for fallback in (False, True):
        if configs := _searched(problem, target, kinds_of(choice), fallback=fallback):
            return configs
    raise EmptySpaceError(_why_empty(problem, target, kinds_of(choice)[0]))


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


def _searched(problem: Problem, target: Target, kinds: Sequence[str], *, fallback: bool) -> list[Config]:
    spaces: dict[str, list[Config]] = {kind: [] for kind in kinds}
    without_scripts = False
    for schedule in schedules_for(problem, target):
        configs = spaces.get(schedule.kind)
        if configs is None or (configs and not schedule.competes(problem)):
            continue
        if not schedule.unsupported(problem, target):
            found = schedule.configs(problem, target, fallback=fallback)
            configs += found
            without_scripts |= bool(found) and schedule.beats_scripts(problem)
    if without_scripts:
        spaces.pop(SCRIPT, None)
    return [config for configs in spaces.values() for config in configs]


def _why_empty(problem: Problem, target: Target, kind: str) -> str:
    """Each schedule that supports the op gives its own reason. A legal config may exist that none lists."""
    schedules = [schedule for schedule in schedules_for(problem, target) if schedule.kind == kind]
    if able := [schedule for schedule in schedules if not schedule.unsupported(problem, target)]:
        reasons = "; ".join(schedule.why_no_config(problem, target) for schedule in able)
        return f"the tuner has no {kind} for this op on {target.name}: {reasons}"
    obstacles = dict.fromkeys(schedule.why_no_config(problem, target) for schedule in schedules)
    reasons = "; ".join(obstacles) or f"there is no {kind} for {problem.op.title}"
    return f"no {kind} is legal on {target.name}: {reasons}"
