"""One small matmul and one small convolution, with each thing that IREE may fuse around them."""

from functools import cache

from tests.specs.samples import MI300X
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload

GPU = Compiler(MI300X)
SIZE = 64

_ROWS, _SAME, _SWAPPED = (f"affine_map<(m, n) -> ({axes})>" for axes in ("n", "m, n", "n, m"))
_INPUT, SUMS = f"tensor<{SIZE}x{SIZE}xf16>", f"tensor<{SIZE}x{SIZE}xf32>"
_MATMUL = "m, n, k", ("m, k", "n, k", "m, n"), 2
_CONV = "y, x, o, i, j, c", ("y * 2 + i, x * 2 + j, c", "i, j, c, o", "y, x, o"), 3
_WIDEN = "%a = arith.extf %x0 : f16 to f32", "%b = arith.extf %x1 : f16 to f32"
_MULTIPLY, _ADD = "%p = arith.mulf %a, %b : f32", "%y = arith.addf %out, %p : f32"
_INTEGERS = (
    "%b = arith.extsi %x1 : i8 to i32",
    "%p = arith.muli %a, %b : i32",
    "%y = arith.addi %out, %p : i32",
)


def _generic(result, type_, inputs, body, loops="m, n", written=_SAME, parallel=9, init=None):
    """Each input is a name, a type and a map. The body has %x0, %x1 and so on and %out, and yields %y."""
    names, types, maps = zip(*inputs, strict=True)
    *elements, element = (each[:-1].rpartition("x")[2] for each in (*types, type_))
    iterators = ['"parallel"' if at < parallel else '"reduction"' for at in range(loops.count(",") + 1)]
    return f"""
  {result}_empty = tensor.empty() : {type_}
  {result} = linalg.generic {{indexing_maps = [{", ".join([*maps, written])}],
      iterator_types = [{", ".join(iterators)}]}}
      ins({", ".join(names)} : {", ".join(types)}) outs({init or f"{result}_empty"} : {type_}) {{
  ^bb0({"".join(f"%x{at}: {each}, " for at, each in enumerate(elements))}%out: {element}):
    {" ".join(body)}
    linalg.yield %y : {element}
  }} -> {type_}"""


def _model(form, types, body, before="", after="", *, start="0.0", results=None, extra=None, **operands):
    """One dispatch. `before` may define other `operands`, and `after` uses %o for the `results`."""
    loops, indices, parallel = form
    *maps, written = (f"affine_map<({loops}) -> ({each})>" for each in indices)
    element, results = types[2][:-1].rpartition("x")[2], results or {"%o": types[2]}
    arguments = {"%lhs": types[0], "%rhs": types[1], **(extra or {})}
    inputs = zip((operands.get(name, f"%{name}") for name in ("lhs", "rhs")), types, maps, strict=False)
    returned = ", ".join(results.values())
    return f"""
func.func @main({", ".join(f"{name}: {type_}" for name, type_ in arguments.items())}) -> ({returned}) {{
  %all:{len(results)} = flow.dispatch.region -> ({returned}) {{
  %start = arith.constant {start} : {element}
  %empty = tensor.empty() : {types[2]}
  %init = linalg.fill ins(%start : {element}) outs(%empty : {types[2]}) -> {types[2]}
  {before}
  {_generic("%o", types[2], inputs, body, loops, written, parallel, operands.get("init", "%init"))}
  {after}
  flow.return {", ".join(results)} : {returned}
  }}
  return {", ".join(f"%all#{at}" for at in range(len(results)))} : {returned}
}}"""


def matmul(*body, dtype="f16", accumulator="f32", **options):
    types = [_INPUT.replace("f16", each) for each in (dtype, dtype, accumulator)]
    return _model(_MATMUL, types, body or (*_WIDEN, _MULTIPLY, _ADD), **options)


def conv(*body, size=18, before="", **options):
    types = f"tensor<{size}x{size}x16xf16>", "tensor<3x3x16x32xf16>", "tensor<8x8x32xf32>"
    return _model(_CONV, types, body or (*_WIDEN, _MULTIPLY, _ADD), before, **options)


