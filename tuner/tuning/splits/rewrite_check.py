"""Checks that a split computes what its op did. NumPy runs both, so it needs no device.

Each dispatch is checked against its own IR elsewhere. This closes the gap between that IR and the original.
"""

from tuner.specs.blocks import with_entries
from tuner.specs.splits.entries import render_split
from tuner.specs.splits.split_file import empty_splits, splitting
from tuner.toolchain.child import Child
from tuner.toolchain.compiler import PROGRAM_LIMITS, Compiler
from tuner.toolchain.dispatches import read_payload_graph
from tuner.values.split import ImportedOp

_COMPARE = "tuner.reference.rewrites:rewrite_mismatch"


def rewrite_fault(compiler: Compiler, op: ImportedOp, splits: int, seed: int) -> str:
    """Says what is wrong, or nothing."""
    plain = Compiler(compiler.target)
    with splitting(plain, with_entries(empty_splits(), [render_split(op, splits)])) as own:
        graphs = read_payload_graph(plain, op.alone), read_payload_graph(own, op.alone)
    with Child() as child:
        fault: str = child.call(_COMPARE, *graphs, op.problem, seed, limits=PROGRAM_LIMITS)
    return fault
