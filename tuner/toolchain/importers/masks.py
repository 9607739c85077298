"""Brings the masks of PyTorch's attention to the forms that a kernel takes: none, a band, or one in memory.

Transformers builds even a plain causal mask from lookups and running sums. At O3, IREE would repeat those in
attention's own dispatch, which then has no kernel.
"""

import re
from functools import cache
from math import prod
from typing import Any

import torch
from iree.compiler import ir
from iree.compiler.dialects import arith, tensor
from torch.fx import Graph, Node, map_arg

from tuner.toolchain.ir.traversal import producer

_aten = torch.ops.aten
_ATTENTION = _aten.scaled_dot_product_attention.default
_MASK, _IS_CAUSAL = 3, 5
_MOST_EVALUATED = 1 << 28
# IREE computes the steps of a constant this small as the model loads, which breaks its formula up.
_MOST_HOISTED = 1 << 20
_VIEW = re.compile(r"torch\.aten\.(expand|unsqueeze|view|clone|alias)")
# What the proof of a band can follow.
_FORMULA = re.compile(
    r"torch\.aten\.(arange|full|full_like|scalar_tensor|_to_copy|add|sub|mul|div|remainder|neg|abs|where"
    r"|eq|ne|lt|le|gt|ge|(bitwise|logical)_(and|or|xor|not))(\.\w+)?"
)
_TENSOR = "!torch.vtensor<["


def simplify_masks(graph: Graph) -> None:
    """Drops a constant mask that hides nothing, and states a causal one as `is_causal`."""
    constant = cache(_evaluated)
    for node in graph.find_nodes(op="call_function", target=_ATTENTION):
        arguments = _positional(node)
        if (mask := arguments[_MASK]) is None:
            continue
        while mask.target is _aten.expand.default:
            mask = mask.args[0]
        visible = _visible(constant(mask))
        if visible is not None and visible.all():
            arguments[_MASK] = None
        elif visible is not None and _is_causal(visible):
            arguments[_MASK], arguments[_IS_CAUSAL] = None, True
        else:
            arguments[_MASK] = _with_rank_of(node, arguments[_MASK])
        node.args = tuple(arguments)
        node.kwargs = {name: node.kwargs[name] for name in ("scale", "enable_gqa") if name in node.kwargs}
    graph.eliminate_dead_code()


def keep_masks_in_memory(function: ir.Operation) -> None:
    """A mask that is no formula of its indices is then written once, for all heads and layers."""
    for op in list(function.regions[0].blocks[0].operations):
        if op.operation.name == "torch.aten.scaled_dot_product_attention":
            user, at = op.operation, _MASK
            while (view := producer(user.operands[at])) and _VIEW.fullmatch(view.name):
                user, at = view, 0
            source = producer(mask := user.operands[at])
            if source and source.name.startswith("torch.aten.") and not _stays_a_formula(mask):
                _put_behind_barrier(mask, source)


def _positional(node: Node) -> list[Any]:
    parameters = [own for own in _ATTENTION._schema.arguments if not own.kwarg_only]
    later = parameters[len(node.args) :]
    return [*node.args, *(node.kwargs.get(own.name, own.default_value) for own in later)]


def _with_rank_of(attention: Node, mask: Node) -> Node:
    """IREE fails on a mask that has fewer dimensions than the queries."""
    while (known := mask.meta["val"]).dim() < attention.meta["val"].dim():
        with attention.graph.inserting_before(attention):
            mask = attention.graph.call_function(_aten.unsqueeze.default, (mask, 0))
        mask.meta["val"] = known.unsqueeze(0)
    return mask


def _evaluated(mask: Node) -> torch.Tensor | None:
    """None if it depends on an input, a weight, a dynamic size or chance, or is too large."""
    needed, waiting = set(), [mask]
    while waiting:
        node = waiting.pop()
        known = node.meta.get("val")
        if node.op != "call_function" or node.is_impure():
            return None
        if isinstance(known, torch.Tensor) and not (
            isinstance(known.numel(), int) and known.numel() <= _MOST_EVALUATED
        ):
            return None
        needed.add(node)
        waiting += [own for own in node.all_input_nodes if own not in needed]
    values: dict[Node, Any] = {}
    for node in sorted(needed):
        values[node] = node.target(*map_arg(node.args, values.get), **map_arg(node.kwargs, values.get))
    return values[mask]


def _visible(mask: torch.Tensor | None) -> torch.Tensor | None:
    """None for a bias. Beside a visible key, the lowest finite number hides as -inf does."""
    if mask is None or mask.dtype == torch.bool:
        return mask
    visible = mask == 0
    return visible if (visible | (mask <= torch.finfo(mask.dtype).min)).all() else None


def _is_causal(visible: torch.Tensor) -> bool:
    if visible.dim() < 2 or not 1 < visible.shape[-1] == visible.shape[-2]:
        return False
    return bool((visible == torch.ones(visible.shape[-2:], dtype=torch.bool).tril()).all())


def _stays_a_formula(mask: ir.Value) -> bool:
    sizes, _ = _sizes_and_element(mask)
    if "?" not in sizes and prod(map(int, sizes)) <= _MOST_HOISTED:
        return False
    seen, waiting = set[ir.Value](), [mask]
    while waiting:
        op = producer(waiting.pop())
        if op is None or not (_VIEW.fullmatch(op.name) or _FORMULA.fullmatch(op.name)):
            return False
        tensors = {own for own in op.operands if str(own.type).startswith(_TENSOR)} - seen
        seen |= tensors
        waiting += tensors
    return True


def _sizes_and_element(value: ir.Value) -> tuple[list[str], str]:
    sizes, _, element = str(value.type).removeprefix(_TENSOR).removesuffix(">").partition("],")
    return [size for size in sizes.split(",") if size], element


def _put_behind_barrier(value: ir.Value, source: ir.Operation) -> None:
    """IREE cannot follow a dynamic size through the barrier, so the sizes are tied to its result."""
    sizes, element = _sizes_and_element(value)
    builtin = ir.Type.parse(f"tensor<{'x'.join([*sizes, element])}>")
    with ir.InsertionPoint.after(source):
        entering = ir.Operation.create("torch_c.to_builtin_tensor", [builtin], [value])
        axes = [arith.constant(ir.IndexType.get(), at) for at, size in enumerate(sizes) if size == "?"]
        dynamic = [tensor.dim(entering.result, axis) for axis in axes]
        barrier = ir.Operation.create("util.optimization_barrier", [builtin], [entering.result])
        tied = ir.Operation.create("flow.tensor.tie_shape", [builtin], [barrier.result, *dynamic])
        leaving = ir.Operation.create("torch_c.from_builtin_tensor", [value.type], [tied.result])
    value.replace_all_uses_except(leaving.result, entering)
