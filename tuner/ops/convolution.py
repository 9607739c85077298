"""Convolutions that mix channels. `depth` counts their groups."""

from tuner.ops.record import Op, TableForm

CONVOLUTION = Op(
    name="convolution",
    title="a convolution",
    family="convolution",
    operands=("image", "filter"),
    symbols=("image", "filter"),
    roles=("batch", "image", "oc", "filter", "ic", "depth"),
    # IREE drops the loop over a single channel. With neither, the op is depthwise, or pools.
    either_roles=("ic", "oc"),
    gemm_roles={"batch": "m", "image": "m", "oc": "n", "filter": "k", "ic": "k", "depth": "batch"},
    layouts={
        "(b, o0 + f0, o1 + f1, ic) (f0, f1, ic, oc) (b, o0, o1, oc)": "conv_nhwc",
        "(b, ic, o0 + f0, o1 + f1) (oc, ic, f0, f1) (b, oc, o0, o1)": "conv_nchw",
    },
    loop_orders=("bo0o1ocf0f1ic", "boco0o1icf0f1"),
    has_implicit_gemm=True,
    table=TableForm("conv"),
)
