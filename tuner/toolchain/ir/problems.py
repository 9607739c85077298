"""Reads a dispatch's root op as a Problem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod

from iree.compiler import ir
from iree.compiler.dialects import iree_codegen, linalg

from tuner.ops.registry import op_with
from tuner.toolchain.ir.copies import read_copy
from tuner.toolchain.ir.fusions.attention import ATTENTION, attention_fusion
from tuner.toolchain.ir.fusions.products import contraction_fusion, convolution_fusion
from tuner.toolchain.ir.reasons import unstaged_reason
from tuner.toolchain.ir.roles import attention_roles, contraction_roles
from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.stages import read_stages, reducing_ops
from tuner.toolchain.ir.traversal import ancestors, indexing_maps, made_by, operand_groups, static_shape, walk
from tuner.values.dtypes import bits, narrowest
from tuner.values.problem import Loop, Operand, Problem

_ATTENTION_INITS = 3
_FORALL_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")

_Indexed = tuple[ir.Value, ir.AffineMap]


@dataclass(frozen=True)
class _Root:
    """`roles` lists the loops of each role. `operands` start with the inputs, and give the loops' sizes."""

    roles: Mapping[str, Sequence[int]]
    operands: Sequence[_Indexed]
    output: _Indexed
    mask: _Indexed | None = None


def read_problem(seen: ir.Operation, configured: ir.Operation, scalars: Scalars) -> Problem | str:
    """The problem in the function that a spec sees, or the reason why the dispatch has none.

    On the CPU, IREE rewrites some ops between the spec and `configured`, where it has marked the roots.
    """
    roots = [op for op in walk(configured) if "root_op" in op.attributes]
    if not roots:
        return unstaged_reason(seen) or "it has no root op that a spec could configure"
    # IREE marks every op of a fused reduction, so the op to tune need not come first.
    problems = [problem for root in roots if (problem := _problem(root, scalars)) is not None]
    visible = [(problem, op) for op in walk(seen) if (problem := _problem(op, scalars)) is not None]
    # On the CPU, IREE merges a dequantisation into its product after the spec has run.
    merged = not problems and len(visible) == 1 and [visible[0][1]] == reducing_ops(seen)
    if len(problems) != 1 and not merged:
        return read_copy(seen, scalars) or unstaged_reason(seen) or read_stages(seen, scalars)
    same = [(problem, op) for problem, op in visible if problem in problems]
    if not same and len(visible) != 1:
        return "IREE repacks its operands after a spec has run"
    problem, op = (same or visible)[0]
    if _has_unequal_operands(problem):
        return "IREE gives one of its loops two sizes, so a kernel would read past the end of an operand"
    fusion = FUSION_READERS[problem.op.family](seen, op, problem)
    widths = tuple(_source_bits(operand) for operand in list(op.operands)[: len(problem.inputs)])
    if any(width < bits(operand.dtype) for width, operand in zip(widths, problem.inputs, strict=True)):
        fusion = replace(fusion, source_bits=widths)
    return replace(problem, fusion=fusion, repeats=_repeats(op, scalars))


def read_precision(function: ir.Operation, problem: Problem | None) -> str:
    """The narrowest float type to which a computed value is rounded."""
    rounded = {_dtype(op.results[0].type) for op in walk(function, "arith.truncf")}
    if problem is not None:
        rounded.add(problem.dtype if problem.op.rounds_to_input_type else problem.output.dtype)
    return narrowest(rounded)


def _source_bits(value: ir.Value) -> int:
    """The narrowest element among a tensor and the equally large ones that generics compute it from."""
    generic = made_by(value, "linalg.generic")
    inputs = operand_groups(generic)[0] if generic else []
    alike = (
        own for own in inputs if isinstance(own.type, ir.ShapedType) and own.type.rank == value.type.rank
    )
    return min([bits(_dtype(value.type)), *map(_source_bits, alike)])


def _has_unequal_operands(problem: Problem) -> bool:
    """IREE makes such an op of a strided convolution whose result has one row and a dynamic batch."""
    sizes = {f"d{at}": loop.size for at, loop in enumerate(problem.loops) if not loop.dynamic}
    return any(
        size is not None and size != sizes.get(index, size)
        for operand in (*problem.inputs, problem.output)
        for index, size in zip(operand.indices, operand.shape, strict=True)
    )


def _repeats(op: ir.Operation, scalars: Scalars) -> int:
    """The iterations of the parallel loops around it, at the sizes that are timed."""
    repeats = 1
    for loop in (parent for parent in ancestors(op) if parent.name == "scf.forall"):
        lows, highs, steps = (
            _mixed(loop.attributes[name], dynamic, scalars)
            for name, dynamic in zip(_FORALL_BOUNDS, operand_groups(loop), strict=False)
        )
        repeats *= prod(len(range(*bounds)) for bounds in zip(lows, highs, steps, strict=True))
    return max(repeats, 1)


