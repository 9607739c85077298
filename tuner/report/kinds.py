"""Names the kind of schedule behind a config, which may be a stored one that is no longer legal."""

from tuner.schedules.kinds import CONFIG
from tuner.schedules.registry import SCHEDULES
from tuner.values.config import Config

_KINDS = {pipeline: schedule.kind for schedule in SCHEDULES for pipeline in schedule.pipelines}


def kind_of(config: Config) -> str:
    return _KINDS.get(config.text("pipeline"), CONFIG)
