"""Small models whose one dispatch is a reduction or is elementwise."""

from tuner.workloads.workload import Workload


def _torch(shape, dtype="f16"):
    return f"!torch.vtensor<[{shape.replace('x', ',')}],{dtype}>"


def softmax(shape, axis=-1, dtype="f32"):
    x = _torch(shape, dtype)
    return f"""
func.func @main(%x: {x}) -> {x} {{
  %axis = torch.constant.int {axis}
  %none = torch.constant.none
  %y = torch.aten.softmax.int %x, %axis, %none : {x}, !torch.int, !torch.none -> {x}
  return %y : {x}
}}"""


def residual_layer_norm(rows, width):
    """At O3 it is one dispatch, which stores the sum and reduces it too."""
    x, w = _torch(f"{rows}x{width}"), _torch(str(width))
    return f"""
func.func @main(%x: {x}, %r: {x}, %w: {w}, %b: {w}) -> ({x}, {x}) {{
  %width = torch.constant.int {width}
  %one = torch.constant.int 1
  %shape = torch.prim.ListConstruct %width : (!torch.int) -> !torch.list<int>
  %eps = torch.constant.float 1.0e-05
  %no = torch.constant.bool false
  %s = torch.aten.add.Tensor %x, %r, %one : {x}, {x}, !torch.int -> {x}
  %y = torch.aten.layer_norm %s, %shape, %w, %b, %eps, %no
    : {x}, !torch.list<int>, {w}, {w}, !torch.float, !torch.bool -> {x}
  return %y, %s : {x}, {x}
}}"""


def column_reduction(rows, columns, combine="arith.addf %in, %out : f32"):
    x, y = f"tensor<{rows}x{columns}xf32>", f"tensor<{columns}xf32>"
    return f"""
func.func @main(%x: {x}) -> {y} {{
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {y}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {y}) -> {y}
  %y = linalg.reduce ins(%x : {x}) outs(%zeros : {y}) dimensions = [0] (%in: f32, %out: f32) {{
    %next = {combine}
    linalg.yield %next : f32
  }}
  return %y : {y}
}}"""


def max_pool(channels, side):
    x, y = (
        f"tensor<2x{channels}x{2 * side + 1}x{2 * side + 1}xf32>",
        f"tensor<2x{channels}x{side}x{side}xf32>",
    )
    return f"""
func.func @main(%x: {x}) -> {y} {{
  %least = arith.constant 0xFF800000 : f32
  %window = tensor.empty() : tensor<3x3xf32>
  %empty = tensor.empty() : {y}
  %start = linalg.fill ins(%least : f32) outs(%empty : {y}) -> {y}
  %y = linalg.pooling_nchw_max {{dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>}}
    ins(%x, %window : {x}, tensor<3x3xf32>) outs(%start : {y}) -> {y}
  return %y : {y}
}}"""


def transpose(rows, columns):
    x, y = f"tensor<{rows}x{columns}xf32>", f"tensor<{columns}x{rows}xf32>"
    return f"""
func.func @main(%x: {x}) -> {y} {{
  %empty = tensor.empty() : {y}
  %y = linalg.transpose ins(%x : {x}) outs(%empty : {y}) permutation = [1, 0]
  return %y : {y}
}}"""


def workload(text):
    return Workload("model", text, dynamic_size=8)
