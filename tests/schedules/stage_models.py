"""Small models of the ops that no shape describes."""

from tuner.workloads.workload import Workload

CONV_1D = """
func.func @main(%x: tensor<1x8x34xf32>, %w: tensor<16x8x3xf32>, %y: tensor<1x16x32xf32>)
    -> tensor<1x16x32xf32> {
  %sums = linalg.conv_1d_ncw_fcw {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>}
    ins(%x, %w : tensor<1x8x34xf32>, tensor<16x8x3xf32>) outs(%y : tensor<1x16x32xf32>) -> tensor<1x16x32xf32>
  return %sums : tensor<1x16x32xf32>
}"""


def workload(text):
    return Workload("model", text, dynamic_size=8)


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


def max_pool(channels, side, batch=2):
    x, y = (
        f"tensor<{batch}x{channels}x{2 * side + 1}x{2 * side + 1}xf32>",
        f"tensor<{batch}x{channels}x{side}x{side}xf32>",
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


def pad(shape, dtype="f16"):
    """By one element on each side of the middle axes."""
    first, *middle, last = shape.split("x")
    padded = "x".join([first, *(size if size == "?" else str(int(size) + 2) for size in middle), last])
    x, y, amounts = f"tensor<{shape}x{dtype}>", f"tensor<{padded}x{dtype}>", [0, *[1] * len(middle), 0]
    return f"""
func.func @main(%x: {x}) -> {y} {{
  %zero = arith.constant 0.0 : {dtype}
  %y = tensor.pad %x low{amounts} high{amounts} {{
  ^bb0({", ".join(f"%i{at}: index" for at in range(len(amounts)))}):
    tensor.yield %zero : {dtype}
  }} : {x} to {y}
  return %y : {y}
}}"""


def side_by_side(m, n, k):
    """Two products of one input, as IREE's horizontal fusion leaves them."""
    a, b, c = f"tensor<{m}x{k}xf16>", f"tensor<{n}x{k}xf16>", f"tensor<{m}x{n}xf32>"
    maps = ", ".join(f"affine_map<(m, n, k) -> ({axes})>" for axes in ("m, k", *["n, k"] * 2, *["m, n"] * 2))
    return f"""
func.func @main(%a: {a}, %b0: {b}, %b1: {b}) -> ({c}, {c}) {{
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {c}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {c}) -> {c}
  %c:2 = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}
      ins(%a, %b0, %b1 : {a}, {b}, {b}) outs(%zeros, %zeros : {c}, {c}) {{
  ^bb0(%x: f16, %y0: f16, %y1: f16, %s0: f32, %s1: f32):
    %wide = arith.extf %x : f16 to f32
    %w0 = arith.extf %y0 : f16 to f32
    %w1 = arith.extf %y1 : f16 to f32
    %p0 = arith.mulf %wide, %w0 : f32
    %p1 = arith.mulf %wide, %w1 : f32
    %t0 = arith.addf %s0, %p0 : f32
    %t1 = arith.addf %s1, %p1 : f32
    linalg.yield %t0, %t1 : f32, f32
  }} -> ({c}, {c})
  return %c#0, %c#1 : {c}, {c}
}}"""


def mxfp4(m, n, blocks):
    a, b = (f"tensor<{rows}x{blocks}x32xf4E2M1FN>" for rows in (m, n))
    a8, b8 = (f"tensor<{rows}x{blocks}x16xi8>" for rows in (m, n))
    sa, sb = (f"tensor<{rows}x{blocks}xf8E8M0FNU>" for rows in (m, n))
    c, layouts = f"tensor<{m}x{n}xf32>", ("m, k, b", "n, k, b", "m, k", "n, k", "m, n")
    maps = ", ".join(f"affine_map<(m, n, k, b) -> ({axes})>" for axes in layouts)
    return f"""
func.func @main(%a8: {a8}, %b8: {b8}, %sa: {sa}, %sb: {sb}) -> {c} {{
  %a = iree_tensor_ext.bitcast %a8 : {a8} -> {a}
  %b = iree_tensor_ext.bitcast %b8 : {b8} -> {b}
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {c}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {c}) -> {c}
  %c = linalg.generic {{indexing_maps = [{maps}],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}}
      ins(%a, %b, %sa, %sb : {a}, {b}, {sa}, {sb}) outs(%zeros : {c}) {{
  ^bb0(%x: f4E2M1FN, %y: f4E2M1FN, %sx: f8E8M0FNU, %sy: f8E8M0FNU, %sum: f32):
    %wx = arith.scaling_extf %x, %sx : f4E2M1FN, f8E8M0FNU to f32
    %wy = arith.scaling_extf %y, %sy : f4E2M1FN, f8E8M0FNU to f32
    %product = arith.mulf %wx, %wy : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }} -> {c}
  return %c : {c}
}}"""


def dequantised(m, n, groups, stored="i4"):
    """Weights in groups of 128 that share a scale."""
    x, c = f"tensor<{m}x{groups}x128xf16>", f"tensor<{m}x{n}xf32>"
    q, w, s = (
        f"tensor<{n}x{groups}x128x{stored}>",
        f"tensor<{n}x{groups}x128xf16>",
        f"tensor<{n}x{groups}xf16>",
    )
    weights = ", ".join(f"affine_map<(n, g, k) -> ({axes})>" for axes in ("n, g, k", "n, g", "n, g, k"))
    maps = ", ".join(f"affine_map<(m, n, g, k) -> ({axes})>" for axes in ("m, g, k", "n, g, k", "m, n"))
    return f"""
func.func @main(%x: {x}, %q: {q}, %s: {s}) -> {c} {{
  %room = tensor.empty() : {w}
  %w = linalg.generic {{indexing_maps = [{weights}], iterator_types = ["parallel", "parallel", "parallel"]}}
      ins(%q, %s : {q}, {s}) outs(%room : {w}) {{
  ^bb0(%in: {stored}, %scale: f16, %out: f16):
    %whole = arith.extui %in : {stored} to i32
    %float = arith.uitofp %whole : i32 to f16
    %scaled = arith.mulf %float, %scale : f16
    linalg.yield %scaled : f16
  }} -> {w}
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : {c}
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : {c}) -> {c}
  %c = linalg.contract indexing_maps = [{maps}] ins(%x, %w : {x}, {w}) outs(%zeros : {c}) -> {c}
  return %c : {c}
}}"""
