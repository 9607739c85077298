"""Attention, in the layouts that models have."""

from tuner.errors import InputError
from tuner.values.dtypes import is_float
from tuner.values.problem import Loop, Problem
from tuner.values.target import Target
from tuner.workloads.lengths import with_lengths
from tuner.workloads.masks import parse_mask
from tuner.workloads.payloads import payload_for, sequence_first_payload
from tuner.workloads.request import Request
from tuner.workloads.shapes import check_size, loop, operand, parse_shape, size_name
from tuner.workloads.workload import Workload

LARGEST_HEAD = 1024
LAYOUTS = ("bhsd", "torch", "bshd", "sdxl")


def attention(request: Request, dtype: str, target: Target) -> Workload:
    batch, heads, queries, head_size = attention_shape(request, dtype)
    keys, key_heads = request.keys_for(queries), request.kv_heads or heads
    is_length = None in (queries, keys)
    if heads % key_heads:
        raise InputError(f"--kv-heads {key_heads} does not divide the {heads} query heads")
    layout = request.layout_among(*LAYOUTS)
    sdxl = layout == "sdxl"
    mask = parse_mask(request.mask, queries, keys)
    group = ["g"] if heads != key_heads else []
    sizes = {"n": head_size, "k1": head_size, "k2": keys}
    # PyTorch's importer orders the loops n, k1, k2. IREE's CPU pipeline is written for k1, k2, n.
    as_pytorch = target.is_gpu or is_length or layout in ("torch", "bshd")
    inner = ("n", "k1", "k2") if as_pytorch else ("k1", "k2", "n")
    loops = {
        "b": loop("batch", batch, request.timed_batch),
        "h": Loop("batch", key_heads),
        **{name: Loop("m", heads // key_heads) for name in group},
        "m": loop("m", queries, request.timed_batch),
        **{name: loop(name, sizes[name], request.timed_batch) for name in inner},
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
    permutation = ((0, 3, 1, 2, 4) if group else (0, 2, 1, 3)) if layout in ("sdxl", "bshd") else ()
    details = [
        *shape_details((batch, heads, queries, head_size), keys),
        *([f"kvheads{key_heads}"] if group else []),
        *([str(mask)] if mask else []),
        *([] if layout == LAYOUTS[0] else [layout]),
    ]
    payload = (sequence_first_payload if layout == "bshd" else payload_for)(problem, permutation)
    workload = Workload("_".join(["attention", *details, dtype]), payload, request.timed_batch, mask)
    if not is_length:
        return workload
    shapes = [tensor.shape for tensor in problem.inputs]
    if layout == "bshd":
        shapes = [(None, shape[-2], *shape[1:-2], shape[-1]) for shape in shapes]
    return with_lengths(workload, request.batch, () if batch else shapes)


def attention_shape(request: Request, dtype: str) -> tuple[int | None, int, int | None, int]:
    batch, heads, queries, head_size = parse_shape(request.shape, "BxHxSxD", lengths=("S",))
    heads, head_size = heads or 0, head_size or 0
    if not is_float(dtype):
        raise InputError(f"attention needs a float type, not {dtype}")
    if head_size > LARGEST_HEAD:
        raise InputError(
            f"the head size {head_size} is over the limit of {LARGEST_HEAD}; the shape is BxHxSxD"
        )
    return batch, heads, queries, head_size


def shape_details(shape: tuple[int | None, ...], keys: int | None) -> list[str]:
    """The parts of a workload's name that give its sizes."""
    return ["x".join(map(size_name, shape)), *([f"kv{size_name(keys)}"] if keys != shape[2] else [])]
