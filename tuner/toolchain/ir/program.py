"""Joins a program's executable sources and their configured forms into a Program."""

from pathlib import Path

from iree.compiler import ir

from tuner.toolchain.ir.entry_points import read_entry_points
from tuner.toolchain.ir.graphs import GraphReader
from tuner.toolchain.ir.harness import build_harness, push_constants
from tuner.toolchain.ir.host import Calls, read_calls
from tuner.toolchain.ir.problems import read_precision, read_problem
from tuner.toolchain.ir.resources import inline_resources
from tuner.toolchain.ir.scalars import Scalars, UnknownValueError
from tuner.toolchain.ir.sizing import apply_sizing
from tuner.toolchain.ir.traversal import symbol, walk
from tuner.values.dispatch import Dispatch, Program, Sizing

_UKERNEL_REASON = "the IREE flags give it a hand-written kernel, which a spec cannot configure"
_UNSIZED_REASON = "the size of one of its operands is encoded, or known only when the program runs"
_SPECIALIZED_REASON = (
    "the IREE flags give it a kernel for each of several ranges of sizes;"
    " without them the tuner chooses ranges itself"
)


def read_program(sources: Path, seen: Path, configured: Path, sizing: Sizing, runnable: bool) -> Program:
    """The folder `seen` holds each dispatch as a spec sees it. IREE marks root ops later, in `configured`."""
    with ir.Context(), ir.Location.unknown():
        # Weights in bytecode need the alignment that a mapped file has.
        module = ir.Module.parseFile(str(sources)).operation
        inline_resources(module)
        # The bindings free a module that nothing names, even while its ops are in use.
        configured_module = ir.Module.parseFile(str(configured)).operation
        configured_functions = _functions(configured_module)
        seen_modules = [ir.Module.parse(path.read_bytes()).operation for path in sorted(seen.rglob("*.mlir"))]
        seen_functions = {name: op for inner in seen_modules for name, op in _functions(inner).items()}
        functions = _functions(module)
        exports = walk(configured_module, "hal.executable.export")
        specialized = {symbol(export) for export in exports if "condition_fallback" in export.attributes}
        dynamic_size = sizing.length
        length, is_batch = apply_sizing(module, sizing)
        calls = read_calls(module, dynamic_size)
        entry_points = read_entry_points(module, dynamic_size)
        dispatches = tuple(
            _dispatch(
                export,
                functions[name],
                seen_functions[name],
                configured_functions[name],
                calls.get(name) or Calls(1, [], []),
                dynamic_size,
                runnable,
            )
            for export in walk(module, "hal.executable.export")
            if (name := symbol(export)) in functions
            and name in seen_functions
            and name in configured_functions
        )
    if not length and any(dispatch.launch.workload for dispatch in dispatches):
        length = sizing.length
    dispatches = tuple(
        Dispatch(own.name, None, own.calls, _SPECIALIZED_REASON) if own.name in specialized else own
        for own in dispatches
    )
    if isinstance(entry_points, str):
        return Program(dispatches, obstacle=entry_points, length=length, is_batch=is_batch)
    return Program(dispatches, entry_points, length=length, is_batch=is_batch)


def _functions(module: ir.Operation) -> dict[str, ir.Operation]:
    return {symbol(op): op for op in walk(module, "func.func")}


def _dispatch(
    export: ir.Operation,
    function: ir.Operation,
    seen: ir.Operation,
    configured: ir.Operation,
    calls: Calls,
    dynamic_size: int,
    runnable: bool,
) -> Dispatch:
    name = symbol(export)
    constants = push_constants(function, calls, dynamic_size)
    scalars = Scalars(dynamic_size, constants)
    problem = read_problem(seen, configured, scalars)
    # A ukernel cannot be configured, but it is built and timed as a rival.
    if isinstance(problem, str) and _has_ukernel(configured):
        problem = _UKERNEL_REASON
    elif isinstance(problem, str) and not runnable:
        return Dispatch(name, None, calls.count, problem, precision=read_precision(configured, None))
    try:
        harness = build_harness(export, function, calls, constants, scalars)
    except UnknownValueError:
        return Dispatch(name, None, calls.count, problem if isinstance(problem, str) else _UNSIZED_REASON)
    found, reason = (None, problem) if isinstance(problem, str) else (problem, "")
    precision = read_precision(configured, found)
    return Dispatch(
        name,
        found,
        calls.count,
        reason,
        harness.executable,
        harness.text,
        harness.buffers,
        precision,
        harness.launch,
        GraphReader({}, {}).function(function),
    )


def _has_ukernel(function: ir.Operation) -> bool:
    return any("iree_codegen.ukernel" in op.attributes for op in walk(function))
