"""Finds how often a block of host code runs. By this stage IREE has turned its loops into branches."""

from iree.compiler import ir

from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.traversal import operand_groups, producer, terminator

_LESS_THAN = (2, 6)  # arith.cmpi's slt and ult


def block_counts(region: ir.Region, scalars: Scalars) -> dict[ir.Block, int]:
    """The product of the trip counts of the loops around each block. Unknown bounds count as one trip."""
    counts = dict.fromkeys(region.blocks, 1)
    for header in region.blocks:
        if (trips := _trip_count(header, scalars)) > 1:
            for block in _body(header):
                counts[block] *= trips
    return counts


def _passed(block: ir.Block, successor: ir.Block) -> list[ir.Value]:
    """The values that `block` gives to the arguments of `successor`."""
    branch = terminator(block)
    if branch.name == "cf.cond_br":
        return operand_groups(branch)[1 + list(block.successors).index(successor)]
    return list(branch.operands) if branch.name == "cf.br" else []


def _trip_count(header: ir.Block, scalars: Scalars) -> int:
    """Reads `for (i = start; i < stop; i += step)`, where `i` is an argument of `header`."""
    branch = terminator(header)
    test = producer(branch.operands[0]) if branch.name == "cf.cond_br" else None
    if test is None or test.name != "arith.cmpi" or test.attributes["predicate"].value not in _LESS_THAN:
        return 1
    counter, entries = test.operands[0], [_passed(block, header) for block in header.predecessors]
    if counter not in list(header.arguments) or len(entries) != 2 or not all(entries):
        return 1
    start = step = None
    for entry in entries:
        value = entry[counter.arg_number]
        op = producer(value)
        if op is not None and op.name == "arith.addi" and op.operands[0] == counter:
            step = scalars.value_or_none(op.operands[1])
        else:
            start = scalars.value_or_none(value)
    stop = scalars.value_or_none(test.operands[1])
    return len(range(start, stop, step)) if start is not None and stop is not None and step else 1


def _body(header: ir.Block) -> set[ir.Block]:
    body, pending = set(), [header.successors[0]]
    while pending:
        if (block := pending.pop()) != header and block not in body:
            body.add(block)
            pending += block.successors
    return body
