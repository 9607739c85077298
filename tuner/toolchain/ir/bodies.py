"""Recognises the generics that are products, though IREE's matchers take them for no contraction."""

from iree.compiler import ir

from tuner.toolchain.ir.traversal import body_of, producer
from tuner.values.problem import SCALING

_WIDENING = ("arith.extf", "arith.extsi", "arith.extui")


def product_body(generic: ir.Operation) -> tuple[str, ...]:
    """The sorted names of its scalar ops if it is a scaled product or several side by side. Or else none."""
    body, results = body_of(generic), len(generic.results)
    *ops, end = (op.operation for op in body.operations)
    inputs = len(body.arguments) - results
    if results > 1 and inputs == results + 1:
        factors = [["0", str(at + 1)] for at in range(results)]
    elif (inputs, results) == (4, 1):
        factors = [[f"{SCALING}(0, 2)", f"{SCALING}(1, 3)"]]
    else:
        return ()
    for at, value in enumerate(end.operands):
        product = _call("arith.mul", factors[at])
        if _formula(value, body) != _call("arith.add", [str(inputs + at), product]):
            return ()
    names = sorted(str(op.name) for op in ops)
    return tuple(names) if len(set(names) & set(_WIDENING)) <= 1 else ()


def _formula(value: ir.Value, body: ir.Block, depth: int = 4) -> str:
    """Over the numbers of the arguments, whatever the types."""
    op = producer(value)
    if op is None or not depth:
        return str(value.arg_number) if op is None and value.owner == body else "?"
    operands = [_formula(operand, body, depth - 1) for operand in op.operands]
    if op.name in _WIDENING:
        return operands[0]
    if op.name == SCALING:
        return f"{SCALING}({', '.join(operands)})"
    return _call(op.name[:-1], operands)


def _call(name: str, operands: list[str]) -> str:
    return f"{name}({', '.join(sorted(operands))})"
