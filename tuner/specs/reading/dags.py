"""Reads the example op inside a `cast_compatible_dag_from_root` matcher."""

import re
from typing import cast

from tuner.specs.reading.pattern import Pattern
from tuner.specs.syntax.affine import AffineMap, Index, projection
from tuner.specs.syntax.attributes import Aliases, Named, TensorType, Value, read_value
from tuner.specs.syntax.operations import Operation
from tuner.specs.syntax.tokens import Group, split

# The axes of each operand. The loops are the output's axes, then k.
_MATMULS = {
    "matmul": "mk kn mn",
    "matmul_transpose_a": "km kn mn",
    "matmul_transpose_b": "mk nk mn",
    "batch_matmul": "bmk bkn bmn",
    "batch_matmul_transpose_a": "bkm bkn bmn",
    "batch_matmul_transpose_b": "bmk bnk bmn",
    "matvec": "mk k m",
    "vecmat": "k kn n",
    "batch_matvec": "bmk bk bm",
    "batch_vecmat": "bk bkn bn",
}
_CONVOLUTION = re.compile(r"conv_[123]d_([ngcdhw]+)_([gfcdhw]+)")
_SPATIAL = "dhw"
_PRODUCT_OPS = re.compile(r"\^.*|linalg\.yield|arith\.(?:(?:mul|add)[fi]|ext(?:f|si|ui)|[su]itofp|trunc[fi])")
_ACCUMULATOR_OPS = re.compile(r"\^.*|arith\.constant|tensor\.(?:empty|dim)|linalg\.fill")


def read_dag(matcher: Operation, aliases: Aliases, pattern: Pattern) -> None:
    ops = matcher.region()
    if not ops:
        pattern.unread.append("an empty DAG")
        return
    *producers, root = ops
    pattern.names = (root.name,)
    pattern.unread += [
        f"{op.name} before the op" for op in producers if not _ACCUMULATOR_OPS.fullmatch(op.name)
    ]
    inputs, outputs = _types(root, "ins", aliases), _types(root, "outs", aliases)
    attention = "attention" in root.name
    for operand, kind in [*enumerate(inputs), *((-1 if attention else len(inputs), t) for t in outputs[:1])]:
        if isinstance(kind, TensorType):
            pattern.demand(operand, kind)
    attributes = _attributes(root, aliases)
    pattern.maps = indexing_maps(attributes.get("indexing_maps")) or named_maps(root.name, attributes)
    if root.name == "linalg.generic" and len(outputs) > 1:
        pattern.unread.append(f"a linalg.generic that fuses {len(outputs)} results")
    elif root.name == "linalg.generic":
        body = [op.name for op in root.region()]
        if (
            not all(map(_PRODUCT_OPS.fullmatch, body))
            or sum(name.startswith("arith.mul") for name in body) != 1
        ):
            pattern.unread.append("a linalg.generic that is not a sum of products")


def indexing_maps(value: Value | None) -> tuple[AffineMap, ...]:
    if isinstance(value, list) and all(isinstance(item, AffineMap) for item in value):
        return tuple(cast(list[AffineMap], value))
    return ()


def named_maps(name: str, attributes: dict[str, Value]) -> tuple[AffineMap, ...]:
    """The indexing maps that a named op implies, or none for an op that is not known here."""
    name = name.removeprefix("linalg.")
    if name in _MATMULS:
        operands = _MATMULS[name].split()
        loops = operands[-1] + "k"
        return tuple(projection(len(loops), [loops.index(axis) for axis in axes]) for axes in operands)
    layouts = _CONVOLUTION.fullmatch(name)
    if layouts is None or set(layouts[1]) - {"n"} != set(layouts[2]) - {"f"} or "f" not in layouts[2]:
        return ()
    image, kernel = layouts.groups()
    output = image.replace("c", "f")
    loops = output + "".join(axis.upper() for axis in image if axis in _SPATIAL + "c")
    spatial = [axis for axis in image if axis in _SPATIAL]
    strides, dilations = (
        dict(zip(spatial, _steps(attributes.get(key), len(spatial)), strict=True))
        for key in ("strides", "dilations")
    )

    def image_index(axis: str) -> Index:
        if axis in spatial:
            return (loops.index(axis), strides[axis]), (loops.index(axis.upper()), dilations[axis])
        return ((loops.index("C" if axis == "c" else axis), 1),)

    return (
        AffineMap(len(loops), tuple(map(image_index, image))),
        projection(len(loops), [loops.index(axis if axis in "gf" else axis.upper()) for axis in kernel]),
        projection(len(loops), range(len(output))),
    )


def _steps(value: Value | None, count: int) -> list[int]:
    """Reads `dense<2>` or `dense<[2, 1]>`."""
    content = value.arguments[0] if isinstance(value, Named) and value.arguments else 1
    steps = [step for step in (content if isinstance(content, list) else [content]) if isinstance(step, int)]
    return steps if len(steps) == count else (steps or [1])[:1] * count


def _types(op: Operation, keyword: str, aliases: Aliases) -> list[Value]:
    """Reads `ins(%a, %b : type, type)`."""
    match op.after(keyword):
        case (Group("(") as group, *_):
            colons = [index for index, node in enumerate(group.items) if node.text == ":"]
            runs = split(group.items[colons[0] + 1 :]) if colons else []
            return [read_value(run, aliases, op.line) for run in runs]
    return []


def _attributes(op: Operation, aliases: Aliases) -> dict[str, Value]:
    """Those that stand before `ins`: in braces, in `<{...}>`, or as `indexing_maps = [...]`."""
    found: dict[str, Value] = {}
    for part in op.parts:
        if part.text == "ins":
            break
        if part.text == "indexing_maps":
            found[part.text] = read_value(op.after(part.text), aliases, op.line)
        elif isinstance(part, Group) and part.text in "{<":
            value = read_value([part] if part.text == "{" else part.items, aliases, op.line)
            found |= value if isinstance(value, dict) else {}
    return found
