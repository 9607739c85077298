"""Layers of well-known networks at their real sizes, written as their authors would write them in PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class RmsNorm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.rand(width) + 0.5)

    def forward(self, x: Tensor) -> Tensor:
        wide = x.float()
        return self.weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-5)).to(x.dtype)


def _rotated(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    low, high = x.chunk(2, dim=-1)
    return x * cos + torch.cat((-high, low), dim=-1) * sin


class LlamaLayer(nn.Module):
    """With a cache it decodes: the new keys and values join those of the cache, and are returned."""

    def __init__(self, width: int, heads: int, kv_heads: int, hidden: int) -> None:
        super().__init__()
        self.head = width // heads
        self.attention_norm, self.mlp_norm = RmsNorm(width), RmsNorm(width)
        self.q, self.o = (nn.Linear(width, width, bias=False) for _ in range(2))
        self.k, self.v = (nn.Linear(width, kv_heads * self.head, bias=False) for _ in range(2))
        self.gate, self.up = (nn.Linear(width, hidden, bias=False) for _ in range(2))
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, *cache: Tensor) -> tuple[Tensor, ...]:
        normed = self.attention_norm(x)
        q, k, v = (
            project(normed).unflatten(-1, (-1, self.head)).transpose(1, 2)
            for project in (self.q, self.k, self.v)
        )
        q, k = _rotated(q, cos, sin), _rotated(k, cos, sin)
        if len(cache) > 0:
            k, v = torch.cat((cache[0], k), dim=2), torch.cat((cache[1], v), dim=2)
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=len(cache) == 0, enable_gqa=True)
        x = x + self.o(mixed.transpose(1, 2).flatten(2))
        normed = self.mlp_norm(x)
        x = x + self.down(F.silu(self.gate(normed)) * self.up(normed))
        return (x, k, v) if len(cache) > 0 else (x,)


class Llama(nn.Module):
    def __init__(self, layers: int, *sizes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(LlamaLayer(*sizes) for _ in range(layers))

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, *caches: Tensor) -> tuple[Tensor, ...]:
        grown: list[Tensor] = []
        for at, layer in enumerate(self.layers):
            x, *own = layer(x, cos, sin, *caches[2 * at : 2 * at + 2])
            grown += own
        return x, *grown


class VitLayer(nn.Module):
    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm, self.mlp_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.o = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(self.attention_norm(x)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        x = x + self.o(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2))
        return x + self.down(F.gelu(self.up(self.mlp_norm(x))))


def _normed_convolution(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Module:
    norm = nn.BatchNorm2d(outputs)
    nn.init.uniform_(norm.running_var, 0.2, 0.5)
    nn.init.normal_(norm.running_mean, std=0.1)
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), norm)


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        self.narrow = _normed_convolution(inputs, width, 1)
        self.mix = _normed_convolution(width, width, 3, stride)
        self.widen = _normed_convolution(width, 4 * width, 1)
        self.shortcut = _normed_convolution(inputs, 4 * width, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.widen(F.relu(self.mix(F.relu(self.narrow(x))))) + self.shortcut(x))


Built = tuple[nn.Module, tuple[Tensor, ...]]


def llama(layers: int, sizes: tuple[int, int, int, int], batch: int, tokens: int, cached: int = 0) -> Built:
    width, heads, kv_heads, _ = sizes
    head = width // heads
    angles = torch.outer(torch.arange(cached, cached + tokens), 5e5 ** -torch.arange(0, 1, 2 / head)).repeat(
        1, 2
    )
    caches = [torch.randn(batch, kv_heads, cached, head) for _ in range(2 * layers if cached else 0)]
    return Llama(layers, *sizes), (torch.randn(batch, tokens, width), angles.cos(), angles.sin(), *caches)


def _vit(layers: int, sizes: tuple[int, int, int], batch: int, tokens: int) -> Built:
    return nn.Sequential(*(VitLayer(*sizes) for _ in range(layers))), (torch.randn(batch, tokens, sizes[0]),)


def _resnet(blocks: int, width: int, batch: int, side: int) -> Built:
    later = (Bottleneck(4 * width, width, 1) for _ in range(blocks - 1))
    return nn.Sequential(Bottleneck(2 * width, width, 2), *later), (
        torch.randn(batch, 2 * width, side, side),
    )


@dataclass(frozen=True)
class Network:
    """`build` takes the number of layers, of which the benchmark has `layers`."""

    title: str
    build: Callable[[int], Built]
    layers: int = 1

    def in_f16(self, more_layers: int = 0) -> Built:
        """The same weights and inputs every time."""
        torch.manual_seed(0)
        module, inputs = self.build(self.layers + more_layers)
        return module.half().eval().requires_grad_(False), tuple(tensor.half() for tensor in inputs)


_LLAMA_8B, _QWEN_3B = (4096, 32, 8, 14336), (2048, 16, 2, 11008)

NETWORKS = {
    "prefill": Network("Llama 3 8B layer, 2,048 tokens", lambda n: llama(n, _LLAMA_8B, 1, 2048)),
    "decode": Network(
        "Llama 3 8B layer, 8 sequences after 2,047 tokens", lambda n: llama(n, _LLAMA_8B, 8, 1, 2047)
    ),
    "vit": Network("ViT-B/16 layer, 32 images", lambda n: _vit(n, (768, 12, 3072), 32, 197)),
    "resnet": Network("ResNet-50's third stage, 32 images", lambda n: _resnet(n, 256, 32, 28), layers=6),
}
# No choice in the tuner was made by looking at these.
UNSEEN = {
    "small-prefill": Network("A 3B layer, 4 × 700 tokens", lambda n: llama(n, _QWEN_3B, 4, 700)),
    "one-sequence": Network(
        "Llama 3 8B layer, 1 sequence after 1,000 tokens", lambda n: llama(n, _LLAMA_8B, 1, 1, 1000)
    ),
    "vit-large": Network("ViT-L/14 layer, 16 images", lambda n: _vit(n, (1024, 16, 4096), 16, 257)),
    "resnet-early": Network(
        "ResNet-50's second stage, 16 images", lambda n: _resnet(n, 128, 16, 56), layers=4
    ),
}
