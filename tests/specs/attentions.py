"""One small attention, with each thing that IREE may fuse around it. All are read at O3."""

import re
from dataclasses import replace
from functools import cache

from tests.specs.samples import MEASURED, MI300X, attention
from tuner.schedules.kinds import KERNEL
from tuner.schedules.space import legal_configs
from tuner.specs.entries import render_entry
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.dispatches import read_payload
from tuner.values.fusion import Band, Formula, Fusion
from tuner.values.problem import Operand
from tuner.workloads.payloads import payload_for

O3 = Compiler(MI300X, ("--iree-opt-level=O3",))
LENGTH = 128

TENSOR = f"tensor<2x{LENGTH}x64xf16>"
_SAME = "affine_map<(b, m, n) -> (b, m, n)>"
_MAPS = {"q": "b, m, k1", "k": "b, k2, k1", "v": "b, k2, n", "scale": "", "mask": "b, m, k2", "o": "b, m, n"}


def generic(result, type_, body, inputs=(), rank=3, written=_SAME):
    """Each input is a name, a type and a map. The body has %x0, %x1 and so on, and yields %y."""
    names, types, maps = zip(*inputs, strict=True) if inputs else ((), (), ())
    *elements, element = (each[:-1].rpartition("x")[2] for each in (*types, type_))
    arguments = "".join(f"%x{at}: {each}, " for at, each in enumerate(elements))
    return f"""
  {result}_empty = tensor.empty() : {type_}
  {result} = linalg.generic {{indexing_maps = [{", ".join([*maps, written])}],
      iterator_types = [{", ".join(['"parallel"'] * rank)}]}}
      {f"ins({', '.join(names)} : {', '.join(types)})" if inputs else ""} outs({result}_empty : {type_}) {{
  ^bb0({arguments}%out: {element}):
    {body}
    linalg.yield {"%y" if body else "%x0"} : {element}
  }} -> {type_}"""


def model(before="", after="", *, mask=None, extra=None, scale="f32", score="", results=None, **operands):
    """`before` may define %mask, of type `mask`, and other `operands`. `after` uses %o for the `results`."""
    arguments = {"%q": TENSOR, "%k": TENSOR, "%v": TENSOR, **(extra or {})}
    types = {"q": TENSOR, "k": TENSOR, "v": TENSOR, "scale": scale, **({"mask": mask} if mask else {})}
    maps = [f"affine_map<(b, m, n, k1, k2) -> ({_MAPS[name]})>" for name in (*types, "o")]
    results = results or {"%o": TENSOR}
    return f"""
func.func @main({", ".join(f"{name}: {type_}" for name, type_ in arguments.items())})
    -> ({", ".join(results.values())}) {{
  %scale = arith.constant 0.125 : {scale}
  {before}
  %empty = tensor.empty() : {TENSOR}
  %o = iree_linalg_ext.attention <{{indexing_maps = [{", ".join(maps)}]}}>
      ins({", ".join(operands.get(name, f"%{name}") for name in types)} : {", ".join(types.values())})
      outs(%empty : {TENSOR}) {{
  ^bb0(%score: f32):
    {score}
    iree_linalg_ext.yield {"%y" if score else "%score"} : f32
  }} -> {TENSOR}
  {after}
  return {", ".join(results)} : {", ".join(results.values())}
}}"""


def mask_type(dtype):
    return f"tensor<2x{LENGTH}x{LENGTH}x{dtype}>"


def computed(*lines, dtype="i1"):
    """Lines of `arith` over the indices %b, %i and %j. A constant index is written #N."""
    body = "\n".join(lines)
    numbers = dict.fromkeys(re.findall(r"#(-?\d+)", body))
    constants = [f"%c{n} = arith.constant {n} : index" for n in numbers]
    indices = [f"%{name} = linalg.index {axis} : index" for axis, name in enumerate("bij")]
    body = "\n".join([*constants, *indices, body.replace("#", "%c")])
    return model(generic("%mask", mask_type(dtype), body), mask=mask_type(dtype))


