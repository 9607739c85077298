"""2-D convolutions."""

from collections.abc import Mapping, Sequence

from tuner.errors import InputError
from tuner.values.dtypes import accumulator
from tuner.values.fusion import Fusion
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
    layout = request.layout_among(*layouts)
    order, image_names, filter_names, result_names = (names.split() for names in layouts[layout])
    size_of = dict(zip(roles, sizes, strict=True))
    loops = {own: loop(roles[own], size_of[own], request.timed_batch) for own in order}

    plain = operand(dtype, loops, image_names)
    shape, indices = list(plain.shape), list(plain.indices)
    for along, window in _WINDOWS.items():
        axis = image_names.index(along)
        shape[axis] = image_size(request, loops[along].size, loops[window].size) + 2 * request.padding
        indices[axis] += f"{_times(request.stride)} + d{order.index(window)}{_times(request.dilation)}"
    margins = [request.padding if own in _WINDOWS else 0 for own in image_names]
    problem = Problem(
        kind,
        tuple(loops.values()),
        (Operand(dtype, tuple(shape), tuple(indices)), operand(dtype, loops, filter_names)),
        operand(accumulator(dtype), loops, result_names),
        fusion=Fusion(padding=tuple(zip(margins, margins, strict=True)) if request.padding else ()),
    )
    details = [
        f"{option}{getattr(request, option)}"
        for option in ("stride", "dilation", "padding")
        if getattr(request, option) != getattr(Request, option)
    ]
    return linalg_workload("_".join([name, layout, *details]), request, problem, sizes)


def image_size(request: Request, output: int, window: int) -> int:
    """Along one axis, before padding. Several sizes give the same output if there is a stride.

    Models pad so that the stride divides the image's size, so that one is taken where it is among them.
    """
    least = (output - 1) * request.stride + (window - 1) * request.dilation + 1 - 2 * request.padding
    if least < 1:
        raise InputError(f"--padding {request.padding} leaves no image for an output of size {output}")
    usual = output * request.stride
    return usual if request.padding and least <= usual < least + request.stride else least


def _times(factor: int) -> str:
    return f" * {factor}" if factor > 1 else ""
