"""Copies into or out of a part of a buffer, as pads, slices and concatenations are. Rows run along `n`."""

from tuner.ops.record import Op, TableForm

COPY = Op(
    name="copy",
    title="a copy",
    family="copy",
    operands=("input",),
    symbols=("input",),
    roles=("m", "n"),
    required_roles=("n",),
    matches_result=False,
    staged=True,
    auxiliary=True,
    table=TableForm("copy", "batch m n k", ("m n",), "m n", "m n"),
)
