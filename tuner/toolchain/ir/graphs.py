"""Copies functions out of MLIR's bindings, as graphs."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from iree.compiler import ir
from iree.compiler.dialects import linalg

from tuner.toolchain.ir.resources import resources_in
from tuner.toolchain.ir.traversal import named_attributes, static_shape, symbol, users, walk
from tuner.values.dispatch import Buffer
from tuner.values.graph import Affine, Elements, IndexingMap, IrBlock, IrOp, IrValue
from tuner.values.parameters import Parameter

DISPATCH_TENSOR = re.compile(r"!iree_tensor_ext\.dispatch\.tensor<(\w+):(.*)>")

_ONLINE_ATTENTION = "iree_linalg_ext.online_attention"
_OPERATORS = {
    ir.AffineAddExpr: "add",
    ir.AffineMulExpr: "mul",
    ir.AffineModExpr: "mod",
    ir.AffineFloorDivExpr: "floordiv",
    ir.AffineCeilDivExpr: "ceildiv",
}
_LITERAL = re.compile(r"[\w.+-]+")
_STRING = r'"(?:[^"\\]|\\.)*"'
_PARAMETER = re.compile(
    rf"#(?:flow|stream)\.parameter\.named<(?:({_STRING})::)?({_STRING}).*> : (tensor<.*>)"
)


def parameter_of(attribute: ir.Attribute) -> Parameter | None:
    if isinstance(attribute, ir.DenseElementsAttr) or not (parts := _PARAMETER.fullmatch(str(attribute))):
        return None
    scope, key = (ir.Attribute.parse(text or '""').value for text in (parts[1], parts[2]))
    kind = ir.Type.parse(parts[3])
    return Parameter(scope, key, Buffer(tuple(kind.shape), element_name(kind)))


def element_name(tensor: ir.Type) -> str:
    """A buffer's bytes are the same whatever its sign."""
    return re.sub(r"^[su]i", "i", str(tensor.element_type))


def read_functions(path: Path, names: tuple[str, ...]) -> dict[str, IrBlock]:
    """`path` holds a module as text."""
    source = path.read_text(encoding="utf-8", errors="replace")
    resources = resources_in(source)
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.parse(source)
        symbols = {symbol(op): op for op in walk(module.operation, "util.func", "util.global")}
        return {name: GraphReader(symbols, resources).function(symbols[name]) for name in names}


class GraphReader:
    def __init__(self, symbols: Mapping[str, ir.Operation], resources: Mapping[str, str]) -> None:
        self._symbols = symbols
        self._resources = resources
        self._values: dict[ir.Value, IrValue] = {}

    def function(self, function: ir.Operation) -> IrBlock:
        """Only the first block is read. A branch to another is an op that no interpreter knows."""
        return self._block(function.regions[0].blocks[0])

    def _block(self, block: ir.Block) -> IrBlock:
        arguments = tuple(map(self._defined, block.arguments))
        return IrBlock(arguments, tuple(self._op(op.operation) for op in block.operations))

    def _op(self, op: ir.Operation) -> IrOp:
        attributes = self._attributes(op)
        regions = tuple(self._block(region.blocks[0]) for region in op.regions if region.blocks)
        if op.name.startswith("linalg.") and (maps := linalg.get_indexing_maps(op)) is not None:
            attributes["indexing_maps"] = self._attribute(maps)
        if op.name == _ONLINE_ATTENTION:
            attributes["hands_on_maximum"] = bool(users(op.results[1]))
        named = self._symbols.get(attributes.get("callee") or attributes.get("global") or "")
        if named is not None and named.name == "util.global":
            attributes["value"] = self._attributes(named).get("initial_value")
        elif named is not None and named.regions[0].blocks:
            others = {name: other for name, other in self._symbols.items() if other is not named}
            regions = (GraphReader(others, self._resources).function(named),)
        operands = tuple(self._values[operand] for operand in op.operands)
        return IrOp(op.name, operands, tuple(map(self._defined, op.results)), attributes, regions)

    def _defined(self, value: ir.Value) -> IrValue:
        binding = DISPATCH_TENSOR.fullmatch(str(value.type))
        kind = ir.Type.parse(binding[2]) if binding else value.type
        shaped = isinstance(kind, ir.ShapedType)
        self._values[value] = (
            IrValue(str(kind.element_type), static_shape(kind)) if shaped else IrValue(str(kind))
        )
        return self._values[value]

    def _attributes(self, op: ir.Operation) -> dict[str, Any]:
        return {attribute.name: self._attribute(attribute.attr) for attribute in named_attributes(op)}

    def _attribute(self, attribute: ir.Attribute) -> Any:
        if isinstance(attribute, ir.BoolAttr | ir.IntegerAttr | ir.FloatAttr | ir.FlatSymbolRefAttr):
            return attribute.value
        if isinstance(attribute, ir.ArrayAttr):
            return tuple(map(self._attribute, attribute))
        if isinstance(attribute, ir.DenseI64ArrayAttr | ir.DenseI32ArrayAttr):
            return tuple(attribute)
        if isinstance(attribute, ir.AffineMapAttr):
            return IndexingMap(attribute.value.n_dims, tuple(map(_affine, attribute.value.results)))
        spelled = str(attribute)
        kind, _, content = spelled[: spelled.rfind("> : ")].partition("<")
        if kind == "dense_resource" and content in self._resources:
            return Elements(bytes.fromhex(self._resources[content]))
        if kind == "dense":
            is_hex = content.startswith('"0x')
            return Elements(bytes.fromhex(content[3:-1]) if is_hex else tuple(_LITERAL.findall(content)))
        return parameter_of(attribute) or spelled


def _affine(expression: ir.AffineExpr) -> Affine:
    expression = expression.maybe_downcast()
    if isinstance(expression, ir.AffineConstantExpr):
        return int(expression.value)
    if type(expression) in _OPERATORS:
        return _OPERATORS[type(expression)], _affine(expression.lhs), _affine(expression.rhs)
    return str(expression)
