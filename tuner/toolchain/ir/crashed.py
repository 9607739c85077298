"""Says what is known to be wrong with a dispatch on which IREE's heuristics crashed."""

from iree.compiler import ir
from iree.compiler.dialects import iree_codegen

from tuner.toolchain.ir.fusions.attention import ATTENTION
from tuner.toolchain.ir.traversal import walk


def known_cause(dispatch: str) -> str:
    """With what the user can do. Empty if no cause is known."""
    with ir.Context(), ir.Location.unknown():
        try:
            module = ir.Module.parse(dispatch)
        except ir.MLIRError:
            return ""
        for op in walk(module.operation, ATTENTION):
            maps = [attribute.value for attribute in op.attributes["indexing_maps"]]
            loops = iree_codegen.get_attention_op_detail(*maps[:3], maps[-len(op.results)])
            if not loops.k2_dims:
                return (
                    "IREE drops the loop over a single key, which its heuristics then look for;"
                    " use at least 2 keys, since attention over one key only copies V"
                )
    return ""
