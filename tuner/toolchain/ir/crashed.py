"""Says what is known to be wrong with a dispatch on which IREE's heuristics crashed."""

from iree.compiler import ir

from tuner.toolchain.ir.fusions.attention import ATTENTION
from tuner.toolchain.ir.roles import attention_roles
from tuner.toolchain.ir.traversal import indexing_maps, walk


def known_cause(dispatch: str) -> str:
    """With what the user can do. Empty if no cause is known."""
    with ir.Context(), ir.Location.unknown():
        try:
            module = ir.Module.parse(dispatch)
        except ir.MLIRError:
            return ""
        for op in walk(module.operation, ATTENTION):
            maps = indexing_maps(op)
            if not attention_roles([*maps[:3], maps[-len(op.results)]])["k2"]:
                return (
                    "IREE drops the loop over a single key, which its heuristics then look for;"
                    " use at least 2 keys, since attention over one key only copies V"
                )
    return ""
