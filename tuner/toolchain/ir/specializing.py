"""Has IREE's own pass specialise an executable for one range of sizes, and keeps that kernel alone."""

from iree.compiler import ir
from iree.compiler.passmanager import PassManager

from tuner.toolchain.ir.traversal import symbol, text, walk

_PIPELINE = "builtin.module(hal.executable(hal.executable.variant(iree-codegen-specialize-exports)))"


def specialize(executable: str, types: tuple[str, ...], attribute: str) -> tuple[str, str] | None:
    """The new executable and the name of the op, whose first operands have these `types`.

    None if there is no one such op, or IREE cannot tell from the dispatch's workload which kernel to run.
    """
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parse(executable).operation
        ops = [op for op in walk(module) if op.results and _starts_with(op, types)]
        if len(ops) != 1:
            return None
        name = ops[0].name
        ops[0].attributes["iree_codegen.specialization_ranges"] = ir.Attribute.parse(attribute)
        PassManager.parse(_PIPELINE).run(module)
        exports = walk(module, "hal.executable.export")
        if len(exports) != 2:
            return None
        # The first function is for the range. The second export is the one with no condition.
        ranged, fallback = exports
        unused = next(op for op in walk(module, "func.func") if symbol(op) == symbol(fallback))
        for kept in ("sym_name", "ordinal"):
            fallback.attributes[kept] = ranged.attributes[kept]
        ranged.erase()
        unused.erase()
        return text(walk(module, "hal.executable")[0]), name


def _starts_with(op: ir.Operation, types: tuple[str, ...]) -> bool:
    return tuple(str(operand.type) for operand in op.operands)[: len(types)] == types
