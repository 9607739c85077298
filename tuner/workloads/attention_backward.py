"""The backward pass of attention. IREE has no op for it, so it is a small model of five matrix products."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tuner.errors import InputError
from tuner.reference.arrays import random_array
from tuner.reference.attention_sets import QUERY_SCALE
from tuner.resources import render
from tuner.values.dtypes import bits, byte_size
from tuner.values.target import Target
from tuner.workloads.attention import attention_shape, shape_details
from tuner.workloads.lengths import with_lengths
from tuner.workloads.masks import Mask, parse_mask
from tuner.workloads.references import attention_gradients, attention_reference
from tuner.workloads.request import Request
from tuner.workloads.shapes import check_bytes
from tuner.workloads.workload import Workload


@dataclass(frozen=True)
class BackwardRecipe:
    """The inputs are Q, K, V, the forward output, its gradient, the forward log-sum-exp and any mask."""

    heads: int
    queries: int
    keys: int
    head_size: int
    dtype: str
    mask: Mask | None

    def inputs(self, seed: int, shapes: Sequence[tuple[int, ...]] = ()) -> list[np.ndarray]:
        heads, queries, keys = (
            (*shapes[0][:2], shapes[1][1]) if shapes else (self.heads, self.queries, self.keys)
        )
        generator = np.random.default_rng(seed)
        query, key, value, upstream = (
            random_array(generator, (heads, length, self.head_size), self.dtype, scale)
            for length, scale in ((queries, QUERY_SCALE), (keys, 1), (keys, 1), (queries, 1))
        )
        keep = self.mask.array(queries, keys) if self.mask else None
        output, log_sums = attention_reference(query, key, value, keep)
        return [
            query,
            key,
            value,
            output.astype(query.dtype),
            upstream,
            log_sums,
            *([] if keep is None else [keep]),
        ]

    def outputs(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return attention_gradients(inputs[:6], inputs[6] if self.mask else None)


def attention_backward(request: Request, dtype: str, target: Target) -> Workload:
    batch, heads, queries, head_size = attention_shape(request, dtype)
    if bits(dtype) == 8:
        raise InputError("attention-backward needs f16, bf16 or f32: f8 cannot hold its gradients")
    keys, all_heads = request.keys_for(queries), (batch or request.timed_batch) * heads
    mask = parse_mask(request.mask, queries, keys)
    check_bytes("scores", all_heads * (queries or 1) * (keys or 1) * (4 + 2 * byte_size(dtype)))
    payload = render(
        "payloads/attention_backward.mlir.j2",
        heads=all_heads if batch else "?",
        queries=queries or "?",
        keys=keys or "?",
        head_size=head_size,
        dtype=dtype,
        masked=mask is not None,
        scale=f"{head_size**-0.5:.9e}",
    )
    details = shape_details((batch, heads, queries, head_size), keys)
    name = "_".join(["attention_backward", *details, *([str(mask)] if mask else []), dtype])
    recipe = BackwardRecipe(all_heads, queries or 1, keys or 1, head_size, dtype, mask)
    workload = Workload(name, payload, all_heads, recipe=recipe)
    if queries and keys:
        return workload
    shapes = [(None, length, head_size) for length in (queries, keys, keys, queries, queries)]
    return with_lengths(workload, request.batch, () if batch else (*shapes, (None, queries)))
