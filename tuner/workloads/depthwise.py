"""2-D depthwise convolutions without padding."""

from tuner.values.target import Target
from tuner.workloads.convolution import windowed
from tuner.workloads.request import Request
from tuner.workloads.shapes import parse_shape
from tuner.workloads.workload import Workload

_ROLES = {"n": "batch", "oh": "image", "ow": "image", "c": "depth", "kh": "filter", "kw": "filter"}
# The loops in linalg's order, then the dimensions of the image, of the filter and of the result.
_LAYOUTS = {
    "nhwc": ("n oh ow c kh kw", "n oh ow c", "kh kw c", "n oh ow c"),
    "nchw": ("n oh ow c kh kw", "n c oh ow", "c kh kw", "n c oh ow"),
}


def depthwise(request: Request, dtype: str, target: Target) -> Workload:
    sizes = parse_shape(request.shape, "NxOHxOWxCxKHxKW")
    return windowed("depthwise", "depthwise", _ROLES, _LAYOUTS, request, dtype, sizes)
