"""Spells PyTorch's ops so that IREE lowers them, to fast dispatches and with PyTorch's precision."""

from functools import partial
from typing import Any

import torch
from torch._decomp import get_decompositions
from torch.export.decomp_utils import CustomDecompTable
from torch.utils._pytree import tree_map_only

_aten = torch.ops.aten
# IREE makes better dispatches of these than of their parts.
_KEPT = (
    *(_aten.scaled_dot_product_attention, _aten.linear, _aten.matmul),
    *(_aten.max_pool1d, _aten.max_pool2d, _aten.max_pool3d, _aten.eye),
)
# These are among PyTorch's core ops, but IREE has no lowering for them.
_DECOMPOSED = (
    *(_aten._native_batch_norm_legit_no_training, _aten._native_batch_norm_legit, _aten.native_batch_norm),
    *(_aten._native_batch_norm_legit_functional, _aten.native_group_norm, _aten.grid_sampler_2d),
    *(_aten.upsample_linear1d, _aten.upsample_bilinear2d, _aten.upsample_trilinear3d, _aten.squeeze.dims),
)
# Of 16-bit inputs, PyTorch keeps these sums in f32. IREE would keep them in 16 bits, where they can overflow.
_SUMS = (
    *(_aten.native_layer_norm.default, _aten.linalg_vector_norm.default),
    *(_aten.mean.default, _aten.mean.dim, _aten.sum.dim_IntList, _aten.cumsum.default),
    *(_aten.avg_pool1d.default, _aten.avg_pool2d.default, _aten.avg_pool3d.default),
    *(_aten._adaptive_avg_pool2d.default, _aten._adaptive_avg_pool3d.default),
)
_NARROW = (torch.float16, torch.bfloat16)


def decompositions() -> CustomDecompTable:
    """A function of the table leaves its op as it is by returning NotImplemented."""
    table = torch.export.default_decompositions()
    for packet in _KEPT:
        for overload in packet.overloads():
            table.pop(getattr(packet, overload), None)
    table.pop(_aten.squeeze.dim, None)
    table.update(get_decompositions([*_DECOMPOSED, _aten._log_softmax]))
    table.update({_aten.linear.default: _linear, _aten.matmul.default: _matmul, _aten.fmod.Scalar: _fmod})
    table.update({op: partial(_in_f32, op) for op in _SUMS})
    return table


def _in_f32(op: torch._ops.OpOverload, terms: torch.Tensor, *others: Any, **options: Any) -> Any:
    """Of several results, the later ones are statistics, which stay in f32."""
    if terms.dtype not in _NARROW:
        return NotImplemented
    dtype = options.pop("dtype", None) or terms.dtype
    results = op(*tree_map_only(torch.Tensor, torch.Tensor.float, (terms, *others)), **options)
    return results.to(dtype) if isinstance(results, torch.Tensor) else (results[0].to(dtype), *results[1:])


def _linear(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    """For an input of more than three dimensions, IREE would copy the weight for each of its matrices."""
    if rows.dim() <= 3 or weight.dim() != 2:
        return NotImplemented
    return _aten.linear(rows.flatten(0, -2), weight, bias).view(*rows.shape[:-1], weight.shape[0])


def _matmul(rows: torch.Tensor, weight: torch.Tensor) -> Any:
    if rows.dim() <= 3 or weight.dim() != 2:
        return NotImplemented
    return _aten.matmul(rows.flatten(0, -2), weight).view(*rows.shape[:-1], weight.shape[1])


def _fmod(dividend: torch.Tensor, divisor: float) -> torch.Tensor:
    """IREE lacks the form with a number, which `roll` becomes."""
    return torch.fmod(dividend, dividend.new_full((), divisor, dtype=torch.result_type(dividend, divisor)))
