"""Turns one dispatch of a program into a module that runs it alone.

IREE packs a program's tensors into shared bindings at offsets. The harness gives each tensor a binding of
its own and leaves the rest of the kernel as it is, with what the program lets it assume about its sizes.
"""

import struct
from dataclasses import dataclass

from iree.compiler import ir

from tuner.backends.cpu import CPU
from tuner.backends.registry import BACKENDS
from tuner.resources import render
from tuner.toolchain.ir.graphs import DISPATCH_TENSOR
from tuner.toolchain.ir.host import Calls
from tuner.toolchain.ir.packing import packing_of
from tuner.toolchain.ir.scalars import Scalars, UnknownValueError, fill_shape
from tuner.toolchain.ir.traversal import ancestors, operand_groups, static_shape, symbol, text, users, walk
from tuner.values.dispatch import Access, Buffer, Launch

_SUBSPAN = "hal.interface.binding.subspan"
_CONSTANT = "hal.interface.constant.load"
_LONGEST_NAME = 200
_ACCESS: dict[str, Access] = {"readonly": "read", "writeonly": "write", "readwrite": "readwrite"}
# What a float push constant holds when the program computes it at run time: 1/8, by its width in bits.
_FLOAT_PATTERNS = {"f32": struct.unpack("I", struct.pack("f", 0.125))[0], "f16": 0x3000, "bf16": 0x3E00}


@dataclass(frozen=True)
class Harness:
    executable: str
    text: str
    buffers: tuple[Buffer, ...]
    launch: Launch


def push_constants(function: ir.Operation, calls: Calls, dynamic_size: int) -> list[int]:
    """The caller's values where they are known, and values that the kernel's assumptions allow elsewhere."""
    loads = {load.attributes["ordinal"].value: load for load in walk(function, _CONSTANT)}
    known = calls.constants + [None] * (max(loads, default=-1) + 1 - len(calls.constants))
    scalars = Scalars(dynamic_size, known)
    return [
        _stand_in(loads[ordinal].results[0], scalars) if value is None and ordinal in loads else value or 0
        for ordinal, value in enumerate(known)
    ]


def build_harness(
    export: ir.Operation,
    function: ir.Operation,
    calls: Calls,
    constants: list[int],
    scalars: Scalars,
) -> Harness:
    """Rewrites `export` and `function` in place. Raises UnknownValueError if a size cannot be found."""
    subspans = sorted(walk(function, _SUBSPAN), key=lambda op: op.attributes["binding"].value)
    # A binding that is viewed under several types is one tensor, and is described by its first view.
    views: dict[tuple[int, ir.Value], list[ir.Operation]] = {}
    for op in subspans:
        offset = next(iter(operand_groups(op)[0]), None)
        views.setdefault((op.attributes["binding"].value, offset), []).append(op)
    buffers = tuple(_buffer(ops, calls, scalars) for ops in views.values())
    _rebind(export, function, list(views.values()), buffers, len(constants))

    ordinals = walk(function, "iree_tensor_ext.dispatch.workload.ordinal")
    workload = {op.attributes["ordinal"].value: scalars.value(op.operands[0]) for op in ordinals}
    workload_size = len(export.regions[0].blocks[0].arguments) - 1 if export.regions[0].blocks else 0
    variant, executable, *_ = ancestors(export)
    # Compiled alone, a private executable is dead code.
    executable.attributes["sym_visibility"] = ir.StringAttr.get("public")
    # IREE names the files that it dumps after the executable.
    name = symbol(executable).replace("/", "_").encode()[:_LONGEST_NAME].decode(errors="ignore")
    executable.attributes["sym_name"] = ir.StringAttr.get(name)
    source = text(executable)
    target = str(variant.attributes["target"])
    launch = Launch(
        next((b for b in BACKENDS.values() if f'<"{b.executable_backend}"' in target), CPU).hal_device,
        target,
        tuple(str(ir.StringAttr.get(symbol(op))) for op in (executable, variant, export)),
        tuple(workload.get(index, 1) for index in range(workload_size)),
        tuple(constants),
    )
    harness = render("payloads/harness.mlir.j2", executable=source, buffers=buffers, **vars(launch))
    return Harness(source, harness, buffers, launch)


def _stand_in(constant: ir.Value, scalars: Scalars) -> int:
    """Follows a push constant forward to learn what it means."""
    value, shift = constant, 0
    while following := users(value):
        op = following[0]
        if op.name == "util.assume.int":
            return scalars.value(op.results[list(op.operands).index(value)]) >> shift & 0xFFFFFFFF
        if op.name == "arith.bitcast":
            return int(_FLOAT_PATTERNS.get(str(op.results[0].type), 0))
        if op.name not in ("arith.extui", "arith.trunci", "arith.shli", "arith.ori", "arith.index_castui"):
            break
        value, shift = op.results[0], 32 if op.name == "arith.shli" else shift
    return scalars.dynamic_size >> shift if str(value.type) == "index" else 0


def _buffer(views: list[ir.Operation], calls: Calls, scalars: Scalars) -> Buffer:
    first = views[0]
    dispatch_tensor = DISPATCH_TENSOR.fullmatch(str(first.results[0].type))
    shaped = ir.Type.parse(dispatch_tensor[2]) if dispatch_tensor else first.results[0].type
    accesses = {_access(view) for view in views}
    # The reference can tile a result, but takes its inputs plain.
    packing = packing_of(shaped) if accesses == {"write"} else None
    if not isinstance(shaped, ir.ShapedType) or not (packing or getattr(shaped, "encoding", None) is None):
        raise UnknownValueError
    shape = fill_shape(static_shape(shaped), [scalars.value(size) for size in operand_groups(first)[1]])
    binding = first.attributes["binding"].value
    argument = calls.arguments[binding] if binding < len(calls.arguments) else None
    access = accesses.pop() if len(accesses) == 1 else "readwrite"
    return Buffer(
        packing.shape(shape) if packing else shape, str(shaped.element_type), access, argument, packing
    )


def _access(subspan: ir.Operation) -> Access:
    if dispatch_tensor := DISPATCH_TENSOR.fullmatch(str(subspan.results[0].type)):
        return _ACCESS[dispatch_tensor[1]]
    # A dumped benchmark has memrefs, so the access shows only in how they are used.
    names, pending = set(), [subspan.results[0]]
    while pending:
        for user in users(pending.pop()):
            names.add(user.name)
            pending += [result for result in user.results if isinstance(result.type, ir.MemRefType)]
    if "iree_codegen.store_to_buffer" not in names and "iree_linalg_ext.map_store" not in names:
        return "read"
    return "readwrite" if "iree_codegen.load_from_buffer" in names else "write"


def _rebind(
    export: ir.Operation,
    function: ir.Operation,
    views: list[list[ir.Operation]],
    buffers: tuple[Buffer, ...],
    constant_count: int,
) -> None:
    layout = ir.Attribute.parse(render("payloads/layout.mlir.j2", constants=constant_count, buffers=buffers))
    index = ir.IndexType.get()
    with ir.InsertionPoint.at_block_begin(function.regions[0].blocks[0]):
        zero = ir.Operation.create(
            "arith.constant", [index], attributes={"value": ir.IntegerAttr.get(index, 0)}
        )
    for op in [export, *walk(function, _SUBSPAN, _CONSTANT)]:
        op.attributes["layout"] = layout
    for binding, ops in enumerate(views):
        for op in ops:
            op.attributes["binding"] = ir.IntegerAttr.get(index, binding)
            if operand_groups(op)[0]:
                op.operands[0] = zero.results[0]
