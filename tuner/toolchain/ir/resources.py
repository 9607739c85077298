"""Constants whose bytes lie at the end of a file, as PyTorch's exports keep them."""

import contextlib
import re

from iree.compiler import ir

from tuner.toolchain.ir.traversal import walk

# A resource's first four bytes are its alignment.
_RESOURCE = re.compile(r'^\s*("[^"]*"|\S+): "0x[0-9A-F]{8}([0-9A-F]*)"', re.MULTILINE)


def resources_in(source: str) -> dict[str, str]:
    """The bytes of each in hexadecimal, by its name."""
    return dict(_RESOURCE.findall(source.partition("{-#")[2]))


def inline_resources(module: ir.Operation) -> None:
    """Spells out the small ones that IREE has moved into dispatches, which are then printed alone."""
    for executable in walk(module, "hal.executable"):
        for constant in walk(executable, "arith.constant"):
            if str(constant.attributes["value"]).startswith("dense_resource"):
                constant.attributes["value"] = _spelled_out(constant)


def _spelled_out(constant: ir.Operation) -> ir.Attribute:
    """The bindings show a resource's bytes only in the text of a module."""
    alone, kind = ir.Module.create(), constant.results[0].type
    constant.clone(ir.InsertionPoint(alone.body))
    content = next(iter(resources_in(str(alone)).values()), "")
    with contextlib.suppress(ir.MLIRError):
        return ir.Attribute.parse(f'dense<"0x{content}"> : {kind}')
    return constant.attributes["value"]
