"""Random operands, the right result, and the calls of PyTorch's libraries."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import conv2d, scaled_dot_product_attention

from versus.cases import Case

Call = Callable[[], torch.Tensor]

DEVICE = "cuda"
_DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}
_ATTENTION_BACKENDS = {"cuDNN": SDPBackend.CUDNN_ATTENTION, "FlashAttention-2": SDPBackend.FLASH_ATTENTION}


def open_gpu() -> str:
    """Names it and PyTorch's version, if there is one."""
    torch.backends.cudnn.benchmark = True
    return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}" if torch.cuda.is_available() else ""


def operands(case: Case) -> list[torch.Tensor]:
    """In the layouts of the payload."""
    request = case.request
    if request.op == "matmul":
        m, n, k = case.sizes
        shapes = [(m, k), (n, k) if request.transpose_b else (k, n)]
    elif request.op == "conv":
        batch, height, width, outputs, rows, columns, inputs = case.sizes
        shapes = [(batch, height + rows - 1, width + columns - 1, inputs), (rows, columns, inputs, outputs)]
    else:
        batch, heads, _, head_size = case.sizes
        keys = (batch, request.kv_heads or heads, case.lengths[1], head_size)
        shapes = [case.sizes, keys, keys]
    torch.manual_seed(0)
    return [torch.randn(shape, device=DEVICE, dtype=_DTYPES[request.dtype]) for shape in shapes]


def expected(case: Case, tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """Computed in f32."""
    widened = [tensor.float() for tensor in tensors]
    if case.request.op == "attention":
        return _attention(case, widened, SDPBackend.MATH)()
    (call,) = libraries(case, widened).values()
    return call()


def libraries(case: Case, tensors: Sequence[torch.Tensor]) -> dict[str, Call]:
    if case.request.op == "matmul":
        lhs, rhs = tensors
        widened = {} if lhs.dtype == torch.float32 else {"out_dtype": torch.float32}
        return {"cuBLAS": partial(torch.mm, lhs, rhs.T if case.request.transpose_b else rhs, **widened)}
    if case.request.op == "conv":
        image = tensors[0].permute(0, 3, 1, 2)
        weights = tensors[1].permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
        return {"cuDNN": lambda: conv2d(image, weights).permute(0, 2, 3, 1)}
    return {name: _attention(case, tensors, backend) for name, backend in _ATTENTION_BACKENDS.items()}


def _attention(case: Case, tensors: Sequence[torch.Tensor], backend: SDPBackend) -> Call:
    causal, bias = case.request.mask == "causal", None
    if case.mask and not causal:
        # A boolean mask would be converted to this at every call.
        hidden = torch.from_numpy(~case.mask.array(*case.lengths)).to(DEVICE)
        bias = torch.zeros_like(hidden, dtype=tensors[0].dtype).masked_fill(hidden, -torch.inf)[None, None]

    def attend() -> torch.Tensor:
        with sdpa_kernel(backend):
            return scaled_dot_product_attention(
                *tensors, attn_mask=bias, is_causal=causal, enable_gqa=bool(case.request.kv_heads)
            )

    return attend
