"""Convolutions and their two gradients, which are convolutions too.

The loops are the result's axes and then the summed axes of the second input. That is their order both from
PyTorch's importer and from iree-turbine's BOO.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tuner.errors import InputError
from tuner.values.dtypes import accumulator
from tuner.values.fusion import Fusion
from tuner.values.numbers import counted
from tuner.values.problem import Operand, Problem
from tuner.values.target import Target
from tuner.workloads.contraction import linalg_workload
from tuner.workloads.geometry import ImageAxis, image_axes
from tuner.workloads.lengths import with_lengths
from tuner.workloads.payloads import Spread
from tuner.workloads.request import BACKWARD_DATA, BACKWARD_WEIGHT, FORWARD, Request
from tuner.workloads.shapes import loop, operand, parse_shape
from tuner.workloads.workload import Workload

_FORMS = ("NxOHxOWxOCxKHxKWxIC", "NxOWxOCxKWxIC", "NxODxOHxOWxOCxKDxKHxKWxIC")
# A tensor is known by the letter of its spatial loops: the image is i, the filter k and the output o.
# In a layout, * stands for those loops, g for the group, and oc and ic for the channels of one group.
_LAYOUTS = {
    "i": {"nhwc": "n * g ic", "nchw": "n g ic *"},
    "k": {"hwcf": "* ic g oc", "fhwc": "g oc * ic", "fchw": "g oc ic *"},
    "o": {"nhwc": "n * g oc", "nchw": "n g oc *"},
}
_USUAL_FILTERS = {"nhwc": "hwcf", "nchw": "fchw"}
# The tensor over which the window slides, the one that is the window, and the result.
_TENSORS = {FORWARD: "iko", BACKWARD_DATA: "oki", BACKWARD_WEIGHT: "iok"}


@dataclass(frozen=True)
class ConvShape:
    """That of the forward pass. The channels are those of all groups together."""

    batch: int | None
    outputs: int
    inputs: int
    groups: int
    axes: Sequence[ImageAxis]


def convolution(request: Request, dtype: str, target: Target) -> Workload:
    sizes = parse_shape(request.shape, *_FORMS, lengths=("OD", "OH", "OW"))
    rest, rank = [size or 0 for size in sizes[1:]], (len(sizes) - 3) // 2
    axes = image_axes(request, rest[:rank], rest[rank + 1 : -1])
    shape = ConvShape(sizes[0], rest[rank], rest[-1], request.groups, axes)
    if shape.outputs % shape.groups or shape.inputs % shape.groups:
        raise InputError(
            f"--groups {shape.groups} must divide both the {counted(shape.outputs, 'output channel')}"
            f" and the {counted(shape.inputs, 'input channel')}"
        )
    is_depthwise = 1 < shape.groups == shape.outputs == shape.inputs and request.checked_direction == FORWARD
    return windowed("conv", request, dtype, shape, sizes, is_depthwise=is_depthwise)


def windowed(
    name: str,
    request: Request,
    dtype: str,
    shape: ConvShape,
    sizes: Sequence[int | None],
    *,
    is_depthwise: bool,
) -> Workload:
    """`sizes` are the shape as the user gave it."""
    direction, layouts = request.checked_direction, _layouts(request)
    dynamic = [axis for axis in shape.axes if not axis.output]
    if dynamic and direction != FORWARD:
        raise InputError(f"{direction} needs an image of static size")
    size_of = _loop_sizes(shape, is_depthwise=is_depthwise)
    slid, window, result = (_dimensions(tensor, layouts[tensor], size_of) for tensor in _TENSORS[direction])
    stored = window
    if direction == BACKWARD_DATA and layouts["k"] == "hwcf" and any(axis.window > 1 for axis in shape.axes):
        # The copy that reverses the filter also swaps its channels, or IREE's implicit GEMM is wrong.
        window = [{"ic": "oc", "oc": "ic"}.get(own, own) for own in stored]
    # linalg's depthwise ops have their channel after the image, wherever it is in memory.
    parallel = _dimensions("o", "nhwc", size_of) if is_depthwise else result
    order = list(dict.fromkeys([*parallel, *window]))
    loops = {own: loop(_role(own, slid, window, result), size_of[own], request.timed_batch) for own in order}

    axis_of = {own: shape.axes[int(own[1])] for own in slid if _is_spatial(own)}
    spread = _spread(slid, window, stored, axis_of, size_of) if direction == BACKWARD_DATA else None
    margins = [axis_of[own].padding if own in axis_of and not spread else 0 for own in slid]
    extents = tuple(_extent(axis_of[own], direction) if own in axis_of else size_of[own] for own in slid)
    indices = tuple(
        _slide(own, axis_of[own], order) if own in axis_of else f"d{order.index(own)}" for own in slid
    )
    problem = Problem(
        "depthwise" if is_depthwise else "convolution",
        tuple(loops.values()),
        (Operand(dtype, extents, indices), operand(dtype, loops, window)),
        operand(accumulator(dtype), loops, result),
        fusion=Fusion(padding=tuple(zip(margins, margins, strict=True)) if any(margins) else ()),
    )
    name = "_".join([name, *_details(request, layouts, shape.axes)])
    workload = linalg_workload(name, request, problem, sizes, spread)
    if not dynamic:
        return workload
    workload = with_lengths(workload, request.batch, () if shape.batch else [problem.sources[0].shape])
    return replace(workload, dynamic_size=max(axis.reach + axis.stride + 1 for axis in dynamic))


def image_size(request: Request, output: int, window: int) -> int:
    """Before padding, for a request that is the same along every axis."""
    return image_axes(request, [output], [window])[0].image


def layout_name(image: str, weights: str, output: str) -> str:
    """The shortest value of `--layout` that says all three."""
    if output != image:
        return f"{image}-{weights}-{output}"
    return image if weights == _USUAL_FILTERS[image] else f"{image}-{weights}"


def _layouts(request: Request) -> dict[str, str]:
    """`--layout` is IMAGE, IMAGE-FILTER or IMAGE-FILTER-OUTPUT."""
    given = (request.layout.strip().lower() or "nhwc").replace("_", "-").split("-")
    parts = [*given, *[given[0], _USUAL_FILTERS.get(given[0], ""), given[0]][len(given) :]]
    if len(parts) > 3 or any(part not in known for part, known in zip(parts, _LAYOUTS.values(), strict=True)):
        raise InputError(
            f"unknown layout {request.layout!r} for {request.op}; choose nhwc or nchw, and add -hwcf, -fhwc"
            " or -fchw for a filter in another order"
        )
    return dict(zip(_LAYOUTS, parts, strict=True))


def _loop_sizes(shape: ConvShape, *, is_depthwise: bool) -> dict[str, int | None]:
    sizes: dict[str, int | None] = {"n": shape.batch}
    if is_depthwise or shape.groups > 1:
        sizes["g"] = shape.groups
    if not is_depthwise:
        sizes |= {"oc": shape.outputs // shape.groups, "ic": shape.inputs // shape.groups}
    for at, axis in enumerate(shape.axes):
        sizes |= {f"i{at}": axis.image or None, f"k{at}": axis.window, f"o{at}": axis.output or None}
    return sizes


def _dimensions(tensor: str, layout: str, size_of: Mapping[str, int | None]) -> list[str]:
    spatial = " ".join(own for own in size_of if _is_spatial(own) and own[0] == tensor)
    return [own for own in _LAYOUTS[tensor][layout].replace("*", spatial).split() if own in size_of]


def _is_spatial(name: str) -> bool:
    return name[-1].isdigit()


def _role(name: str, slid: Sequence[str], window: Sequence[str], result: Sequence[str]) -> str:
    if _is_spatial(name):
        return "image" if name in result else "filter"
    if name not in result:
        return "ic"
    return "oc" if name not in slid else "depth" if name in window else "batch"


def _extent(axis: ImageAxis, direction: str) -> int | None:
    """Of the tensor over which the window slides, with its zeros."""
    zeros = axis.reach if direction == BACKWARD_DATA else 2 * axis.padding
    return axis.image + zeros if axis.image else None


def _slide(name: str, axis: ImageAxis, order: Sequence[str]) -> str:
    steps = {f"i{name[1]}": 1, f"k{name[1]}": axis.dilation, f"o{name[1]}": axis.stride}
    return " + ".join(
        f"d{at} * {steps[own]}" if steps[own] > 1 else f"d{at}"
        for at, own in enumerate(order)
        if own in steps
    )


def _spread(
    slid: Sequence[str],
    window: Sequence[str],
    stored: Sequence[str],
    axis_of: Mapping[str, ImageAxis],
    size_of: Mapping[str, int | None],
) -> Spread:
    axes = [axis_of.get(own) for own in slid]
    return Spread(
        shape=tuple(size_of[own] for own in slid),
        offsets=tuple(axis.reach - axis.padding if axis else 0 for axis in axes),
        steps=tuple(axis.stride if axis else 1 for axis in axes),
        reversed_axes=tuple(at for at, own in enumerate(window) if _is_spatial(own) and size_of[own] != 1),
        stored_axes=tuple(map(window.index, stored)),
    )


def _details(request: Request, layouts: Mapping[str, str], axes: Sequence[ImageAxis]) -> list[str]:
    """The parts of a workload's name. They leave out what is at its default."""
    if all(axis.image in (0, axis.usual_image) for axis in axes):
        request = replace(request, image=None)
    direction = request.checked_direction
    return [
        *([] if direction == FORWARD else [direction.replace("-", "_")]),
        layout_name(*layouts.values()).replace("-", "_"),
        *(
            f"{option}{getattr(request, option)}"
            for option in ("groups", "stride", "dilation", "padding", "image")
            if getattr(request, option) != getattr(Request, option)
        ),
    ]