def _added(comparison, then="0.0", otherwise="0xFC00"):
    return computed(
        f"%test = arith.cmpi {comparison} : index",
        f"%then = arith.constant {then} : f16",
        f"%otherwise = arith.constant {otherwise} : f16",
        "%y = arith.select %test, %then, %otherwise : f16",
        dtype="f16",
    )


def _window(reach):
    return computed(
        "%offset = arith.subi %i, %j : index",
        "%wide = arith.index_cast %offset : index to i64",
        "%distance = math.absi %wide : i64",
        f"%reach = arith.constant {reach} : i64",
        "%y = arith.cmpi sle, %distance, %reach : i64",
    )


def _causal(join, comparison):
    return computed(
        "%causal = arith.cmpi sge, %i, %j : index",
        "%back = arith.subi %i, %j : index",
        f"%other = arith.cmpi {comparison} : index",
        f"%y = arith.{join} %causal, %other : i1",
    )


def _stored(dtype, shape, axes, body=""):
    stored = f"tensor<{shape}x{dtype}>"
    read = ("%stored", stored, f"affine_map<(b, m, n) -> ({axes})>")
    mask = mask_type(dtype)
    return model(generic("%mask", mask, body, [read]), mask=mask, extra={"%stored": stored})


def _consumer(body, type_=TENSOR, **extra):
    inputs = [("%o", TENSOR, _SAME), *((f"%{name}", *given) for name, given in extra.items())]
    types = {f"%{name}": given[0] for name, given in extra.items()}
    return model(after=generic("%r", type_, body, inputs), extra=types, results={"%r": type_})


def _moved(type_, read, written, body=""):
    loops = ", ".join(sorted(written.split(", ")))
    read, written = (f"affine_map<({loops}) -> ({axes})>" for axes in (read, written))
    after = generic("%r", type_, body, [("%o", TENSOR, read)], len(loops.split()), written)
    return model(after=after, results={"%r": type_})


def _unnormalised():
    """The op that a spec sees, written by hand for its maximum."""
    types = [f"tensor<2x{LENGTH}{last}xf32>" for last in ("x64", "", "")]
    starts = "".join(
        f"%start{at} = arith.constant {start} : f32\n%empty{at} = tensor.empty() : {type_}\n"
        f"%init{at} = linalg.fill ins(%start{at} : f32) outs(%empty{at} : {type_}) -> {type_}\n"
        for at, (type_, start) in enumerate(zip(types, ("0.0", "-3.40282347E+38", "0.0"), strict=True))
    )
    axes = [*(_MAPS[name] for name in ("q", "k", "v", "scale", "o")), "b, m", "b, m"]
    maps, results = ", ".join(f"affine_map<(b, m, n, k1, k2) -> ({each})>" for each in axes), ", ".join(types)
    kept = ", ".join(types[:2])
    return f"""
func.func @main(%q: {TENSOR}, %k: {TENSOR}, %v: {TENSOR}) -> ({kept}) {{
  %scale = arith.constant 0.125 : f32
  {starts}
  %o:3 = iree_linalg_ext.online_attention <{{indexing_maps = [{maps}]}}>
      ins(%q, %k, %v, %scale : {TENSOR}, {TENSOR}, {TENSOR}, f32) outs(%init0, %init1, %init2 : {results}) {{
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  }} -> {results}
  return %o#0, %o#1 : {kept}
}}"""


def _producer(operand):
    """IREE fuses one that widens its input."""
    narrow = TENSOR.replace("f16", "i8")
    made = generic("%made", TENSOR, "%y = arith.sitofp %x0 : i8 to f16", [("%narrow", narrow, _SAME)])
    return model(made, extra={"%narrow": narrow}, **{operand: "%made"})


