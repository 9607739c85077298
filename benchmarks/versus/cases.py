"""The workloads that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tuner.workloads.masks import Mask, parse_mask
from tuner.workloads.request import Request

O3 = ("--iree-opt-level=O3",)
FUSED_PAD = ("--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops",)
LINEAR, GELU = "linear", "linear_gelu"

_FLAG_NAMES = {O3: "O3", FUSED_PAD: "fused"}


@dataclass(frozen=True)
class Case:
    """A `layer` is searched as a model from PyTorch, and its `request` is then that of its matmul."""

    name: str
    request: Request
    iree_flags: tuple[str, ...] = ()
    layer: str = ""
    tune_flags: bool = False

    @property
    def family(self) -> str:
        """The rows over which one mean is taken."""
        if self.tune_flags:
            return "With --tune-flags"
        return "Attention" if self.request.op == "attention" else "Matmul and convolution"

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
            request.transpose_a and "A transposed",
            request.layout,
            request.stride > 1 and f"stride {request.stride}",
            request.dilation > 1 and f"dilation {request.dilation}",
            request.padding and f"padding {request.padding}",
            self.layer == GELU and "bias and GELU",
            request.dtype != "f16" and request.dtype,
            _FLAG_NAMES.get(self.iree_flags, " ".join(self.iree_flags)),
            self.tune_flags and "tuned flags",
        ]
        return ", ".join([self.name, request.shape, *filter(None, details)])


def _matmul(
    shape: str, dtype: str = "f16", *, transpose_a: bool = False, transpose_b: bool = True
) -> Request:
    return Request(
        "matmul", shape, dtype, transpose_a=transpose_a, transpose_b=transpose_b, result_dtype=dtype
    )


def _gradient(shape: str) -> Request:
    return _matmul(shape, "bf16", transpose_a=True, transpose_b=False)


_conv = partial(Request, "conv", result_dtype="f16")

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
    Case("SDXL feed-forward", _matmul("2048x10240x1280")),
    Case("SDXL feed-forward", _matmul("2048x10240x1280"), layer=GELU),
    Case("SDXL cross-attention projection", _matmul("154x1280x2048")),
    Case("SDXL batched matmul", _matmul("40x1024x64x1024", transpose_b=False)),
    Case("Llama prefill projection", _matmul("2048x4096x4096")),
    Case("Llama decode projection", _matmul("1x4096x14336")),
    Case("Llama batched decode", _matmul("16x14336x4096")),
    Case("Llama weight gradient", _gradient("4096x4096x2048")),
    Case("ViT-B feed-forward", _matmul("6304x3072x768")),
    Case("ViT-B projection", _matmul("197x768x768")),
    Case("SDXL convolution", _conv("2x32x32x1280x3x3x1280")),
    Case("ResNet-50 convolution", _conv("32x28x28x128x3x3x128", padding=1), FUSED_PAD),
    Case("ResNet-50 convolution", _conv("32x14x14x256x3x3x256", stride=2, padding=1), FUSED_PAD),
    Case("ResNet-50 convolution", _conv("32x28x28x512x1x1x128", layout="nchw")),
    Case("ResNet-50 convolution", _conv("32x56x56x64x3x3x64", layout="nchw", padding=1), FUSED_PAD),
)
# These leave most of the card idle unless their reductions are split.
TUNE_FLAGS = (
    Case("Skinny linear layer", _matmul("16x128x65536"), layer=LINEAR, tune_flags=True),
    Case("Deep weight gradient", _gradient("128x192x65536"), tune_flags=True),
    Case("Long decode", Request("attention", "1x32x1x128", kv_len=16384, kv_heads=8), tune_flags=True),
    Case(
        "Long multi-query decode",
        Request("attention", "1x8x1x256", kv_len=16384, kv_heads=1),
        tune_flags=True,
    ),
)
# Neither the kernels' speed nor their cost model was fitted to these, but for the channels-first VAE.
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
    Case("Flux feed-forward", _matmul("4608x12288x3072", "bf16")),
    Case("Whisper feed-forward", _matmul("1500x1280x5120")),
    Case("BERT projection", _matmul("512x2304x768")),
    Case("Mistral prefill", _matmul("777x14336x4096", "bf16")),
    Case("Mistral batched decode", _matmul("48x6144x4096", "bf16")),
    Case("GPT-2 feed-forward, B not transposed", _matmul("4096x1600x6400", transpose_b=False)),
    Case("GPT-2 logits", _matmul("1024x50257x768")),
    Case("VAE convolution", _conv("1x128x128x512x3x3x512", padding=1), FUSED_PAD),
    Case("VAE convolution", _conv("1x256x256x256x3x3x256", layout="nchw", padding=1), FUSED_PAD),
    Case("DeepLab convolution", _conv("8x33x33x256x3x3x256", dilation=2, padding=2), FUSED_PAD),
    Case("YOLO convolution", _conv("8x40x40x256x3x3x128", layout="nchw", stride=2, padding=1), FUSED_PAD),
    Case("ResNet-50 last convolution", _conv("32x7x7x512x3x3x512", layout="nchw", padding=1), FUSED_PAD),
)


def selected(
    ops: str | Sequence[str] | None, only: Sequence[str] | None, cases: Sequence[Case] = CASES
) -> list[Case]:
    wanted = [ops] if isinstance(ops, str) else ops
    return [
        case
        for case in cases
        if (not wanted or case.request.op in wanted) and any(text in case.label for text in only or [""])
    ]
