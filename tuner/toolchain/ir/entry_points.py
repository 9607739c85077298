"""Reads what a program needs from its caller: the arguments of its functions, its weights and its devices."""

from pathlib import Path

from iree.compiler import ir

from tuner.toolchain.ir.graphs import element_name, parameter_of
from tuner.toolchain.ir.scalars import Scalars, fill_shape
from tuner.toolchain.ir.traversal import callee, named_attributes, static_shape, symbol, users, walk
from tuner.values.dispatch import Buffer, EntryPoint
from tuner.values.graph import IrValue
from tuner.values.parameters import ProgramInterface

_ENCODINGS = {"hal.tensor.import": "target_encoding", "stream.tensor.import": "result_encoding"}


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
        if user.name == "util.call" and callee(user) in functions:
            position = list(user.operands).index(argument)
            return _import_of(functions[callee(user)].regions[0].blocks[0].arguments[position], functions)
    return None


def _encoding(tensor_import: ir.Operation) -> ir.Type:
    return ir.TypeAttr(tensor_import.attributes[_ENCODINGS[tensor_import.name]]).value


def _buffer(tensor_import: ir.Operation, scalars: Scalars) -> Buffer:
    tensor = _encoding(tensor_import)
    sizes = [scalars.value_or_none(size) or 1 for size in list(tensor_import.operands)[1:-1]]
    return Buffer(fill_shape(static_shape(tensor), sizes), str(tensor.element_type))
