"""The way back from an op to a shape: the requests whose payload may give it."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from string import ascii_lowercase

from tuner.values.dtypes import short_name
from tuner.values.naming import band_name
from tuner.values.problem import Problem, terms
from tuner.workloads.attention import LAYOUTS
from tuner.workloads.request import DYNAMIC, Request

_MATMULS = {
    f"{batch}{lhs},{shared}{rhs}->{batch}mn": Request(
        "matmul", transpose_a=lhs == "km", transpose_b=rhs == "nk", broadcast_rhs=shared != batch
    )
    for batch, shared in (("", ""), ("b", "b"), ("b", ""))
    for lhs in ("mk", "km")
    for rhs in ("kn", "nk")
}


def likely_requests(problem: Problem) -> Iterator[Request]:
    """The plainest come first. IREE reshapes ops, so only a compile shows which of them is right."""
    if candidates := _CANDIDATES.get(problem.op.family):
        yield from (replace(request, dtype=short_name(problem.dtype)) for request in candidates(problem))


def _contractions(problem: Problem) -> Iterator[Request]:
    indices = [operand.indices for operand in (*problem.inputs, problem.output)]
    order = list(dict.fromkeys((*indices[2], *indices[0])))
    if not all(index[1:].isdigit() for own in indices for index in own):
        return
    loops = [problem.loops[int(index[1:])] for index in order]
    shape = _shape(*(None if loop.dynamic else loop.size for loop in loops))
    letters = dict(zip(order, "bmnk"[-len(order) :] if len(order) <= 4 else ascii_lowercase, strict=False))
    equation = "{},{}->{}".format(*("".join(letters[index] for index in own) for own in indices))
    if equation in _MATMULS:
        yield replace(_MATMULS[equation], shape=shape)
    yield Request("contraction", shape, equation=equation)


def _convolutions(problem: Problem) -> Iterator[Request]:
    """Forward passes only. The padding is left out, since a config does not depend on it."""
    windows = [terms(index) for index in problem.inputs[0].indices if len(terms(index)) == 2]
    if not windows:
        return
    by_role = [{problem.loops[loop].role: step for loop, step in window} for window in windows]
    groups = _total(problem, "depth") or 1
    outputs, inputs = (groups * (_total(problem, role) or 1) for role in ("oc", "ic"))
    shape = _shape(
        _total(problem, "batch"), *_sizes(problem, "image"), outputs, *_sizes(problem, "filter"), inputs
    )
    stride, dilation = (
        "x".join(str(steps.get(role, 1)) for steps in by_role) for role in ("image", "filter")
    )
    for layout in ("", "nchw", "nhwc-fhwc"):
        yield Request("conv", shape, layout=layout, stride=stride, dilation=dilation, groups=groups)


def _attentions(problem: Problem) -> Iterator[Request]:
    """IREE joins the batch with the heads where it can, and a group of heads with its queries."""
    *batch, heads = _sizes(problem, "batch") or [1]
    rows, keys, head_size = (_total(problem, role) for role in ("m", "k2", "k1"))
    if heads is None:
        batch, heads = [None], 1
    lengths = _sizes(problem, "m")
    groups = [1, *(size for size in lengths if size and len(lengths) == 2)]
    if problem.mask and rows and keys and rows % keys == 0:
        groups.insert(0, rows // keys)
    for group in dict.fromkeys(groups):
        queries = rows and rows // group
        for layout in ("", *LAYOUTS[1:]):
            yield Request(
                "attention",
                _shape(batch[0] if batch else 1, heads * group, queries, head_size),
                kv_len=None if keys == queries else keys or DYNAMIC,
                kv_heads=heads if group > 1 else None,
                mask=_mask(problem),
                layout=layout,
            )


def _mask(problem: Problem) -> str:
    if problem.fusion.band is None:
        return "causal" if problem.mask else "none"
    return band_name(problem.fusion.band).replace("window", "window:").replace("padding", "padding:")


def _sizes(problem: Problem, role: str) -> list[int | None]:
    return [None if loop.dynamic else loop.size for loop in problem.loops if loop.role == role]


def _total(problem: Problem, role: str) -> int | None:
    sizes = _sizes(problem, role)
    return None if None in sizes else prod(size or 1 for size in sizes)


def _shape(*sizes: int | None) -> str:
    return "x".join(str(size or DYNAMIC) for size in sizes)


# By the family of an op.
_CANDIDATES = {"contraction": _contractions, "convolution": _convolutions, "attention": _attentions}
