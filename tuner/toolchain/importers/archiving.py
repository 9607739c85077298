"""Gives a model's weights globals that are read from a parameter archive, and writes both files."""

import re
import shutil
from pathlib import Path

import numpy as np
from iree.compiler import ir
from iree.compiler.dialects import util

from tuner.toolchain.importers.models import MODEL_FILE, SCOPE, WEIGHTS_FILE
from tuner.toolchain.parameters import write_archive

# A constant of up to this many elements may be a shape or a list of axes, which the compiler must see.
MOST_INLINE = 64


class Archive:
    def __init__(self) -> None:
        self._contents: dict[str, np.ndarray | None] = {}

    def load(
        self, function: ir.Operation, key: str, content: np.ndarray | None, stored: ir.Type, seen: ir.Type
    ) -> ir.Value:
        """Loads a weight at the current insertion point. `stored` is its builtin type, and `seen` torch's."""
        # IREE prints a key without escaping it.
        key = re.sub(r'["\\\x00-\x1f]', "_", key)
        while key in self._contents:
            key += "_"
        self._contents[key] = content
        name = ir.StringAttr.get(f"{SCOPE}.{key}")
        named = f"#flow.parameter.named<{ir.StringAttr.get(SCOPE)}::{ir.StringAttr.get(key)}> : {stored}"
        with ir.InsertionPoint(function):
            util.GlobalOp(name, stored, sym_visibility="private", initial_value=ir.Attribute.parse(named))
        loaded = util.GlobalLoadOp(stored, name.value).result
        return ir.Operation.create("torch_c.from_builtin_tensor", results=[seen], operands=[loaded]).result

    def write(self, module: ir.Operation, folder: Path) -> bool:
        """Returns whether there is an archive, which takes some weights and the content of all."""
        module.verify()
        (folder / MODEL_FILE).write_text(module.get_asm(assume_verified=True), encoding="utf-8")
        known = {key: content for key, content in self._contents.items() if content is not None}
        if whole := 0 < len(known) == len(self._contents):
            write_archive(folder / WEIGHTS_FILE, known)
            shutil.copymode(folder / MODEL_FILE, folder / WEIGHTS_FILE)
        return whole


def signless(element: ir.Type) -> ir.Type:
    return ir.IntegerType.get_signless(element.width) if isinstance(element, ir.IntegerType) else element
