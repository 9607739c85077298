"""Dispatches of shapes and of small models, and what the reference makes of them."""

from functools import cache

from tuner.files.targets import load_target
from tuner.reference.inputs import input_sets
from tuner.reference.tensors import evaluate
from tuner.toolchain.compiler import Compiler
from tuner.tuning.plan import program_of
from tuner.workers.fixtures import reference_of
from tuner.workloads.catalog import workload_for
from tuner.workloads.workload import Workload

MI300X = load_target("mi300x")
FUSE_PADDING = "--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops"


@cache
def dispatch_of(source, *flags, target=MI300X):
    """The one tunable dispatch of a request, or of a model's text."""
    workload = Workload("model", source, 8) if isinstance(source, str) else workload_for(source, target)
    (dispatch,) = (d for d in program_of(Compiler(target, flags), workload).dispatches if d.problem)
    return dispatch


def computed(request, *flags):
    """The inputs and the result of a shape, with the axes that its payload gives them."""
    (entry,) = program_of(Compiler(MI300X, flags), workload_for(request, MI300X)).entry_points
    dispatch = dispatch_of(request, *flags)
    inputs = input_sets(dispatch, seed=0)[0]
    (output,) = reference_of(dispatch, inputs).values()
    by_argument = {dispatch.buffers[at].argument: array for at, array in inputs.items()}
    return [by_argument[n].reshape(a.shape) for n, a in enumerate(entry.arguments)], evaluate(
        output.tensor
    ).values