BANDS = {
    "causal": (_added("sge, %i, %j"), Band(highest=0)),
    "causal, from where it hides": (_added("sgt, %j, %i", "0xFC00", "0.0"), Band(highest=0)),
    "causal as booleans": (computed("%y = arith.cmpi sge, %i, %j : index"), Band(highest=0)),
    "causal, with its axes swapped": (_added("sge, %j, %i"), Band(lowest=0)),
    "causal, without the diagonal": (_added("sgt, %i, %j"), Band(highest=-1)),
    "causal, with its values swapped": (_added("sge, %i, %j", "0xFC00", "0.0"), Band(lowest=1)),
    "a window": (_window(40), Band(-40, 40)),
    "a wider window": (_window(41), Band(-41, 41)),
    "a sliding window": (_causal("andi", "slt, %back, #48"), Band(-47, 0)),
    "padding": (computed("%y = arith.cmpi slt, %j, #100 : index"), Band(limit=100)),
    "causal with padding": (_causal("andi", "ult, %j, #100"), Band(highest=0, limit=100)),
    "one that hides nothing": (computed("%y = arith.cmpi sge, %i, #0 : index"), Band()),
    "causal in two groups": (
        computed("%row = arith.remsi %i, #64 : index", "%y = arith.cmpi sge, %row, %j : index"),
        Band(highest=0, period=64),
    ),
}
STORED = {
    "a mask of floats": (model(mask=mask_type("f16"), extra={"%mask": mask_type("f16")}), None),
    "a mask of booleans": (model(mask=mask_type("i1"), extra={"%mask": mask_type("i1")}), None),
    "a mask that heads share": (_stored("f16", f"{LENGTH}x{LENGTH}", "m, n"), ("d1", "d4")),
    "a mask that queries share": (_stored("f16", f"2x{LENGTH}", "b, n"), ("d0", "d4")),
    "booleans that heads share": (_stored("i1", f"{LENGTH}x{LENGTH}", "m, n"), ("d1", "d4")),
}
PLAIN = {
    "nothing": model(),
    "a scale in f16": model(scale="f16"),
    "a scale in bf16": model(scale="bf16"),
    "a wider result": _consumer("%y = arith.extf %x0 : f16 to f32", f"tensor<2x{LENGTH}x64xf32>"),
    "a transposition": _moved(f"tensor<2x64x{LENGTH}xf16>", "b, m, n", "b, n, m"),
    "a residual": _consumer("%y = arith.addf %x0, %x1 : f16", skip=(TENSOR, _SAME)),
    "a bias": _consumer(
        "%y = arith.addf %x0, %x1 : f16", bias=("tensor<64xf16>", "affine_map<(b, m, n) -> (n)>")
    ),
}
# Each with the words of its obstacle.
OBSTACLES = {
    "padding of the queries": (computed("%y = arith.cmpi slt, %i, #100 : index"), "not provably"),
    "causal by head": (_added("sge, %b, %j"), "not provably"),
    "causal with a prefix": (_causal("ori", "slt, %j, #8"), "not provably"),
    "causal with a finite penalty": (_added("sge, %i, %j", otherwise="-4.0"), "not provably"),
    "causal with a bias": (_added("sge, %i, %j", then="1.0"), "not provably"),
    "causal with a period that does not divide": (
        computed("%row = arith.remsi %i, #48 : index", "%y = arith.cmpi sge, %row, %j : index"),
        "not provably",
    ),
    "a window that wraps": (
        computed("%back = arith.subi %i, %j : index", "%y = arith.cmpi ult, %back, #8 : index"),
        "not provably",
    ),
    "a negated mask": (_stored("f16", f"2x{LENGTH}", "b, n", "%y = arith.negf %x0 : f16"), "other data"),
    "inverted booleans": (
        _stored("i1", f"{LENGTH}x{LENGTH}", "m, n", "%t = arith.constant true\n%y = arith.xori %x0, %t : i1"),
        "other data",
    ),
    "capped scores": (model(score="%y = math.tanh %score : f32"), "modifies its scores"),
    "constant scores": (model(score="%y = arith.constant 1.0 : f32"), "modifies its scores"),
    "a computed query": (_producer("q"), "query has a fused producer"),
    "a computed key": (_producer("k"), "key has a fused producer"),
    "a computed value": (_producer("v"), "value has a fused producer"),
    "the maximum": (_unnormalised(), "used for more than dividing"),
    "a broadcast result": (
        _moved(f"tensor<2x{LENGTH}x64x2xf16>", "b, m, n", "b, m, n, x", "%y = arith.addf %x0, %x0 : f16"),
        "broadcasts the result",
    ),
    "two results": (
        model(
            after=generic("%r", TENSOR, "%y = arith.addf %x0, %x0 : f16", [("%o", TENSOR, _SAME)]),
            results={"%o": TENSOR, "%r": TENSOR},
        ),
        "more than one result",
    ),
}
MODELS = {name: case[0] for cases in (BANDS, STORED, OBSTACLES) for name, case in cases.items()} | PLAIN


