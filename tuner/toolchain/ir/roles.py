"""Asks IREE which loops of an op have which role."""

from collections.abc import Sequence

from iree.compiler import ir
from iree.compiler.dialects import iree_codegen, linalg

LoopsByRole = dict[str, Sequence[int]]


def contraction_roles(maps: Sequence[ir.AffineMap]) -> LoopsByRole:
    """Empty if these are not the maps of a contraction."""
    dims = linalg.infer_contraction_dimensions_from_maps(maps)
    return {} if dims is None else {"batch": dims.batch, "m": dims.m, "n": dims.n, "k": dims.k}


def attention_roles(maps: Sequence[ir.AffineMap]) -> LoopsByRole:
    """`maps` are those of Q, K, V and the output."""
    dims = iree_codegen.get_attention_op_detail(*maps)
    return {role: getattr(dims, f"{role}_dims") for role in ("batch", "m", "n", "k1", "k2")}
