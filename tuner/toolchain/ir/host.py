"""Reads a program's host code: who calls each dispatch, how often and with what."""

from dataclasses import dataclass
from pathlib import Path

from iree.compiler import ir

from tuner.toolchain.ir.graphs import element_name, parameter_of
from tuner.toolchain.ir.loops import block_counts
from tuner.toolchain.ir.scalars import Scalars, fill_shape
from tuner.toolchain.ir.traversal import (
    ancestors,
    named_attributes,
    operand_groups,
    producer,
    static_shape,
    symbol,
    users,
    walk,
)
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.values.graph import IrValue
from tuner.values.parameters import ProgramInterface

_LOOKUP = "hal.executable.lookup.function"
_ENCODINGS = {"hal.tensor.import": "target_encoding", "stream.tensor.import": "result_encoding"}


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


def read_entry_points(module: ir.Operation, dynamic_size: int) -> tuple[EntryPoint, ...] | str:
    """The synchronous public functions, or the reason why the program cannot be run on random inputs."""
    entry_points = []
    for name, imports in _argument_imports(module).items():
        if any(op is None for op in imports):
            return f"@{name} has an argument that is not a tensor that it reads"
        entry_points.append(EntryPoint(name, tuple(_buffer(op, Scalars(dynamic_size)) for op in imports)))
    return tuple(entry_points) or "it has no function to call"


def read_interface(path: Path) -> ProgramInterface:
    """`path` holds a program that was compiled as far as preprocessing."""
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parseFile(str(path)).operation
        functions = {
            name: tuple(IrValue(element_name(kind), static_shape(kind)) for kind in map(_encoding, imports))
            for name, imports in _argument_imports(module).items()
            if all(op is not None for op in imports)
        }
        found = (parameter_of(named.attr) for op in walk(module) for named in named_attributes(op))
        devices = sum(str(op.attributes["type"]) == "!hal.device" for op in walk(module, "util.global"))
        return ProgramInterface(functions, tuple(dict.fromkeys(filter(None, found))), max(devices, 1))


def _callee(call: ir.Operation) -> str:
    return str(ir.FlatSymbolRefAttr(call.attributes["callee"]).value)


class _RunCounts:
    """How often an op runs when each public function is called once."""

    def __init__(self, module: ir.Operation, scalars: Scalars) -> None:
        self._blocks: dict[ir.Block, int] = {}
        for function in walk(module, "util.func"):
            self._blocks |= block_counts(function.regions[0], scalars)
        self._callers: dict[str, list[ir.Operation]] = {}
        for call in walk(module, "util.call"):
            self._callers.setdefault(_callee(call), []).append(call)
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


def _argument_imports(module: ir.Operation) -> dict[str, list[ir.Operation | None]]:
    """For each synchronous public function, the ops that make tensors of its arguments."""
    functions = {symbol(op): op for op in walk(module, "util.func") if op.regions[0].blocks}
    imports = {}
    for name, function in functions.items():
        arguments = function.regions[0].blocks[0].arguments
        private = (
            "sym_visibility" in function.attributes
            and function.attributes["sym_visibility"].value != "public"
        )
        if not (private or any(str(argument.type) == "!hal.fence" for argument in arguments)):
            imports[name] = [_import_of(argument, functions) for argument in arguments]
    return imports


def _import_of(argument: ir.Value, functions: dict[str, ir.Operation]) -> ir.Operation | None:
    for user in users(argument):
        if user.name in _ENCODINGS:
            return user
        if user.name == "util.call" and _callee(user) in functions:
            position = list(user.operands).index(argument)
            return _import_of(functions[_callee(user)].regions[0].blocks[0].arguments[position], functions)
    return None


def _encoding(tensor_import: ir.Operation) -> ir.Type:
    return ir.TypeAttr(tensor_import.attributes[_ENCODINGS[tensor_import.name]]).value


def _buffer(tensor_import: ir.Operation, scalars: Scalars) -> Buffer:
    tensor = _encoding(tensor_import)
    sizes = [scalars.value_or_none(size) or 1 for size in list(tensor_import.operands)[1:-1]]
    return Buffer(fill_shape(static_shape(tensor), sizes), str(tensor.element_type))
