"""Imports an ONNX model with IREE's importer. Only a child process imports this."""

from math import prod
from pathlib import Path

import numpy as np
import onnx
from iree.compiler import ir
from iree.compiler.extras import onnx_importer
from onnx import external_data_helper, numpy_helper, version_converter

from tuner.errors import InputError
from tuner.files.reading import unicode_name
from tuner.reference.arrays import packed
from tuner.toolchain.importers.archiving import MOST_INLINE, Archive, signless
from tuner.toolchain.importers.models import ImportedModel
from tuner.toolchain.importers.refusals import refusing

# IREE lowers many ops only as this operator set and later ones define them.
_OLDEST_OPSET = 17


def import_file(name: str, path: Path, folder: Path) -> ImportedModel:
    with refusing(f"{name} is cut short, or is not an ONNX model"):
        model = onnx.load(path, format="protobuf", load_external_data=False)
    if not (model.graph.output and model.opset_import):
        raise InputError(
            f"{name} is cut short, or is not an ONNX model: it has no outputs or no operator set"
        )
    with refusing(f"cannot read the weights of {name}"), unicode_name(path.parent) as beside:
        _lift_constants(model.graph)
        files = {file for tensor in model.graph.initializer if (file := _file_of(tensor, path.parent))}
        weights = _taken_out(model, Path(beside))
    with refusing(f"ONNX finds a fault in {name}"):
        model = onnx.shape_inference.infer_shapes(_upgraded(model), data_prop=True)
    model.graph.name = "main"
    archive = Archive()
    with ir.Context() as context, ir.Location.unknown(), refusing(f"IREE cannot import {name}"):
        info = onnx_importer.ModelInfo(model)
        module = info.create_module(context).operation
        _define_main(info, module, weights, archive)
        has_weights = archive.write(module, folder)
    return ImportedModel(folder, has_weights, sources=tuple(map(str, (path, *sorted(files)))))


def _lift_constants(graph: onnx.GraphProto) -> None:
    """Some exporters write weights as nodes."""
    for position, node in reversed(list(enumerate(graph.node))):
        if node.op_type == "Constant" and any(prod(own.t.dims) > MOST_INLINE for own in node.attribute):
            graph.initializer.append(node.attribute[0].t)
            graph.initializer[-1].name = node.output[0]
            del graph.node[position]


def _file_of(tensor: onnx.TensorProto, folder: Path) -> Path | None:
    if not external_data_helper.uses_external_data(tensor):
        return None
    return folder / str(external_data_helper.ExternalDataInfo(tensor).location)


def _taken_out(model: onnx.ModelProto, folder: Path) -> dict[str, np.ndarray | None]:
    """Makes inputs of the weights, since ONNX copies a model in each of its passes and stops at 2 GB.

    A weight whose file is missing is None.
    """
    graph, weights = model.graph, {}
    declared = {each.name for each in graph.input}
    for position, tensor in reversed(list(enumerate(graph.initializer))):
        if prod(tensor.dims) > MOST_INLINE:
            file = _file_of(tensor, folder)
            missing = file is not None and not file.exists()
            weights[tensor.name] = None if missing else numpy_helper.to_array(tensor, str(folder))
            if tensor.name not in declared:
                graph.input.append(
                    onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
                )
            del graph.initializer[position]
    external_data_helper.load_external_data_for_model(model, str(folder))
    return dict(reversed(weights.items()))


def _upgraded(model: onnx.ModelProto) -> onnx.ModelProto:
    versions = [opset.version for opset in model.opset_import if opset.domain in ("", "ai.onnx")]
    if versions and versions[0] < _OLDEST_OPSET:
        return version_converter.convert_version(model, _OLDEST_OPSET)
    return model


def _define_main(
    info: onnx_importer.ModelInfo,
    module: ir.Operation,
    weights: dict[str, np.ndarray | None],
    archive: Archive,
) -> None:
    declared = {key: info.main_graph.input_map.pop(key).type for key in weights}
    importer = onnx_importer.NodeImporter.define_function(info.main_graph, module)
    with ir.InsertionPoint(importer._b):
        for key, array in weights.items():
            element = signless(importer._cc.tensor_element_type(declared[key].tensor_type.elem_type))
            content = None if array is None else packed(array, str(element))
            shape = [size.dim_value for size in declared[key].tensor_type.shape.dim]
            stored = ir.RankedTensorType.get(shape, element)
            seen = importer._cc.type_proto_to_type(declared[key])
            importer._nv_map[key] = archive.load(importer._b.owner, key, content, stored, seen)
    importer.import_all()
