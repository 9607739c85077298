"""Small workloads that between them give every schedule something to do."""

from functools import cache

from tests.schedules import stage_models
from tuner.files.targets import load_target
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import make_plan
from tuner.workloads.catalog import workload_for
from tuner.workloads.request import Request

REQUESTS = [
    Request("attention", "1x2x128x64"),
    Request("attention", "2x4x1x64", kv_len=128),
    Request("matmul", "128x128x256"),
    Request("matmul", "1x128x512", transpose_b=True),
    Request("conv", "2x16x16x32x3x3x32"),
    Request("depthwise", "2x16x16x32x3x3", layout="nchw"),
    # The ops that no shape describes.
    stage_models.softmax("16x256"),
    stage_models.column_reduction(24, 256),
    stage_models.transpose(256, 256),
    stage_models.pad("2x32x32x32"),
    stage_models.side_by_side(32, 64, 64),
    stage_models.mxfp4(32, 32, 8),
]
# One for each backend.
TARGETS = [load_target(name) for name in ("mi300x", "h100", "cpu")]


@cache
def group_of(request, target):
    """Of a request, or of a model's text."""
    workload = stage_models.workload(request) if isinstance(request, str) else workload_for(request, target)
    (group,) = make_plan(Compiler(target), workload).groups
    return group