def _mixed(static: Iterable[int], dynamic: Sequence[ir.Value], scalars: Scalars) -> list[int]:
    values, unknown = iter(dynamic), ir.ShapedType.get_dynamic_size()
    return [scalars.value_or_none(next(values)) or 1 if own == unknown else own for own in static]


def _problem(op: ir.Operation, scalars: Scalars) -> Problem | None:
    for family, read in READERS.items():
        if (root := read(op)) is not None:
            loops = _loops(root.roles, root.operands, scalars)
            record = op_with(family, [loop.role for loop in loops]) if loops else None
            if loops is None or record is None:
                return None
            inputs = tuple(_operand(*indexed) for indexed in root.operands[: len(record.operands)])
            mask = _operand(*root.mask) if root.mask else None
            igemm = _igemm(op) if record.has_implicit_gemm else ()
            return Problem(record.name, loops, inputs, _operand(*root.output), mask, igemm)
    return None


def _product_operands(op: ir.Operation) -> list[_Indexed]:
    """Two inputs and an output, or nothing if the op has others."""
    if not op.name.startswith("linalg.") or len(op.operands) != 3:
        return []
    if not all(isinstance(v.type, ir.RankedTensorType) and v.type.encoding is None for v in op.operands):
        return []
    maps = [attribute.value for attribute in linalg.get_indexing_maps(op) or ()]
    return list(zip(op.operands, maps, strict=False))


def _contraction(op: ir.Operation) -> _Root | None:
    operands = _product_operands(op)
    if not (operands and linalg.isa_contraction_op(op)):
        return None
    return _Root(contraction_roles([indexing for _, indexing in operands]), operands, operands[-1])


def _convolution(op: ir.Operation) -> _Root | None:
    operands = _product_operands(op)
    if not (operands and linalg.isa_convolution_op(op)):
        return None
    dims = linalg.infer_convolution_dimensions(op)
    roles = {
        "batch": dims.batch,
        "image": dims.output_image,
        "oc": dims.output_channel,
        "filter": dims.filter_loop,
        "ic": dims.input_channel,
        "depth": dims.depth,
    }
    return _Root(roles, operands, operands[-1])


def _attention(op: ir.Operation) -> _Root | None:
    if op.name != ATTENTION:
        return None
    maps = indexing_maps(op)
    operands = list(zip(op.operands, maps, strict=True))
    output = len(operands) - _ATTENTION_INITS
    roles = attention_roles([*maps[:3], maps[output]])
    return _Root(roles, operands[:3], operands[output], operands[4] if output == 5 else None)


# By the family of an op. The first that recognises an op reads it.
READERS: dict[str, Callable[[ir.Operation], _Root | None]] = {
    "attention": _attention,
    "contraction": _contraction,
    "convolution": _convolution,
}
FUSION_READERS = {
    "attention": attention_fusion,
    "contraction": contraction_fusion,
    "convolution": convolution_fusion,
}


def _igemm(op: ir.Operation) -> tuple[Loop, ...]:
    details = iree_codegen.get_igemm_generic_conv_details(op)
    if details is None or any(size < 0 for size in details.igemm_loop_bounds):
        return ()
    roles = _by_loop(contraction_roles([attribute.value for attribute in details.igemm_contraction_maps]))
    return tuple(Loop(roles[index], size) for index, size in enumerate(details.igemm_loop_bounds))


def _by_loop(roles: Mapping[str, Sequence[int]]) -> dict[int, str]:
    return {index: role for role, indices in roles.items() for index in indices}


def _loops(
    roles: Mapping[str, Sequence[int]], operands: Sequence[_Indexed], scalars: Scalars
) -> tuple[Loop, ...] | None:
    """None if some loop has no role."""
    role_of = _by_loop(roles)
    loops: dict[int, Loop] = {}
    for value, affine_map in operands:
        for result, static, timed in zip(
            affine_map.results, static_shape(value.type), scalars.shape(value), strict=True
        ):
            if str(result)[1:].isdigit() and (index := int(str(result)[1:])) in role_of:  # noqa: SIM102
                if index not in loops or (loops[index].dynamic and static is not None):
                    loops[index] = Loop(role_of[index], timed, dynamic=static is None)
    return tuple(loops[index] for index in sorted(loops)) if len(loops) == operands[0][1].n_dims else None


def _operand(value: ir.Value, affine_map: ir.AffineMap) -> Operand:
    return Operand(_dtype(value.type), static_shape(value.type), tuple(map(str, affine_map.results)))


def _dtype(type_: ir.Type) -> str:
    return str(type_.element_type if isinstance(type_, ir.ShapedType) else type_)
