"""Matmuls and convolutions in PyTorch, on operands in the layouts of the payload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod

import torch
from torch.nn.functional import conv2d, gelu, linear

from tuner.workloads.convolution import image_size
from versus.cases import GELU, Case


@dataclass(frozen=True)
class Form:
    """One way to compute a case. The `arguments` are laid out beforehand as the function likes them."""

    function: Callable[..., torch.Tensor]
    arguments: Sequence[torch.Tensor]

    def __call__(self) -> torch.Tensor:
        return self.function(*self.arguments)


def shapes(case: Case) -> list[tuple[int, ...]]:
    request = case.request
    if request.op == "matmul":
        *batch, m, n, k = case.sizes
        lhs, rhs = (k, m) if request.transpose_a else (m, k), (n, k) if request.transpose_b else (k, n)
        return [(*batch, *lhs), (*batch, *rhs), *([(n,)] if case.layer == GELU else [])]
    batch, height, width, outputs, rows, columns, inputs = case.sizes
    image = image_size(request, height, rows), image_size(request, width, columns)
    if request.layout == "nchw":
        return [(batch, inputs, *image), (outputs, inputs, rows, columns)]
    return [(batch, *image, inputs), (rows, columns, inputs, outputs)]


def summed_terms(case: Case) -> int:
    return case.sizes[-1] if case.request.op == "matmul" else prod(case.sizes[-3:])


def forms(case: Case, tensors: Sequence[torch.Tensor]) -> dict[str, Form]:
    """By library, with a slash before the name of a further form. The first suits Inductor."""
    if case.request.op == "conv":
        return _convolutions(case, *tensors)
    if case.layer == GELU:
        return {"cuBLAS": Form(_linear_gelu, tensors), "cuBLAS/fused": Form(_fused_gelu, tensors)}
    lhs, rhs = tensors
    request = case.request
    arguments = lhs.mT if request.transpose_a else lhs, rhs.mT if request.transpose_b else rhs
    return {"cuBLAS": Form(_matmul, arguments)}


def _matmul(lhs: torch.Tensor, rhs: torch.Tensor) -> torch.Tensor:
    return lhs @ rhs


def _linear_gelu(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    return gelu(linear(x, weight, bias))


def _fused_gelu(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    """cuBLASLt's epilogue, which approximates GELU with tanh."""
    return torch._addmm_activation(bias, x, weight.T, use_gelu=True)


def _convolutions(case: Case, image: torch.Tensor, weights: torch.Tensor) -> dict[str, Form]:
    stride, padding, dilation = case.request.stride, case.request.padding, case.request.dilation
    channels_last = case.request.layout != "nchw"

    def convolve(image: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        output = conv2d(image, weights, None, stride, padding, dilation)
        return output.permute(0, 2, 3, 1) if channels_last else output

    if channels_last:
        weights = weights.permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
        return {"cuDNN": Form(convolve, (image.permute(0, 3, 1, 2), weights))}
    found = {"cuDNN": Form(convolve, (image, weights))}
    if weights.shape[2:] == (1, 1) and (stride, padding) == (1, 0):
        # Given this as a convolution, Inductor may call cuBLAS whatever its backends are.
        batched = weights.flatten(1).expand(len(image), -1, -1)
        return {"cuBLAS": Form(_matmul, (batched, image.flatten(2))), **found}
    return found
