"""Recovers the knobs of a 2024 attention script, whose transform ops no longer exist."""

from dataclasses import replace
from math import prod

from tuner.errors import InputError
from tuner.specs.reading.annotations import Annotations, intrinsic_of, numbers
from tuner.specs.reading.library import Library
from tuner.specs.reading.modules import NamedSequence
from tuner.specs.syntax.attributes import Value, read_value
from tuner.specs.syntax.operations import Operation
from tuner.specs.syntax.tokens import walk
from tuner.values.lowering import Tiling


def read_attention_script(
    library: Library, script: NamedSequence, annotations: Annotations, batches: int
) -> Annotations:
    """`annotations` as a config would state the script's schedule, for loops (batch..., m, n, k1, k2)."""

    def value(op: Operation, keyword: str) -> Value | None:
        return read_value(nodes, library.aliases, op.line) if (nodes := op.after(keyword)) else None

    queries = keys = threads = subgroup_size = 0
    intrinsics, promoted, names = [], set(), set()
    for op in (op for sequence in script.reach() for op in sequence.body):
        name = op.name.rpartition(".")[2]
        names.add(name)
        largest = max(numbers(value(op, "tile_sizes")), default=0) if name.startswith("tile_") else 0
        if name == "tile_using_forall" and any(token.text == "#gpu.block" for token in walk(op.parts)):
            queries = queries or largest
        elif name == "tile_using_for":
            keys = keys or largest
        elif name in ("tile_attention", "tile_and_decompose_attention"):
            options = read_value([op.body], library.aliases, op.line) if op.body else {}
            size = options.get("tile_size") if isinstance(options, dict) else None
            keys = size if isinstance(size, int) else queries
        elif name == "map_nested_forall_to_gpu_threads":
            threads = prod(numbers(value(op, "workgroup_dims")))
            subgroup_size = prod(numbers([value(op, "subgroup_size") or 64]))
        elif name == "promote_operands" and (lists := op.groups("[")):
            promoted |= set(numbers(read_value(lists, library.aliases, op.line)))
        elif op.name == "transform.param.constant":
            intrinsics.append(intrinsic_of(read_value(op.parts, library.aliases, op.line)))
    intrinsics = [intrinsic for intrinsic in intrinsics if intrinsic]
    found = {
        "query tile": queries,
        "key tile": keys,
        "thread count": threads and subgroup_size,
        "intrinsic": intrinsics,
    }
    if missing := [what for what, present in found.items() if not present]:
        raise InputError(f"its script @{script.name} has no {missing[0]} that can be recognised")

    # A script that promotes after decomposing names operand 1 of each matmul, which is K and then V.
    promote = (0, 1, 2) if 0 in promoted else (1, 2) if promoted else ()
    levels = {"workgroup": (*[1] * batches, queries, 0, 0, 0), "reduction": (*[0] * batches, 0, 0, 0, keys)}
    lowering = replace(
        annotations.lowering,
        pipeline="VectorDistribute",
        tiling=Tiling(levels, promote=promote),
        qk=Tiling(intrinsic=intrinsics[0]),
        pv=Tiling(intrinsic=intrinsics[-1]),
        threads=threads,
        subgroup_size=subgroup_size,
        prefetch=2 * ("prefetch_shared_memory_copies" in names),
        pad_shared="reduce_shared_memory_bank_conflicts" in names,
    )
    return Annotations(lowering, (max(threads // subgroup_size, 1), 1), unread=annotations.unread)
