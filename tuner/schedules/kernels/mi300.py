"""What the kernels for the MI300's MFMA instructions share."""

from tuner.schedules import gpu_rules
from tuner.values.config import Config
from tuner.values.dtypes import accumulator
from tuner.values.problem import Problem
from tuner.values.target import Intrinsic, Target

ARCH = "gfx942"
LANES = 64
# The card deals workgroups to its dies in turn, and each die has an L2 cache of its own.
DIES = 8


def intrinsics(problem: Problem, target: Target) -> list[Intrinsic]:
    """A kernel emits the instructions itself, so it has no use for IREE's virtual ones."""
    offered = target.intrinsics_for(problem.dtype, accumulator(problem.dtype))
    return [intrinsic for intrinsic in offered if not intrinsic.virtual]


def intrinsic_of(problem: Problem, target: Target, config: Config) -> Intrinsic:
    return gpu_rules.intrinsic_of(config, "intrinsic", intrinsics(problem, target), target)
