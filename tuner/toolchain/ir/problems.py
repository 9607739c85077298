"""Reads a dispatch's root op as a Problem."""

from collections.abc import Mapping, Sequence

from iree.compiler import ir
from iree.compiler.dialects import iree_codegen, linalg

from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.traversal import static_shape, walk
from tuner.values.dtypes import narrowest
from tuner.values.problem import Kind, Loop, Operand, Problem

_ATTENTION = "iree_linalg_ext.online_attention"
_ATTENTION_INITS = 3


def read_problem(seen: ir.Operation, configured: ir.Operation, scalars: Scalars) -> Problem | str:
    """The problem in the function that a spec sees, or the reason why the dispatch has none.

    On the CPU, IREE rewrites some ops between the spec and `configured`, where it has marked the roots.
    """
    roots = [op for op in walk(configured) if "root_op" in op.attributes]
    if not roots:
        return "it has no root op that a spec could configure"
    # IREE marks every op of a fused reduction, so the op to tune need not come first.
    problems = [problem for root in roots if (problem := _problem(root, scalars)) is not None]
    if not problems:
        return f"its root op ({roots[0].name}) is not a contraction, a convolution or attention"
    if len(problems) > 1:
        return "it has several root ops, and an entry configures one"
    visible = [problem for op in walk(seen) if (problem := _problem(op, scalars)) is not None]
    if problems[0] in visible:
        return problems[0]
    return visible[0] if len(visible) == 1 else "IREE lays out its operands anew after a spec has run"


def read_precision(function: ir.Operation, problem: Problem | None) -> str:
    """The narrowest float type to which a computed value is rounded."""
    rounded = {_dtype(op.results[0].type) for op in walk(function, "arith.truncf")}
    if problem is not None:
        rounded.add(problem.dtype if problem.kind == "attention" else problem.output.dtype)
    return narrowest(rounded)


def _problem(op: ir.Operation, scalars: Scalars) -> Problem | None:
    if op.name == _ATTENTION:
        return _attention(op, scalars)
    if not op.name.startswith("linalg.") or len(op.operands) != 3:
        return None
    if not all(isinstance(v.type, ir.RankedTensorType) and v.type.encoding is None for v in op.operands):
        return None
    maps = [attribute.value for attribute in linalg.get_indexing_maps(op) or ()]
    kind: Kind
    if linalg.isa_contraction_op(op):
        kind, roles = "contraction", _gemm_roles(maps)
    elif linalg.isa_convolution_op(op):
        dims = linalg.infer_convolution_dimensions(op)
        kind = "convolution"
        roles = {
            "batch": dims.batch,
            "image": dims.output_image,
            "oc": dims.output_channel,
            "filter": dims.filter_loop,
            "ic": dims.input_channel,
            "depth": dims.depth,
        }
    else:
        return None
    loops = _loops(roles, list(op.operands), maps, scalars)
    if loops is None or not roles.get("k", roles.get("ic")):
        return None
    lhs, rhs, output = (_operand(value, m) for value, m in zip(op.operands, maps, strict=True))
    return Problem(kind, loops, (lhs, rhs), output, igemm=_igemm(op) if kind == "convolution" else ())


def _attention(op: ir.Operation, scalars: Scalars) -> Problem | None:
    values = list(op.operands)
    maps = [attribute.value for attribute in op.attributes["indexing_maps"]]
    output = len(values) - _ATTENTION_INITS
    dims = iree_codegen.get_attention_op_detail(maps[0], maps[1], maps[2], maps[output])
    roles = {
        "batch": dims.batch_dims,
        "m": dims.m_dims,
        "n": dims.n_dims,
        "k1": dims.k1_dims,
        "k2": dims.k2_dims,
    }
    loops = _loops(roles, values[:3], maps[:3], scalars)
    if loops is None:
        return None
    inputs = tuple(_operand(values[i], maps[i]) for i in range(3))
    mask = _operand(values[4], maps[4]) if output == 5 else None
    return Problem("attention", loops, inputs, _operand(values[output], maps[output]), mask)


def _igemm(op: ir.Operation) -> tuple[Loop, ...]:
    details = iree_codegen.get_igemm_generic_conv_details(op)
    if details is None or any(size < 0 for size in details.igemm_loop_bounds):
        return ()
    roles = _by_loop(_gemm_roles([attribute.value for attribute in details.igemm_contraction_maps]))
    return tuple(Loop(roles[index], size) for index, size in enumerate(details.igemm_loop_bounds))


def _gemm_roles(maps: Sequence[ir.AffineMap]) -> dict[str, Sequence[int]]:
    dims = linalg.infer_contraction_dimensions_from_maps(maps)
    return {"batch": dims.batch, "m": dims.m, "n": dims.n, "k": dims.k}


def _by_loop(roles: Mapping[str, Sequence[int]]) -> dict[int, str]:
    return {index: role for role, indices in roles.items() for index in indices}


def _loops(
    roles: Mapping[str, Sequence[int]],
    values: Sequence[ir.Value],
    maps: Sequence[ir.AffineMap],
    scalars: Scalars,
) -> tuple[Loop, ...] | None:
    """None if some loop has no role."""
    role_of = _by_loop(roles)
    loops: dict[int, Loop] = {}
    for value, affine_map in zip(values, maps, strict=True):
        for result, static, timed in zip(
            affine_map.results, static_shape(value.type), scalars.shape(value), strict=True
        ):
            if str(result)[1:].isdigit() and (index := int(str(result)[1:])) in role_of:  # noqa: SIM102
                if index not in loops or (loops[index].dynamic and static is not None):
                    loops[index] = Loop(role_of[index], timed, dynamic=static is None)
    return tuple(loops[index] for index in sorted(loops)) if len(loops) == maps[0].n_dims else None


def _operand(value: ir.Value, affine_map: ir.AffineMap) -> Operand:
    return Operand(_dtype(value.type), static_shape(value.type), tuple(map(str, affine_map.results)))


def _dtype(type_: ir.Type) -> str:
    return str(type_.element_type if isinstance(type_, ir.ShapedType) else type_)
