"""Renders a program whose one op is a given problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tuner.errors import InputError
from tuner.ops.registry import STAGED_FAMILIES
from tuner.resources import render
from tuner.values.dtypes import bits, is_float, zero
from tuner.values.naming import affine_map, axes_map, loop_names, spelled, tensor_type
from tuner.values.problem import Operand, Problem, terms
from tuner.workloads.stages import copy_payload, stages_payload

_NAMED_CONTRACTIONS = {("m", "n", "k"): "matmul", ("b", "m", "n", "k"): "batch_matmul"}
_NAMED_CONVOLUTIONS: dict[tuple[str, ...], tuple[str, str]] = {
    ("b", "o0", "o1", "oc", "f0", "f1", "ic"): ("conv_2d_nhwc_hwcf", "(f0, f1, ic, oc)"),
    ("b", "oc", "o0", "o1", "ic", "f0", "f1"): ("conv_2d_nchw_fchw", "(oc, ic, f0, f1)"),
}


@dataclass(frozen=True)
class Spread:
    """What makes a convolution of a backward-data pass.

    The gradient, of this `shape`, is laid out in zeros: along each axis, its element j goes to
    `offset + j * step`. Elements that would fall outside the op's operand are dropped. The op's filter is
    reversed along `reversed_axes`, and `stored_axes` are its axes in the order that the argument has.
    """

    shape: tuple[int | None, ...]
    offsets: tuple[int, ...]
    steps: tuple[int, ...]
    reversed_axes: tuple[int, ...]
    stored_axes: tuple[int, ...]

    def arguments(self, gradient: Operand, weights: Operand) -> tuple[Operand, ...]:
        stored = tuple(weights.shape[axis] for axis in self.stored_axes)
        return replace(gradient, shape=self.shape), replace(weights, shape=stored)


def payload_for(problem: Problem, permutation: Sequence[int] = ()) -> str:
    """Ops get their linalg names, as from importers. `permutation` transposes attention's result.

    The program also has the mask, the padding and the stored type of the problem's fusion.
    """
    return PAYLOADS[problem.op.family](problem, permutation)


def sequence_first_payload(problem: Problem, permutation: Sequence[int]) -> str:
    """Attention whose arguments have their sequence before their heads, and are transposed as in a model."""
    return _attention(problem, permutation, sequence_first=True)


def product_payload(problem: Problem, spread: Spread | None = None) -> str:
    """As a model has it, so the size of a dynamic image decides that of the result."""
    return _linalg(problem, (), spread=spread, slides=True)


def fused_payload(problem: Problem) -> str:
    """An op and its mask or its padding, as one dispatch whatever the flags."""
    return PAYLOADS[problem.op.family](problem, (), one_dispatch=True)


def _attention(
    problem: Problem, permutation: Sequence[int], *, one_dispatch: bool = False, sequence_first: bool = False
) -> str:
    if problem.fusion.partial:
        return _attention_parts(problem)
    result = replace(problem.output, dtype="f32" if bits(problem.dtype) == 8 else problem.dtype)
    permuted = _permuted(result, permutation)
    return render(
        "payloads/attention.mlir.j2",
        **_signature(problem, result),
        scalar_map=affine_map(problem, ()),
        scale=f"{problem.size('k1') ** -0.5:.9e}",
        permutation=list(permutation),
        permuted=tensor_type(permuted),
        permuted_sizes=_dynamic_sizes(problem, permuted),
        one_dispatch=one_dispatch,
        transposes=[_transpose(operand) for operand in problem.inputs] if sequence_first else [],
        **_mask(problem),
    )


def _permuted(tensor: Operand, permutation: Sequence[int]) -> Operand:
    return replace(
        tensor,
        shape=tuple(tensor.shape[axis] for axis in permutation),
        indices=tuple(tensor.indices[axis] for axis in permutation),
    )


def _transpose(tensor: Operand) -> dict[str, object]:
    """What makes this tensor of an argument whose sequence follows its batch."""
    *heads, sequence, last = range(1, len(tensor.shape))
    stored = [0, sequence, *heads, last]
    back = [stored.index(axis) for axis in range(len(stored))]
    return {
        "type": tensor_type(_permuted(tensor, stored)),
        "permutation": back,
        "sizes": [(0, back[axis]) for axis, size in enumerate(tensor.shape) if size is None],
    }


def _attention_parts(problem: Problem) -> str:
    rows = problem.per_row(problem.output)
    return render(
        "payloads/attention_parts.mlir.j2",
        **_signature(problem, problem.output),
        scalar_map=affine_map(problem, ()),
        scale=f"{problem.size('k1') ** -0.5:.9e}",
        per_row=tensor_type(rows),
        row_map=affine_map(problem, rows.indices),
    )


def _mask(problem: Problem) -> dict[str, object]:
    """The program computes a mask that has a formula, and broadcasts one that is stored with fewer axes."""
    mask, fusion, arguments = problem.mask, problem.fusion, list(problem.inputs)
    if mask is None or (fusion.formula is None and fusion.stored_indices is None):
        return {"mask": None, "argument_types": [tensor_type(o) for o in (*arguments, mask) if o]}
    read = [] if fusion.stored_indices is None else [fusion.stored_indices]
    for indices in read:
        shape = tuple(mask.shape[mask.indices.index(index)] for index in indices)
        arguments.append(Operand(mask.dtype, shape, indices))
    return {
        "argument_types": [tensor_type(operand) for operand in arguments],
        "mask": mask,
        "formula": fusion.formula,
        "mask_sizes": _dynamic_sizes(problem, mask),
        "mask_maps": [axes_map(problem, mask.indices, kept) for kept in (*read, mask.indices)],
    }


def _linalg(
    problem: Problem,
    permutation: Sequence[int],
    *,
    one_dispatch: bool = False,
    spread: Spread | None = None,
    slides: bool = False,
) -> str:
    arguments = spread.arguments(*problem.inputs) if spread else problem.sources
    accumulator = problem.output.dtype
    stored = replace(problem.output, dtype=problem.fusion.stored_dtype or accumulator)
    return render(
        "payloads/linalg.mlir.j2",
        **_signature(problem, problem.output, slides=slides),
        **_named_op(problem),
        argument_types=[tensor_type(operand) for operand in arguments],
        spread=spread and _spread(problem, spread),
        padding=problem.fusion.padding,
        zero=zero,
        stored=tensor_type(stored),
        conversion=_cast(accumulator, stored.dtype),
        one_dispatch=one_dispatch,
        accumulator=accumulator,
        is_float=is_float(accumulator),
        dtypes=[operand.dtype for operand in problem.inputs],
        casts=[_cast(operand.dtype, accumulator) for operand in problem.inputs],
        iterators=["reduction" if loop.role == "k" else "parallel" for loop in problem.gemm_loops],
    )


def _spread(problem: Problem, spread: Spread) -> dict[str, object]:
    wide, weights = problem.inputs
    firsts, places, counts, padding = [], [], [], []
    for size, extent, offset, step in zip(
        spread.shape, wide.shape, spread.offsets, spread.steps, strict=True
    ):
        first = max(-(offset // step), 0)
        kept = range(offset + first * step, extent or 1, step)[: (size or 1) - first]
        if not kept:
            raise InputError("every window lies wholly in the padding, so the image has no gradient")
        firsts.append(first)
        places.append(kept[0])
        counts.append(size and len(kept))
        padding.append((kept[0], (extent or 1) - 1 - kept[-1]))
    return {
        "batch": [(0, axis) for axis, size in enumerate(spread.shape) if size is None],
        "firsts": firsts,
        "places": places,
        "counts": counts,
        "steps": list(spread.steps),
        "padding": padding,
        "kept_type": tensor_type(replace(wide, shape=tuple(counts))),
        "filter": weights.shape,
        "reversed_axes": spread.reversed_axes,
        "stored_axes": spread.stored_axes,
    }


# By the family of an op.
PAYLOADS: dict[str, Callable[..., str]] = {
    "contraction": _linalg,
    "convolution": _linalg,
    "attention": _attention,
    **dict.fromkeys(STAGED_FAMILIES, stages_payload),
    "copy": copy_payload,
}


def _signature(problem: Problem, result: Operand, *, slides: bool = False) -> dict[str, object]:
    operands = [*problem.inputs, *([problem.mask] if problem.mask else [])]
    return {
        "types": [tensor_type(operand) for operand in operands],
        "maps": [affine_map(problem, operand.indices) for operand in operands],
        "result": tensor_type(result),
        "result_map": affine_map(problem, result.indices),
        "result_sizes": _dynamic_sizes(problem, result, slides=slides),
    }


def _dynamic_sizes(problem: Problem, result: Operand, *, slides: bool = False) -> list[tuple[int, ...] | int]:
    """For each dynamic size of the result, the (input, axis) that has it, or a constant if none does."""
    sizes: list[tuple[int, ...] | int] = []
    for size, index in zip(result.shape, result.indices, strict=True):
        if size is None:
            found = [
                (at, tensor.indices.index(index))
                for at, tensor in enumerate(problem.inputs)
                if index in tensor.indices
            ]
            loop = int(index[1:])
            sizes.append(
                found[0] if found else _positions(problem, loop) if slides else problem.loops[loop].size
            )
    return sizes


def _positions(problem: Problem, loop: int) -> tuple[int, int, int, int]:
    """The input and the axis along which this loop moves a window, that axis's least size, and the stride."""
    windows = [dict(terms(index)) for index in problem.inputs[0].indices]
    axis = next(axis for axis, steps in enumerate(windows) if loop in steps)
    stride = windows[axis].pop(loop)
    reach = sum((problem.loops[tap].size - 1) * step for tap, step in windows[axis].items())
    zeros = sum(problem.fusion.padding[axis]) if problem.fusion.padding else 0
    return 0, axis, reach + 1 - zeros, stride


