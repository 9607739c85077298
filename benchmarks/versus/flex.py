"""Attention's masks and grouped heads, as `flex_attention` takes them."""

from collections.abc import Callable

import torch
from torch.nn.attention.flex_attention import create_block_mask

from tuner.workloads.masks import Mask
from versus import pytorch
from versus.cases import Case


def options(case: Case) -> dict[str, object]:
    blocks = case.mask and create_block_mask(_sees(case.mask), None, None, *case.lengths, pytorch.DEVICE)
    return {"block_mask": blocks, "enable_gqa": bool(case.request.kv_heads)}


def _sees(mask: Mask) -> Callable[..., torch.Tensor]:
    size = mask.size
    return {
        "causal": lambda batch, head, query, key: key <= query,
        "padding": lambda batch, head, query, key: key < size,
        "window": lambda batch, head, query, key: (query - key <= size) & (key - query <= size),
    }[mask.kind]