@cache
def dispatch_of(source, compiler=O3):
    (dispatch,) = (d for d in read_payload(compiler, source, 256).dispatches if d.problem)
    return dispatch


def pytorch(heads=4, key_heads=4, length=256, multiple=1, batch=1, dtype="f16"):
    """`is_causal` as PyTorch exports it. A `length` of "?" is a `multiple`."""
    counts = {"%q": heads, "%k": key_heads, "%v": key_heads}
    types = {name: f"!torch.vtensor<[{batch},{count},{length},64],{dtype}>" for name, count in counts.items()}
    bound = "\n".join(
        f"torch.bind_symbolic_shape {name}, [%s],"
        f" affine_map<()[s0] -> ({batch}, {count}, s0 * {multiple}, 64)> : {types[name]}"
        for name, count in counts.items()
        if length == "?"
    )
    return f"""
func.func @main({", ".join(f"{name}: {type_}" for name, type_ in types.items())}) -> {types["%q"]}
    attributes {{torch.assume_strict_symbolic_shapes}} {{
  {'%s = torch.symbolic_int "s" {min_val = 2, max_val = 4096} : !torch.int' if bound else ""}
  {bound}
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %causal = torch.constant.bool true
  %grouped = torch.constant.bool {str(heads != key_heads).lower()}
  %o = torch.aten.scaled_dot_product_attention %q, %k, %v, %none, %dropout, %causal, %none, %grouped
      : {", ".join(types.values())}, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool
      -> {types["%q"]}
  return %o : {types["%q"]}
}}"""


def _wrapped_at_its_size():
    """A dynamic length, with each index taken modulo that length, as IREE leaves it after a reshape."""
    lines = (
        "%row = arith.remsi %i, %i_size : index",
        "%column = arith.remsi %j, %j_size : index",
        "%seen = arith.cmpi sge, %row, %column : index",
    )
    formula = Formula(lines, (("%i", 1), ("%j", 2)), (("%i_size", 1), ("%j_size", 2)))
    mask = Operand("i1", (3, None, None), ("d0", "d1", "d4"))
    return payload_for(replace(attention(None, None, 64), mask=mask, fusion=Fusion(formula=formula)))


SOURCES = {
    **MODELS,
    "grouped": pytorch(key_heads=2),
    "dynamic": pytorch(length="?"),
    "a dynamic batch": pytorch(batch="?"),
    "dynamic in blocks": pytorch(length="?", multiple=128),
    "wrapped at its size": _wrapped_at_its_size(),
}


@cache
def kernel_for(name, note=MEASURED, compiler=O3):
    """With the smallest tiles, so that some are skipped, some are cut by the mask and some are whole."""
    problem, target = dispatch_of(SOURCES[name], compiler).problem, compiler.target
    config = min(legal_configs(problem, target, KERNEL), key=lambda each: each.numbers("tile_k", "tile_m"))
    return render_entry(problem, target, config, note)