def _named_op(problem: Problem) -> dict[str, object]:
    names, (image, weights) = tuple(loop_names(problem)), problem.inputs
    in_order = [terms(index)[0][0] for index in problem.output.indices] == list(
        range(len(problem.output.indices))
    )
    if (
        in_order
        and names in _NAMED_CONTRACTIONS
        and all(len(t.indices) == len(names) - 1 for t in problem.inputs)
    ):
        batch_leads = len(names) == 3 or image.indices[0] == weights.indices[0] == "d0"
        return {"named": _NAMED_CONTRACTIONS[names] if batch_leads else "", "strides": []}
    named, weight_layout = _NAMED_CONVOLUTIONS.get(names, ("", ""))
    windows = [terms(index) for index in image.indices if len(terms(index)) == 2]
    channels_last = len(terms(image.indices[1])) == 2 if named else False
    usual = (
        named and spelled(problem, weights.indices) == weight_layout and channels_last == ("nhwc" in named)
    )
    if in_order and usual and len(windows) == 2:
        strides, dilations = ([window[term][1] for window in windows] for term in (0, 1))
        return {"named": named, "strides": strides, "dilations": 1 if dilations == [1, 1] else dilations}
    return {"named": "", "strides": []}


def _cast(dtype: str, wanted: str) -> str:
    if dtype == wanted:
        return ""
    if is_float(dtype):
        return "arith.extf" if bits(dtype) < bits(wanted) else "arith.truncf"
    return "arith.sitofp" if is_float(wanted) else "arith.extsi"
