"""The elementwise ops between a root op and its dispatch's store, which a kernel runs on its registers."""

from collections.abc import Iterator, Sequence

from iree.compiler import ir

from tuner.toolchain.ir.traversal import body_of, loop_positions, made_by, users, walk

GENERIC, LOAD, STORE = "linalg.generic", "iree_codegen.load_from_buffer", "iree_codegen.store_to_buffer"
BROADCAST = "a fused op broadcasts the result"

# Roughly the instructions that a scalar op becomes on a GPU, where that is not one.
_INSTRUCTIONS = {
    **dict.fromkeys(("linalg.yield", "arith.constant", "arith.bitcast"), 0),
    **dict.fromkeys(("arith.divf", "math.sqrt", "math.rsqrt"), 8),
    **dict.fromkeys(("math.exp", "math.exp2"), 12),
    **dict.fromkeys(("arith.divsi", "arith.divui", "arith.remsi", "arith.remui", "arith.remf"), 20),
    **dict.fromkeys(("math.tanh", "math.expm1", "math.log", "math.log2", "math.log1p"), 20),
    **dict.fromkeys(("math.sin", "math.cos", "math.tan", "math.atan"), 20),
    **dict.fromkeys(("math.erf", "math.erfc", "math.powf", "math.atan2"), 25),
}


def chain_obstacles(
    function: ir.Operation, generics: Sequence[ir.Operation], other_users: Sequence[str] = ()
) -> Iterator[str]:
    """With none, each generic is elementwise and has one use, so a chain of them leads to the one store."""
    if len(walk(function, STORE)) > 1:
        yield "the dispatch stores more than one result"
    for generic in generics:
        maps, iterators = loop_positions(generic), generic.attributes["iterator_types"]
        if any("parallel" not in str(iterator) for iterator in iterators):
            yield "a reduction is fused with the op"
        elif len(generic.results) != 1 or len(users(generic.results[0])) != 1:
            yield "a fused op has several results, or its result has several uses"
        elif None in maps or len(maps[-1] or ()) != len(iterators):
            yield "a fused op is not elementwise"
        elif not made_by(generic.operands[len(maps) - 1], "tensor.empty"):
            yield "a fused op updates a tensor in place"
        else:
            yield from user_obstacles(generic, other_users)


def user_obstacles(op: ir.Operation, other_users: Sequence[str] = ()) -> Iterator[str]:
    for user in users(op.results[0]):
        if user.name not in (GENERIC, STORE, *other_users):
            yield f"the fused {user.name} is not elementwise"


def scalar_ops(generics: Sequence[ir.Operation]) -> int:
    steps = (step.operation for generic in generics for step in body_of(generic).operations)
    return sum(_INSTRUCTIONS.get(step.name, 1) for step in steps)
