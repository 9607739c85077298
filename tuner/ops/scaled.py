"""Products of microscaled inputs, such as MXFP4. The last K loop runs over a block that shares a scale."""

from tuner.ops.record import Op, TableForm

SCALED = Op(
    name="scaled",
    title="a scaled product",
    family="scaled",
    operands=("lhs", "rhs"),
    symbols=("A", "B"),
    roles=("batch", "m", "n", "k"),
    required_roles=("k",),
    staged=True,
    table=TableForm("scaled", "batch m n k", ("batch m k", "batch k n"), "batch n k", "batch m n"),
)
