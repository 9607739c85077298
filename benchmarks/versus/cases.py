"""The workloads that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.workloads.masks import Mask, parse_mask
from tuner.workloads.request import Request

O3 = ("--iree-opt-level=O3",)


@dataclass(frozen=True)
class Case:
    name: str
    request: Request
    iree_flags: tuple[str, ...] = ()

    @property
    def sizes(self) -> list[int]:
        return [int(size) for size in self.request.shape.split("x")]

    @property
    def lengths(self) -> tuple[int, int]:
        """Of attention's queries and keys."""
        return self.sizes[2], self.request.kv_len or self.sizes[2]

    @property
    def mask(self) -> Mask | None:
        return None if self.request.mask == "none" else parse_mask(self.request.mask, *self.lengths)

    @property
    def label(self) -> str:
        request = self.request
        details = [
            request.kv_len and f"{request.kv_len} keys",
            request.kv_heads and f"{request.kv_heads} key heads",
            self.mask and request.mask,
            request.dtype != "f16" and request.dtype,
            *(flag.rpartition("=")[2] for flag in self.iree_flags),
        ]
        return ", ".join([self.name, request.shape, *filter(None, details)])


CASES = (
    Case("SDXL self-attention", Request("attention", "2x10x4096x64")),
    Case("SDXL inner self-attention", Request("attention", "2x20x1024x64")),
    Case("SDXL cross-attention", Request("attention", "2x20x1024x64", kv_len=77)),
    Case("Flux attention", Request("attention", "1x24x4608x128", dtype="bf16")),
    Case("Llama prefill attention", Request("attention", "1x32x2048x128", kv_heads=8, mask="causal"), O3),
    Case("Llama sliding window", Request("attention", "1x32x4096x128", kv_heads=8, mask="window:512"), O3),
    Case("Llama decode attention", Request("attention", "4x32x1x128", kv_len=4096, kv_heads=8)),
    Case("ViT-B attention", Request("attention", "32x12x197x64")),
    Case("ViT-H attention", Request("attention", "16x16x257x80")),
    Case("Whisper attention", Request("attention", "4x20x1500x64")),
    Case("SDXL feed-forward", Request("matmul", "2048x10240x1280", transpose_b=True)),
    Case("Llama prefill projection", Request("matmul", "2048x4096x4096", transpose_b=True)),
    Case("Llama decode projection", Request("matmul", "1x4096x14336", transpose_b=True)),
    Case("Square matmul", Request("matmul", "1024x1024x1024", dtype="f32")),
    Case("SDXL convolution", Request("conv", "2x32x32x1280x3x3x1280")),
)
# Neither the kernels' speed nor their cost model was fitted to these.
UNSEEN = (
    Case("Wide causal", Request("attention", "1x8x4096x256", dtype="bf16", kv_heads=4, mask="causal"), O3),
    Case("Odd causal", Request("attention", "2x32x777x128", kv_heads=8, mask="causal"), O3),
    Case("Small encoder", Request("attention", "1x12x512x64")),
    Case("Batched encoder", Request("attention", "8x16x1024x96")),
    Case("Wide encoder", Request("attention", "1x16x2048x256")),
    Case("Long decode", Request("attention", "1x32x1x128", kv_len=16384, kv_heads=8)),
    Case("Batched decode", Request("attention", "64x32x1x128", kv_len=1024, kv_heads=8)),
    Case("Ungrouped decode", Request("attention", "4x20x1x64", kv_len=1500)),
    Case("Multi-query decode", Request("attention", "1x8x1x256", kv_len=4096, kv_heads=1)),
)


def selected(op: str | None, only: Sequence[str], cases: Sequence[Case] = CASES) -> list[Case]:
    return [
        case
        for case in cases
        if op in (None, case.request.op) and any(text in case.label for text in only or [""])
    ]
