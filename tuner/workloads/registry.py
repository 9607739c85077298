"""The workloads that a shape describes, by the name that the command line has for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ShapeWorkload:
    """`builder` names a function from a request, a type and a target to a workload.

    It is text, so that reading the command line does not load NumPy. `options` are the workload's own.
    """

    builder: str
    shape: str
    options: tuple[str, ...]


WORKLOADS = {
    "attention": ShapeWorkload("attention:attention", "BxHxSxD", ("kv_len", "kv_heads", "mask", "layout")),
    "matmul": ShapeWorkload(
        "contraction:matmul",
        "MxNxK or BxMxNxK",
        ("transpose_a", "transpose_b", "broadcast_rhs", "result_dtype"),
    ),
    "contraction": ShapeWorkload("contraction:contraction", "see --equation", ("equation", "result_dtype")),
    "conv": ShapeWorkload(
        "convolution:convolution",
        "NxOHxOWxOCxKHxKWxIC, or the same with one or three axes",
        ("stride", "dilation", "padding", "image", "groups", "direction", "layout", "result_dtype"),
    ),
    "depthwise": ShapeWorkload("depthwise:depthwise", "NxOHxOWxCxKHxKW", ("stride", "layout")),
    "attention-backward": ShapeWorkload(
        "attention_backward:attention_backward", "BxHxSxD", ("kv_len", "mask")
    ),
}
