"""The workloads that a shape describes, by the name that the command line has for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ShapeWorkload:
    """`builder` names a function from a request, a type and a target to a workload.

    It is text, so that reading the command line does not load NumPy. `shape` is its part of `--help`, and
    `options` are the options that only some workloads take.
    """

    builder: str
    shape: str
    options: tuple[str, ...]


WORKLOADS = {
    "attention": ShapeWorkload(
        "attention:attention",
        "BxHxSxD (batch, heads, sequence length, head size)",
        ("kv_len", "kv_heads", "mask", "layout"),
    ),
    "matmul": ShapeWorkload(
        "contraction:matmul",
        "MxNxK or BxMxNxK, where K is summed",
        ("transpose_a", "transpose_b", "broadcast_rhs", "result_dtype"),
    ),
    "contraction": ShapeWorkload("contraction:contraction", "see --equation", ("equation", "result_dtype")),
    "conv": ShapeWorkload(
        "convolution:convolution",
        "NxOHxOWxOCxKHxKWxIC (batch, output size, output channels, filter size, input channels),"
        " or likewise in 1-D or 3-D",
        ("stride", "dilation", "padding", "image", "groups", "direction", "layout", "result_dtype"),
    ),
    "depthwise": ShapeWorkload("depthwise:depthwise", "NxOHxOWxCxKHxKW", ("stride", "layout")),
    "attention-backward": ShapeWorkload(
        "attention_backward:attention_backward", "as for attention", ("kv_len", "mask")
    ),
}
