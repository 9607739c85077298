"""Dispatches that reduce nothing, transposes and gathers among them. The result is contiguous along `n`."""

from tuner.ops.record import Op, TableForm

ELEMENTWISE = Op(
    name="elementwise",
    title="an elementwise op",
    family="generic",
    operands=("input",),
    symbols=("input",),
    roles=("m", "n"),
    required_roles=("n",),
    staged=True,
    auxiliary=True,
    table=TableForm("elementwise", "batch m n k", ("m n",), "m n", "m n"),
)
