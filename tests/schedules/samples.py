"""Small workloads that between them give every schedule something to do."""

from functools import cache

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
]
# One for each backend.
TARGETS = [load_target(name) for name in ("mi300x", "h100", "cpu")]


@cache
def group_of(request, target):
    (group,) = make_plan(Compiler(target), workload_for(request, target)).groups
    return group
