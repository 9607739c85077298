"""Every op that can be tuned, by name."""

from collections.abc import Collection
from pkgutil import resolve_name

from tuner.ops.record import Op

_RECORDS = (
    "contraction:CONTRACTION",
    "convolution:CONVOLUTION",
    "depthwise:DEPTHWISE",
    "attention:ATTENTION",
    "side_by_side:SIDE_BY_SIDE",
    "scaled:SCALED",
    "reduction:REDUCTION",
    "elementwise:ELEMENTWISE",
    "copy:COPY",
)

OPS: dict[str, Op] = {op.name: op for op in (resolve_name(f"tuner.ops.{record}") for record in _RECORDS)}
STAGED_FAMILIES = tuple(dict.fromkeys(op.family for op in OPS.values() if op.staged))


def op_with(family: str, roles: Collection[str]) -> Op | None:
    """The op of this family whose loops have these roles."""
    for op in OPS.values():
        fits = op.family == family and set(op.required_roles) <= set(roles) <= set(op.roles)
        if fits and (not op.either_roles or set(op.either_roles) & set(roles)):
            return op
    return None


def any_op() -> str:
    """In words, those that IREE's own matchers know, for a message about an op that is none."""
    *others, last = (op.title for op in OPS.values() if not op.staged)
    return f"{', '.join(others)} or {last}"
