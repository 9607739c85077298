"""Exports a PyTorch model for IREE's importer. It needs PyTorch, and not IREE."""

import dataclasses
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export.passes import move_to_device_pass
from torch.utils import _pytree as pytree

from tuner.errors import InputError
from tuner.toolchain.importers.decompositions import decompositions
from tuner.toolchain.importers.models import TorchModel
from tuner.toolchain.importers.refusals import refusing

_aten = torch.ops.aten
_ASSERTIONS = (_aten._assert_tensor_metadata, _aten._assert_scalar, _aten.sym_constrain_range_for_size)


def save_exported(model: TorchModel, path: Path) -> None:
    """It is decomposed on its own device, since the strides that its views rely on differ on another."""
    with refusing(f"PyTorch cannot export {model.name}"), warnings.catch_warnings(action="ignore"):
        exported = _exported(model)
        program = decomposed(model.name, exported)
        _flatten(program, example_tensors(exported))
        # The pass replaces tensors in these, which the caller's program shares.
        program._state_dict, program._constants = dict(program.state_dict), dict(program.constants)
        torch.export.save(move_to_device_pass(program, "cpu"), path)


def decomposed(name: str, program: ExportedProgram) -> ExportedProgram:
    program = program.run_decompositions(decompositions())
    for node in list(program.graph.nodes):
        packet = getattr(node.target, "overloadpacket", None)
        if packet is _aten.native_dropout:
            raise InputError(f"{name} drops values at random, as in training; call its eval() first")
        if packet in _ASSERTIONS:
            program.graph.erase_node(node)
    program.graph.eliminate_dead_code()
    if updated := next(iter(program.graph_signature.buffers_to_mutate.values()), None):
        raise InputError(
            f"{name} updates its buffer {updated}; call its eval() first, or pass that state as an argument"
        )
    return program


def example_tensors(program: ExportedProgram) -> list[torch.Tensor]:
    """In the order of the imported function's arguments."""
    return [leaf for leaf in pytree.tree_leaves(program.example_inputs) if isinstance(leaf, torch.Tensor)]


def _exported(model: TorchModel) -> ExportedProgram:
    inputs: Any = model.example_inputs
    if isinstance(model.module, ExportedProgram):
        if inputs is not None or model.dynamic_shapes is not None:
            raise InputError("an ExportedProgram has its own example inputs and dynamic shapes")
        return model.module
    if inputs is None:
        raise InputError(f"{model.name} needs example_inputs: a tuple of its arguments, or a dict of them")
    positional = tuple(inputs) if isinstance(inputs, tuple | list) else (inputs,)
    args, kwargs = ((), dict(inputs)) if isinstance(inputs, Mapping) else (positional, {})
    with torch.no_grad():
        return torch.export.export(model.module, args, kwargs, dynamic_shapes=model.dynamic_shapes)


def _flatten(program: ExportedProgram, examples: list[torch.Tensor]) -> None:
    """Takes the caller's own containers out of its signature, since the child may not know their classes."""
    signature, root = program.graph_signature, program.module_call_graph[0]
    root.signature = dataclasses.replace(
        root.signature,
        in_spec=pytree.tree_structure(((0,) * len(signature.user_inputs), {})),
        out_spec=pytree.tree_structure((0,) * len(signature.user_outputs)),
    )
    program._example_inputs = (tuple(tensor.detach().cpu() for tensor in examples), {})
