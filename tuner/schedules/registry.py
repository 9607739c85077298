"""Every schedule."""

from pkgutil import resolve_name

from tuner.errors import IllegalConfigError
from tuner.schedules.interface import Schedule
from tuner.schedules.kinds import CONFIG
from tuner.values.config import Config
from tuner.values.problem import Problem
from tuner.values.target import Target

# Each line names a module's schedules. An op's usual schedule comes before its others.
_MODULES = (
    "configs.attention_mma",
    "configs.attention_reduction",
    "configs.gemm_mma",
    "configs.gemm_reduction",
    "configs.gemm_threads",
    "configs.cpu",
    "configs.depthwise",
    "configs.side_by_side",
    "configs.scaled",
    "configs.reduction",
    "configs.elementwise",
    "configs.stages_cpu",
    "configs.copy",
    "scripts.attention",
    "scripts.matmul_intrinsic",
    "scripts.matmul_threads",
    "scripts.matmul_cpu",
    "kernels.attention_mfma",
    "kernels.attention_wgmma",
    "kernels.gemm_mfma",
    "kernels.gemm_wgmma",
)

SCHEDULES: tuple[Schedule, ...] = tuple(
    schedule for module in _MODULES for schedule in resolve_name(f"tuner.schedules.{module}:SCHEDULES")
)
_KINDS = {pipeline: schedule.kind for schedule in SCHEDULES for pipeline in schedule.pipelines}


def kind_of(config: Config) -> str:
    """It also answers for a stored config that is no longer legal."""
    return _KINDS.get(config.text("pipeline"), CONFIG)


def schedules_for(problem: Problem, target: Target) -> list[Schedule]:
    return [schedule for schedule in SCHEDULES if schedule.serves(problem, target)]


def schedule_of(problem: Problem, target: Target, config: Config) -> Schedule:
    """Raises IllegalConfigError if the config is meant for none."""
    serving = schedules_for(problem, target)
    for schedule in serving:
        if schedule.claims(config):
            return schedule
    offered = ", ".join(dict.fromkeys(name for schedule in serving for name in schedule.pipelines))
    raise IllegalConfigError(f"pipeline must be one of {offered}, for this op on {target.name}")
