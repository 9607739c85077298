"""2-D depthwise convolutions without padding."""

from tuner.values.target import Target
from tuner.workloads.convolution import ConvShape, windowed
from tuner.workloads.geometry import image_axes
from tuner.workloads.request import Request
from tuner.workloads.shapes import parse_shape
from tuner.workloads.workload import Workload


def depthwise(request: Request, dtype: str, target: Target) -> Workload:
    sizes = parse_shape(request.shape, "NxOHxOWxCxKHxKW")
    height, width, channels, *window = (size or 0 for size in sizes[1:])
    shape = ConvShape(sizes[0], channels, channels, channels, image_axes(request, (height, width), window))
    return windowed("depthwise", request, dtype, shape, sizes, is_depthwise=True)
