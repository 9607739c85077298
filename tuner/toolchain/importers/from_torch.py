"""Imports an exported PyTorch program with IREE's FX importer. Only a child process imports this."""

import contextlib
import dataclasses
import importlib
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from iree.compiler import ir
from iree.compiler.extras import fx_importer
from torch.export import ExportedProgram
from torch.export.pt2_archive._package import load_pt2

from tuner.errors import InputError
from tuner.files.reading import unicode_name
from tuner.toolchain.importers.archiving import MOST_INLINE, Archive, signless
from tuner.toolchain.importers.exporting import decomposed, example_tensors
from tuner.toolchain.importers.masks import keep_masks_in_memory, simplify_masks
from tuner.toolchain.importers.models import ImportedModel, example_file
from tuner.toolchain.importers.refusals import refusing

_UNKNOWN_CLASS = re.compile(r"Deserializing ([\w.]+)\.\w+ in pytree is not registered")


def start() -> None:
    """Loads what an import will need, which takes seconds."""
    for module in ("torch._dynamo", "torch._export.serde.serialize"):
        importlib.import_module(module)


def import_file(name: str, path: Path, folder: Path) -> ImportedModel:
    if not _is_export(path):
        raise InputError(
            f"{name} is cut short, or is not a file that torch.export.save wrote in PyTorch 2.8 or later"
        )
    with refusing(f"PyTorch cannot load {name}"):
        saved = _loaded(path)
        program = decomposed(name, saved)
    return dataclasses.replace(_import(name, program, example_tensors(saved), folder), sources=(str(path),))


def import_exported(name: str, path: Path, folder: Path) -> ImportedModel:
    """`path` holds a program that is decomposed already."""
    with refusing(f"PyTorch cannot load its export of {name}"):
        program = _loaded(path)
    return _import(name, program, example_tensors(program), folder)


def _is_export(path: Path) -> bool:
    with contextlib.suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return any(name.endswith("archive_format") for name in archive.namelist())
    return False


def _loaded(path: Path) -> ExportedProgram:
    """A library such as Transformers makes its output classes known to PyTorch when it is imported."""
    tried = set()
    while True:
        try:
            # torch.export.load would only log the cause of a failure.
            with unicode_name(path) as name:
                return load_pt2(name).exported_programs["model"]
        except NotImplementedError as error:
            unknown = _UNKNOWN_CLASS.search(str(error))
            if not unknown or unknown[1] in tried:
                raise
            tried.add(unknown[1])
            importlib.import_module(unknown[1])


def _import(name: str, program: ExportedProgram, examples: list[torch.Tensor], folder: Path) -> ImportedModel:
    for node in program.graph.nodes:
        _respell(node)
    archive = Archive()
    with ir.Context() as context, ir.Location.unknown(), refusing(f"IREE cannot import {name}"):
        simplify_masks(program.graph)
        importer = fx_importer.FxImporter(context=context, hooks=_ExternalWeights(program, archive))
        keep_masks_in_memory(importer.import_program(program, import_symbolic_shape_expressions=True))
        has_weights = archive.write(importer.module_op, folder)
        kinds = tuple(_spelled(tensor.shape, tensor) for tensor in examples)
        swept = tuple(map(_spelled, _swept_shapes(program, examples), examples))
    for number, tensor in enumerate(examples):
        _content(tensor).tofile(example_file(folder, number))
    return ImportedModel(folder, has_weights, kinds, swept)


def _swept_shapes(program: ExportedProgram, examples: list[torch.Tensor]) -> list[list[int | str]]:
    """A batch beside a length keeps the example's size, as do all sizes if one is derived from another."""
    names = program.graph_signature.user_inputs
    values = [node.meta.get("val") for node in program.graph.nodes if node.name in names]
    shapes = [
        [size.node.expr if isinstance(size, torch.SymInt) else None for size in value.shape]
        for value in values
        if isinstance(value, torch.Tensor)
    ]
    dynamic = {size for shape in shapes for size in shape if size is not None and not size.is_number}
    lengths = dynamic.intersection(size for shape in shapes for size in shape[1:]) or dynamic
    lengths = lengths if all(size.is_symbol for size in dynamic) else set()
    return [
        ["?" if size in lengths else given for size, given in zip(shape, tensor.shape, strict=True)]
        for shape, tensor in zip(shapes, examples, strict=False)
    ]


def _spelled(shape: Sequence[int | str], tensor: torch.Tensor) -> str:
    return "x".join(map(str, (*shape, _element(tensor))))


def _respell(node: torch.fx.Node) -> None:
    """Saving and loading leave a tuple for a list and a string for a device, which the importer refuses."""
    if isinstance(node.meta.get("val"), tuple) and isinstance(node.target, torch._ops.OpOverload):
        node.meta["val"] = list(node.meta["val"])
    if node.kwargs.get("device") is not None:
        node.update_kwarg("device", torch.device("cpu"))


class _ExternalWeights(fx_importer.FxImporterHooks):  # type: ignore[misc]
    """Small weights are external too, so that the MLIR is the same whatever their values."""

    def __init__(self, program: ExportedProgram, archive: Archive) -> None:
        self._names = {id(tensor): name for name, tensor in program.constants.items()}
        self._archive = archive

    def resolve_literal(self, importer: Any, literal: Any, info: Any = None) -> ir.Value | None:
        if not isinstance(literal, torch.Tensor):
            return None
        is_weight = info is not None and literal.is_floating_point()
        if literal.numel() <= (0 if is_weight else MOST_INLINE):
            return None
        key = info.input_spec.target if info else self._names.get(id(literal), "constant")
        stored = ir.RankedTensorType.get(list(literal.shape), _element(literal))
        seen = importer._cc.tensor_to_vtensor_type(literal)
        return self._archive.load(importer._b.owner, key, _content(literal), stored, seen)


def _element(tensor: torch.Tensor) -> ir.Type:
    return signless(fx_importer.TORCH_DTYPE_TO_MLIR_TYPE[tensor.dtype]())


def _content(tensor: torch.Tensor) -> np.ndarray:
    return np.asarray(tensor.detach().cpu().contiguous().reshape(-1).view(torch.uint8).numpy())
