"""Finds the ops whose reductions a preprocessing spec could split, in a program as IREE has imported it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from iree.compiler import ir
from iree.compiler.dialects import linalg

from tuner.toolchain.ir.roles import attention_roles, contraction_roles
from tuner.toolchain.ir.traversal import made_by, producer, static_shape, text, walk
from tuner.values.problem import Loop, Operand, Problem
from tuner.values.split import ImportedOp, Unmerged

_ATTENTION = "iree_linalg_ext.attention"
_FLOATS = ("f16", "bf16", "f32")


def read_imported_ops(path: Path) -> tuple[ImportedOp, ...]:
    """Each distinct one, once."""
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parseFile(str(path))
        found: dict[ImportedOp, ir.Operation] = {}
        for op in walk(module.operation):
            if imported := (_attention if op.name == _ATTENTION else _contraction)(op):
                found.setdefault(imported, op)
        return tuple(ImportedOp(i.problem, i.scale, i.unmerged, _alone(op, i)) for i, op in found.items())


def _contraction(op: ir.Operation) -> ImportedOp | None:
    if not (op.name.startswith("linalg.") and len(op.operands) == 3 and linalg.isa_contraction_op(op)):
        return None
    maps = [attribute.value for attribute in linalg.get_indexing_maps(op)]
    roles = contraction_roles(maps)
    if len(roles.get("k", ())) != 1:
        return None
    problem = _problem("contraction", roles, list(op.operands), maps)
    return ImportedOp(problem) if problem else None


def _attention(op: ir.Operation) -> ImportedOp | None:
    """Only the plain form: no mask, and no change to the scores."""
    (end,) = walk(op, "iree_linalg_ext.yield")
    if len(op.operands) != 5 or producer(end.operands[0]) is not None:
        return None
    query, key, value, scale, result = op.operands
    maps = [attribute.value for at, attribute in enumerate(op.attributes["indexing_maps"]) if at != 3]
    roles = attention_roles(maps)
    problem = _problem("attention", roles, [query, key, value, result], maps)
    if problem is None or len(roles["k2"]) != 1:
        return None
    if not all(own.dtype in _FLOATS for own in (*problem.inputs, problem.output)):
        return None
    keys = f"d{roles['k2'][0]}"
    if not all(keys in operand.indices for operand in problem.inputs[1:]):
        return None
    unmerged = (_unmerged(op.operands[at], problem.inputs[at].indices.index(keys)) for at in (1, 2))
    return ImportedOp(problem, str(scale.type), (None, *unmerged))


def _unmerged(value: ir.Value, keys_axis: int) -> Unmerged | None:
    if (collapse := made_by(value, "tensor.collapse_shape")) is None:
        return None
    groups = tuple(tuple(axis.value for axis in group) for group in collapse.attributes["reassociation"])
    return Unmerged(tuple(collapse.operands[0].type.shape), groups) if len(groups[keys_axis]) == 1 else None


def _problem(
    kind: str, roles: Mapping[str, Sequence[int]], values: Sequence[ir.Value], maps: Sequence[ir.AffineMap]
) -> Problem | None:
    """The last of the `values` is the result. None unless each is a static tensor, indexed by loops alone."""
    operands = []
    sizes: dict[str, int] = {}
    for value, indexing in zip(values, maps, strict=True):
        kept = isinstance(value.type, ir.RankedTensorType) and value.type.encoding is None
        if not (kept and value.type.has_static_shape and indexing.is_projected_permutation):
            return None
        indices = tuple(map(str, indexing.results))
        operands.append(Operand(str(value.type.element_type), static_shape(value.type), indices))
        sizes |= dict(zip(indices, value.type.shape, strict=True))
    loops = {at: Loop(role, sizes[f"d{at}"]) for role, own in roles.items() for at in own}
    if len(loops) != maps[0].n_dims:
        return None
    return Problem(kind, tuple(loops[at] for at in sorted(loops)), tuple(operands[:-1]), operands[-1])


def _alone(op: ir.Operation, imported: ImportedOp) -> str:
    """The function takes each tensor as an argument. A scale is that of the head's size."""
    sources = list(op.operands)
    for at, unmerged in enumerate(imported.unmerged):
        sources[at] = sources[at].owner.operands[0] if unmerged else sources[at]
    types = [source.type for source in sources if isinstance(source.type, ir.RankedTensorType)]
    signature = ir.TypeAttr.get(ir.FunctionType.get(types, [op.results[0].type]))
    attributes = {"sym_name": ir.StringAttr.get("main"), "function_type": signature}
    module = ir.Module.create()
    function = ir.Operation.create(
        "func.func", attributes=attributes, regions=1, ip=ir.InsertionPoint(module.body)
    )
    body = function.regions[0].blocks.append(*types)
    arguments = iter(body.arguments)
    with ir.InsertionPoint(body):
        operands = []
        for operand, source in zip(op.operands, sources, strict=True):
            if not isinstance(source.type, ir.RankedTensorType):
                scale = ir.FloatAttr.get(source.type, imported.problem.size("k1") ** -0.5)
                operands.append(
                    ir.Operation.create("arith.constant", [source.type], attributes={"value": scale}).result
                )
            elif source == operand:
                operands.append(next(arguments))
            else:
                operands.append(_copy(operand.owner.operation, [next(arguments)]))
        ir.Operation.create("func.return", operands=[_copy(op, operands)])
    return text(module.operation)


def _copy(op: ir.Operation, operands: Sequence[ir.Value]) -> ir.Value:
    copy = op.clone()
    for at, operand in enumerate(operands):
        copy.operands[at] = operand
    return copy.results[0]
