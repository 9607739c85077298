"""Attention. Its loops are the queries (m), the values' width (n), the head (k1) and the keys (k2)."""

from tuner.ops.record import Op, TableForm

ATTENTION = Op(
    name="attention",
    title="attention",
    family="attention",
    operands=("query", "key", "value"),
    symbols=("Q", "K", "V"),
    roles=("batch", "m", "n", "k1", "k2"),
    depth_role="k2",
    products=(("batch", "m", "k1", "k2"), ("batch", "m", "k2", "n")),
    layouts={
        "(b, m, k1) (b, k2, k1) (b, k2, n) (b, m, n)": "attention",
        "(b0, b1, m, k1) (b0, b1, k2, k1) (b0, b1, n, k2) (b0, b1, m, n)": "attention_vt",
    },
    loop_orders=("bmnk1k2", "b0b1mnk1k2"),
    matches_result=False,
    rounds_to_input_type=True,
    flushes_denormals=True,
    table=TableForm(
        "attention", "batch m n k1 k2", ("batch m k1", "batch k2 k1", "batch k2 n"), "batch n k2", "batch m n"
    ),
)
