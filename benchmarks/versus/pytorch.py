"""Random operands, the right result, and the calls of PyTorch's libraries."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from tuner.reference.arrays import numpy_type
from versus import products
from versus.cases import Case

Call = Callable[[], torch.Tensor]

DEVICE = "cuda"
_DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16}
_ATTENTION_BACKENDS = {"cuDNN": SDPBackend.CUDNN_ATTENTION, "FlashAttention-2": SDPBackend.FLASH_ATTENTION}


def open_gpu() -> str:
    """Names it and PyTorch's version, if there is one."""
    torch.backends.cudnn.benchmark = True
    return f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}" if torch.cuda.is_available() else ""


def operands(case: Case) -> list[torch.Tensor]:
    """In the layouts of the payload."""
    request = case.request
    if request.op == "attention":
        batch, heads, _, head_size = case.sizes
        keys = (batch, request.kv_heads or heads, case.lengths[1], head_size)
        shapes = [case.sizes, keys, keys]
    else:
        shapes = products.shapes(case)
    torch.manual_seed(0)
    tensors = [torch.randn(shape, device=DEVICE, dtype=_DTYPES[request.dtype]) for shape in shapes]
    if request.op != "attention":
        # Sums of about 1, as in a model, are where a wrong bias or activation shows.
        tensors[1] *= products.summed_terms(case) ** -0.5
    return tensors


def on_host(case: Case, tensor: torch.Tensor) -> np.ndarray:
    """With no conversion, which would take longer than all the timing."""
    return tensor.view(torch.int16).cpu().numpy().view(numpy_type(case.request.dtype))


def expected(case: Case, tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """Computed in f32."""
    widened = [tensor.float() for tensor in tensors]
    if case.request.op == "attention":
        return _attention(case, widened, SDPBackend.MATH)()
    # This one call need not be quick, and cuDNN's search for an algorithm is slow.
    torch.backends.cudnn.benchmark = False
    try:
        *_, exact = (form for name, form in products.forms(case, widened).items() if "/" not in name)
        return exact()
    finally:
        torch.backends.cudnn.benchmark = True


def libraries(case: Case, tensors: Sequence[torch.Tensor]) -> Mapping[str, Call]:
    if case.request.op != "attention":
        return products.forms(case, tensors)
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
