"""Convolutions in which each channel has a filter of its own. `depth` counts the channels."""

from tuner.ops.record import Op, TableForm

DEPTHWISE = Op(
    name="depthwise",
    title="a depthwise convolution",
    family="convolution",
    operands=("image", "filter"),
    symbols=("image", "filter"),
    roles=("batch", "image", "depth", "filter"),
    required_roles=("image", "depth", "filter"),
    gemm_roles={"image": "m", "depth": "n", "filter": "k"},
    layouts={
        "(b, o0 + f0, o1 + f1, g) (f0, f1, g) (b, o0, o1, g)": "depthwise_nhwc",
        "(b, g, o0 + f0, o1 + f1) (g, f0, f1) (b, g, o0, o1)": "depthwise_nchw",
    },
    loop_orders=("bo0o1gf0f1",),
    table=TableForm(
        "depthwise",
        "batch image depth filter",
        ("batch image+filter depth", "filter depth"),
        "depth filter",
        "batch image depth",
    ),
)