def padded(low, high, value="0.0", source="%lhs"):
    image = f"tensor<{18 - low - high}x{18 - low - high}x16xf16>"
    same = "affine_map<(y, x, c) -> (y, x, c)>"
    negated = _generic(
        "%negated", image, [("%lhs", image, same)], ["%y = arith.negf %x0 : f16"], "y, x, c", same
    )
    pad = f"""{negated}
  %border = arith.constant {value} : f16
  %padded = tensor.pad {source} low[{low}, {low}, 0] high[{high}, {high}, 0] {{
  ^bb0(%i: index, %j: index, %c: index):
    tensor.yield %border : f16
  }} : {image} to tensor<18x18x16xf16>"""
    return conv(before=pad, lhs="%padded", extra={"%lhs": image})


def _consumed(type_, inputs, *body, before="", extra=None, **options):
    after = _generic("%r", type_, [("%o", SUMS, _SAME), *inputs], body, **options)
    return matmul(before=before, after=after, results={"%r": type_}, extra=extra)


def _negated(operand):
    negation = _generic("%negated", _INPUT, [(f"%{operand}", _INPUT, _SAME)], ["%y = arith.negf %x0 : f16"])
    return matmul(before=negation, **{operand: "%negated"})


_DOUBLE, _SUM = "%y = arith.addf %x0, %x0 : f32", "%y = arith.addf %x0, %x1 : f32"
_BIAS, _CUBE = f"tensor<{SIZE}xf32>", f"tensor<{SIZE}x{SIZE}x2xf32>"
_PADDED_BIAS = f"""
  %longer = tensor.pad %short low[0] high[4] {{
  ^bb0(%i: index):
    tensor.yield %start : f32
  }} : tensor<{SIZE - 4}xf32> to {_BIAS}"""

