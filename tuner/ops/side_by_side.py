"""Products of one left side with several right sides, which IREE has fused into one op."""

from tuner.ops.record import Op, TableForm

SIDE_BY_SIDE = Op(
    name="side_by_side",
    title="products side by side",
    family="side_by_side",
    operands=("lhs", "rhs"),
    symbols=("A", "B"),
    roles=("batch", "m", "n", "k"),
    required_roles=("k",),
    staged=True,
    table=TableForm("side_by_side", "batch m n k", ("batch m k", "batch k n"), "batch n k", "batch m n"),
)
