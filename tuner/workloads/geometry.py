"""How a convolution's window moves along each axis of its image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tuner.errors import InputError
from tuner.workloads.request import Request


@dataclass(frozen=True)
class ImageAxis:
    """One axis of the forward pass. `image` is its size before padding. A dynamic axis has no `output`."""

    output: int
    window: int
    stride: int = 1
    dilation: int = 1
    padding: int = 0
    image: int = 0

    @property
    def reach(self) -> int:
        """From a window's first element to its last."""
        return (self.window - 1) * self.dilation

    @property
    def images(self) -> range:
        """With a stride, several sizes give the same output."""
        least = (self.output - 1) * self.stride + self.reach + 1 - 2 * self.padding
        return range(max(least, 1), least + self.stride)

    @property
    def usual_image(self) -> int:
        """Models pad so that the stride divides the image's size."""
        usual = self.output * self.stride
        return usual if self.padding and usual in self.images else self.images.start


def image_axes(request: Request, outputs: Sequence[int], windows: Sequence[int]) -> list[ImageAxis]:
    options = (
        request.per_axis(option, len(outputs)) for option in ("stride", "dilation", "padding", "image")
    )
    return [_with_image(ImageAxis(*sizes)) for sizes in zip(outputs, windows, *options, strict=True)]


def _with_image(axis: ImageAxis) -> ImageAxis:
    if not axis.output:
        if axis.image:
            raise InputError("--image needs a static size of the output")
        return axis
    if not axis.images:
        raise InputError(f"--padding {axis.padding} leaves no image for an output of size {axis.output}")
    if axis.image and axis.image not in axis.images:
        sizes = " to ".join(dict.fromkeys((str(axis.images[0]), str(axis.images[-1]))))
        raise InputError(f"an output of size {axis.output} comes from an image of {sizes}, not {axis.image}")
    return replace(axis, image=axis.image or axis.usual_image)