# Dispatches that one kernel serves, by the first of them.
ALIKE = {
    "matmul": {
        "matmul": matmul(),
        "commuted": matmul(*_WIDEN, "%p = arith.mulf %b, %a : f32", "%y = arith.addf %p, %out : f32"),
        "narrowed": _consumed(_INPUT, [], "%y = arith.truncf %x0 : f32 to f16"),
        "a bias": _consumed(SUMS, [("%bias", _BIAS, _ROWS)], _SUM, extra={"%bias": _BIAS}),
        "a transposed result": _consumed(SUMS, [], _DOUBLE, written=_SWAPPED),
    },
    "f16 sums": {
        "f16 sums": matmul(
            "%p = arith.mulf %x0, %x1 : f16", "%y = arith.addf %out, %p : f16", accumulator="f16"
        )
    },
    "i8": {
        "i8": matmul("%a = arith.extsi %x0 : i8 to i32", *_INTEGERS, dtype="i8", accumulator="i32", start="0")
    },
    "conv": {"conv": conv()},
    "a smaller image": {"a smaller image": conv(size=17)},
    "padded": {"padded": padded(1, 1)},
    "padded after": {"padded after": padded(0, 2)},
    "padded more after": {"padded more after": padded(1, 2)},
}
OBSTACLES = {
    "unsigned": (
        matmul("%a = arith.extui %x0 : i8 to i32", *_INTEGERS, dtype="i8", accumulator="i32", start="0"),
        "body has arith.extui",
    ),
    "an absolute product": (
        matmul(*_WIDEN, "%q = arith.mulf %a, %b : f32", "%p = math.absf %q : f32", _ADD),
        "body has math.absf",
    ),
    "rounded products": (
        matmul("%q = arith.mulf %x0, %x1 : f16", "%p = arith.extf %q : f16 to f32", _ADD),
        "rounds each product to f16",
    ),
    "a maximum of products": (conv(*_WIDEN, _MULTIPLY, "%y = arith.maximumf %out, %p : f32"), "maximumf"),
    "a product of sums": (
        conv(*_WIDEN, "%p = arith.addf %a, %b : f32", "%y = arith.mulf %out, %p : f32"),
        "not a plain sum of products",
    ),
    "a start of one": (matmul(start="1.0"), "do not start from a fill with zero"),
    "a start in memory": (matmul(init="%sums", extra={"%sums": SUMS}), "do not start from a fill with zero"),
    "a computed lhs": (_negated("lhs"), "lhs has a fused producer"),
    "a computed rhs": (_negated("rhs"), "rhs has a fused producer"),
    "padded with one": (padded(1, 1, "1.0"), "other than a constant zero"),
    "a computed image": (padded(1, 1, source="%negated"), "image has a fused producer"),
    "two results": (
        matmul(
            after=_generic("%r", SUMS, [("%o", SUMS, _SAME)], [_DOUBLE]), results={"%o": SUMS, "%r": SUMS}
        ),
        "more than one result",
    ),
    "added to its transpose": (_consumed(SUMS, [("%o", SUMS, _SWAPPED)], _SUM), "several uses"),
    "a broadcast result": (
        matmul(
            after=_generic(
                "%r",
                _CUBE,
                [("%o", SUMS, "affine_map<(m, n, x) -> (m, n)>")],
                [_DOUBLE],
                "m, n, x",
                "affine_map<(m, n, x) -> (m, n, x)>",
            ),
            results={"%r": _CUBE},
        ),
        "broadcasts the result",
    ),
    "a padded bias": (
        _consumed(
            SUMS,
            [("%longer", _BIAS, _ROWS)],
            _SUM,
            before=_PADDED_BIAS,
            extra={"%short": f"tensor<{SIZE - 4}xf32>"},
        ),
        "reads the result of tensor.pad",
    ),
}
# Its root op is the second reduction, so it has no problem.
SUMMED_ROWS = _consumed(
    _BIAS,
    [],
    "%y = arith.addf %x0, %out : f32",
    written="affine_map<(m, n) -> (m)>",
    parallel=1,
    init="%bias",
    extra={"%bias": _BIAS},
)
MODELS = {name: source for group in ALIKE.values() for name, source in group.items()} | {
    name: source for name, (source, _) in OBSTACLES.items()
}


@cache
def dispatches(compiler=GPU):
    """By the names in MODELS. One compile reads them all."""
    program = "".join(source.replace("@main", f"@f{at}") for at, source in enumerate(MODELS.values()))
    found = {d.name.partition("_")[0]: d for d in read_payload(compiler, program).dispatches}
    return {name: found[f"f{at}"] for at, name in enumerate(MODELS)}


def linear(rows, multiple=1):
    """PyTorch's linear layer with a bias, GELU and a residual. `rows` of "?" are a `multiple`."""
    x, y, w, b = (
        f"!torch.vtensor<[{shape}],f16>" for shape in (f"2,{rows},64", f"2,{rows},96", "96,64", "96")
    )
    bound = f"""%s = torch.symbolic_int "s" {{min_val = 2, max_val = 4096}} : !torch.int
  torch.bind_symbolic_shape %x, [%s], affine_map<()[s0] -> (2, s0 * {multiple}, 64)> : {x}
  torch.bind_symbolic_shape %r, [%s], affine_map<()[s0] -> (2, s0 * {multiple}, 96)> : {y}"""
    return f"""
func.func @main(%x: {x}, %w: {w}, %b: {b}, %r: {y}) -> {y}
    attributes {{torch.assume_strict_symbolic_shapes}} {{
  {bound if rows == "?" else ""}
  %exact = torch.constant.str "none"
  %one = torch.constant.int 1
  %sums = torch.aten.linear %x, %w, %b : {x}, {w}, {b} -> {y}
  %active = torch.aten.gelu %sums, %exact : {y}, !torch.str -> {y}
  %y = torch.aten.add.Tensor %active, %r, %one : {y}, {y}, !torch.int -> {y}
  return %y : {y}
}}"""
