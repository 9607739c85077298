"""Attention, in the layouts that models have."""

from tuner.errors import InputError
from tuner.values.dtypes import is_float
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target
from tuner.workloads.masks import parse_mask
from tuner.workloads.payloads import payload_for
from tuner.workloads.request import Request
from tuner.workloads.shapes import check_size, loop, operand, parse_shape
from tuner.workloads.workload import Workload

LARGEST_HEAD = 1024


def attention(request: Request, dtype: str, target: Target) -> Workload:
    batch, heads, queries, head_size = attention_shape(request, dtype)
    keys, key_heads = request.kv_len or queries, request.kv_heads or heads
    if heads % key_heads:
        raise InputError(f"--kv-heads {key_heads} does not divide the {heads} query heads")
    sdxl = request.layout_among("bhsd", "sdxl") == "sdxl"
    mask = parse_mask(request.mask, queries, keys)
    group = ["g"] if heads != key_heads else []
    sizes = {"n": head_size, "k1": head_size, "k2": keys}
    # PyTorch's importer orders the loops n, k1, k2. IREE's CPU pipeline is written for k1, k2, n.
    inner = ("n", "k1", "k2") if target.is_gpu else ("k1", "k2", "n")
    loops = {
        "b": loop("batch", batch, request.timed_batch),
        "h": Loop("batch", key_heads),
        **{name: Loop("m", heads // key_heads) for name in group},
        "m": Loop("m", queries),
        **{name: Loop(name, sizes[name]) for name in inner},
    }
    problem = Problem(
        "attention",
        tuple(loops.values()),
        (
            operand(dtype, loops, ["b", "h", *group, "m", "k1"]),
            operand(dtype, loops, ["b", "h", "k2", "k1"]),
            operand(dtype, loops, ["b", "h", "n", "k2"] if sdxl else ["b", "h", "k2", "n"]),
        ),
        operand("f32", loops, ["b", "h", *group, "m", "n"]),
    )
    # Whether the mask takes any memory depends on the flags.
    check_size(problem)
    if mask:
        problem = mask.applied_to(problem, operand(mask.dtype(dtype), loops, ["b", "h", *group, "m", "k2"]))
    permutation = ((0, 3, 1, 2, 4) if group else (0, 2, 1, 3)) if sdxl else ()
    details = [
        f"{batch or 'B'}x{heads}x{queries}x{head_size}",
        *([f"kv{keys}"] if keys != queries else []),
        *([f"kvheads{key_heads}"] if group else []),
        *([str(mask)] if mask else []),
        *(["sdxl"] if sdxl else []),
    ]
    return Workload(
        "_".join(["attention", *details, dtype]),
        payload_for(problem, permutation),
        request.timed_batch,
        mask,
    )


def attention_shape(request: Request, dtype: str) -> tuple[int | None, int, int, int]:
    batch, *rest = parse_shape(request.shape, "BxHxSxD")
    heads, queries, head_size = (size or 0 for size in rest)
    if not is_float(dtype):
        raise InputError(f"attention needs a float type, not {dtype}")
    if head_size > LARGEST_HEAD:
        raise InputError(
            f"the head size {head_size} is over the limit of {LARGEST_HEAD}; the shape is BxHxSxD"
        )
    return batch, heads, queries, head_size
