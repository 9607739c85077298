"""2-D convolutions without padding: a model pads the image in a dispatch of its own."""

from collections.abc import Mapping, Sequence

from tuner.values.dtypes import accumulator
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target
from tuner.workloads.contraction import linalg_workload
from tuner.workloads.request import Request
from tuner.workloads.shapes import loop, operand, parse_shape
from tuner.workloads.workload import Workload

_ROLES = {"n": "batch", "oh": "image", "ow": "image", "oc": "oc", "kh": "filter", "kw": "filter", "ic": "ic"}
# The loops in linalg's order, then the dimensions of the image, of the filter and of the result.
_LAYOUTS = {
    "nhwc": ("n oh ow oc kh kw ic", "n oh ow ic", "kh kw ic oc", "n oh ow oc"),
    "nchw": ("n oc oh ow ic kh kw", "n ic oh ow", "oc ic kh kw", "n oc oh ow"),
}
_WINDOWS = {"oh": "kh", "ow": "kw"}


def convolution(request: Request, dtype: str, target: Target) -> Workload:
    sizes = parse_shape(request.shape, "NxOHxOWxOCxKHxKWxIC")
    return windowed("conv", "convolution", _ROLES, _LAYOUTS, request, dtype, sizes)


def windowed(
    name: str,
    kind: str,
    roles: Mapping[str, str],
    layouts: Mapping[str, tuple[str, str, str, str]],
    request: Request,
    dtype: str,
    sizes: Sequence[int | None],
) -> Workload:
    """An op that slides a window over an image. `roles` has the loops in the order of `sizes`."""
    layout, stride = request.layout_among(*layouts), request.stride
    order, image_names, filter_names, result_names = (names.split() for names in layouts[layout])
    size_of = dict(zip(roles, sizes, strict=True))
    loops = {own: loop(roles[own], size_of[own], request.timed_batch) for own in order}

    plain = operand(dtype, loops, image_names)
    shape, indices = list(plain.shape), list(plain.indices)
    for along, window in _WINDOWS.items():
        axis = image_names.index(along)
        shape[axis] = (loops[along].size - 1) * stride + loops[window].size
        indices[axis] += f"{f' * {stride}' if stride > 1 else ''} + d{order.index(window)}"
    problem = Problem(
        kind,
        tuple(loops.values()),
        (Operand(dtype, tuple(shape), tuple(indices)), operand(dtype, loops, filter_names)),
        operand(accumulator(dtype), loops, result_names),
    )
    return linalg_workload(
        f"{name}_{layout}{f'_stride{stride}' if stride > 1 else ''}", request, problem, sizes
    )
