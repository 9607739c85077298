"""Reads a program's host code: who calls each dispatch, how often and with what."""

from dataclasses import dataclass

from iree.compiler import ir

from tuner.toolchain.ir.loops import block_counts
from tuner.toolchain.ir.scalars import Scalars
from tuner.toolchain.ir.traversal import (
    ancestors,
    callee,
    named_attributes,
    operand_groups,
    producer,
    symbol,
    walk,
)

_LOOKUP = "hal.executable.lookup.function"


@dataclass
class Calls:
    """The push constants of one call, and the program's argument behind each binding. None is unknown."""

    count: int
    constants: list[int | None]
    arguments: list[int | None]


def read_calls(module: ir.Operation, dynamic_size: int) -> dict[str, Calls]:
    """By dispatch name. A dispatch that runs only when the program loads has a count of 0."""
    scalars = Scalars(dynamic_size)
    calls: dict[str, Calls] = {}
    run_counts = _RunCounts(module, scalars)
    for op in walk(module, "stream.cmd.dispatch"):
        name = ir.SymbolRefAttr(op.attributes["entry_points"][0]).value[-1]
        _, constants, resources, *_ = operand_groups(op)
        count = run_counts.of(op)
        if name in calls:
            calls[name].count += count
        else:
            calls[name] = Calls(count, [*map(scalars.value_or_none, constants)], [*map(_argument, resources)])
    for op in walk(module, "hal.command_buffer.dispatch"):
        # A dumped benchmark file.
        groups = operand_groups(op)
        lookup = producer(groups[2][0])
        if lookup is not None and lookup.name == _LOOKUP:
            attributes = (named.attr for named in named_attributes(lookup))
            name = next(own.value[-1] for own in attributes if isinstance(own, ir.SymbolRefAttr))
            calls.setdefault(name, Calls(1, [*map(scalars.value_or_none, groups[6])], []))
    return calls


class _RunCounts:
    """How often an op runs when each public function is called once."""

    def __init__(self, module: ir.Operation, scalars: Scalars) -> None:
        self._blocks: dict[ir.Block, int] = {}
        for function in walk(module, "util.func"):
            self._blocks |= block_counts(function.regions[0], scalars)
        self._callers: dict[str, list[ir.Operation]] = {}
        for call in walk(module, "util.call"):
            self._callers.setdefault(callee(call), []).append(call)
        self._functions: dict[str, int] = {}

    def of(self, op: ir.Operation) -> int:
        for parent in ancestors(op):
            if parent.name == "util.func":
                return self._blocks[op.block] * self._of_function(symbol(parent))
            op = parent
        return 0

    def _of_function(self, name: str) -> int:
        if name not in self._functions:
            self._functions[name] = 1  # What a recursive call sees.
            if name in self._callers:
                self._functions[name] = sum(map(self.of, self._callers[name]))
        return self._functions[name]


def _argument(resource: ir.Value) -> int | None:
    """Follows a resource out of its execution region, back to a function's argument."""
    if producer(resource) is not None:
        return None
    outside = producer(operand_groups(resource.owner.owner.operation)[0][resource.arg_number])
    if outside is None or outside.name != "stream.tensor.import" or producer(outside.operands[0]) is not None:
        return None
    return int(outside.operands[0].arg_number)
