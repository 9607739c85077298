"""Matrix products, with any number of batch, M, N and K loops."""

from tuner.ops.record import Op, TableForm

CONTRACTION = Op(
    name="contraction",
    title="a contraction",
    family="contraction",
    operands=("lhs", "rhs"),
    symbols=("A", "B"),
    roles=("batch", "m", "n", "k"),
    required_roles=("k",),
    layouts={
        "(m, k) (k, n) (m, n)": "matmul",
        "(m, k) (n, k) (m, n)": "mmt",
        "(b, m, k) (b, k, n) (b, m, n)": "batch_matmul",
        "(b, m, k) (b, n, k) (b, m, n)": "batch_mmt",
        "(m0, m1, k) (k, n) (m0, m1, n)": "broadcast_rhs_matmul",
        "(m0, m1, k) (n, k) (m0, m1, n)": "broadcast_rhs_mmt",
    },
    loop_orders=("mnk", "bmnk", "m0m1nk"),
    has_ukernels=True,
    table=TableForm("matmul", "batch m n k", ("batch m k", "batch k n"), "batch n k", "batch m n"),
)
