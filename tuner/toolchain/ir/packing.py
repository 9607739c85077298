"""Reads the layout that data tiling has given a tensor on the CPU."""

import re

from iree.compiler import ir

from tuner.values.packing import Packing

_LIST = r"\[([\d, ]*)\]"
_TILED = re.compile(
    r"#iree_encoding\.layout<\[#iree_cpu\.cpu_encoding_resolver<configuration = \{encoding_info = \{"
    rf"innerDimsPos = {_LIST}, innerTileSizes = {_LIST}, outerDimsPerm = {_LIST}\}}\}}>\]>"
)


def packing_of(tensor: ir.ShapedType) -> Packing | None:
    """None for a plain tensor, and for any other layout, such as one that shuffles within a tile."""
    found = _TILED.fullmatch(str(getattr(tensor, "encoding", None)))
    if found is None:
        return None
    axes, tiles, order = (tuple(map(int, re.findall(r"\d+", numbers))) for numbers in found.groups())
    return Packing(axes, tiles, order or tuple(range(tensor.rank)))
