"""The alignment that an entry states for its buffers, so that its loads and stores stay whole vectors.

IREE leaves it to LLVM to prove that a vector is aligned. LLVM follows an address through five terms, of which
a tensor's offset in its buffer is one. Beyond that, it proves only the very alignment that the buffer states.
"""

from math import gcd

from tuner.schedules.demand.stages import narrowest_dtype
from tuner.schedules.demand.tiles import WIDEST_LOAD
from tuner.values.dtypes import byte_size
from tuner.values.lowering import Lowering
from tuner.values.problem import Problem
from tuner.values.target import Target

_NARROWEST_BYTES = 4
_MOST_PROVEN_AXES = 4


def run_alignment(target: Target, run: int, dtype: str) -> int:
    """For accesses of `run` elements. It is 0 if the entry need not state one."""
    width = gcd(run * byte_size(dtype), WIDEST_LOAD)
    return width if target.traits.splits_unaligned_vectors and width >= _NARROWEST_BYTES else 0


def config_alignment(problem: Problem, target: Target, lowering: Lowering) -> int:
    """That of a thread's shortest run. In a config's addresses, each axis is one term."""
    tensors = (*problem.reads, *problem.writes)
    if all(len(tensor.shape) <= _MOST_PROVEN_AXES for tensor in tensors):
        return 0
    runs = [run for run in lowering.tiling.levels.get("thread", ()) if run > 1]
    return run_alignment(target, min(runs, default=WIDEST_LOAD), narrowest_dtype(problem))
