"""Sums, maxima and pooling, with all that is fused around them: softmax and the normalisations too."""

from tuner.ops.record import Op, TableForm

REDUCTION = Op(
    name="reduction",
    title="a reduction",
    family="generic",
    operands=("input",),
    symbols=("input",),
    roles=("m", "k"),
    required_roles=("k",),
    staged=True,
    auxiliary=True,
    table=TableForm("reduction", "batch m n k", ("k m",), "m k", "m"),
)
