"""Follows an entry's matcher and action op by op, without a payload, to learn what they ask and do."""

from dataclasses import dataclass, field

from tuner.specs.notes import read_note
from tuner.specs.reading.assumptions import read_assumption
from tuner.specs.reading.dags import indexing_maps, read_dag
from tuner.specs.reading.library import Entry, Library
from tuner.specs.reading.modules import NamedSequence
from tuner.specs.reading.pattern import Pattern, SizeLimit
from tuner.specs.syntax.attributes import Named, TensorType, Value, read_value
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.operations import Operation
from tuner.specs.syntax.tokens import MAX_DEPTH, Node, spell, unquote, walk

MAX_STEPS = 20_000

_ATTENTION_ROLES = ("batch", "m", "n", "k1", "k2")
# For each match op: the family of op, the roles of its results, and the operand that each keyword types.
_MATCH_OPS = {
    "contraction": ("contraction", ("batch", "m", "n", "k"), {"lhs": 0, "rhs": 1, "output": 2}),
    "convolution": (
        "convolution",
        ("batch", "image", "oc", "filter", "ic", "depth", "strides", "dilations"),
        {"lhs": 0, "rhs": 1, "output": 2},
    ),
    "attention": ("attention", _ATTENTION_ROLES, {"query": 0, "key": 1, "value": 2, "output": -1}),
    "online_attention": ("attention", _ATTENTION_ROLES, {"query": 0, "key": 1, "value": 2}),
}
_HARMLESS = ("transform.print", "transform.debug.", "transform.iree.match.has_no_lowering_config")


@dataclass(frozen=True)
class _Handle:
    """What a value stands for: the op, its function, an operand, a role's sizes, or a constant."""

    kind: str
    content: Value = ""


_OP, _OTHER = _Handle("op"), _Handle("other")


@dataclass
class Reading:
    """`annotations` are the attributes that the action sets, and `transforms` whatever else it runs."""

    pattern: Pattern = field(default_factory=Pattern)
    annotations: dict[str, Value] = field(default_factory=dict)
    transforms: list[Operation] = field(default_factory=list)


def read_entry(library: Library, entry: Entry) -> Reading:
    evaluator = _Evaluator(library, ours=read_note(library.comment_of(entry)) is not None)
    handles = evaluator.call(entry.matcher, [_OP], 0) if entry.matcher else [_OTHER]
    evaluator.matching = False
    if entry.action:
        evaluator.call(entry.action, handles, 0)
    return evaluator.reading


class _Evaluator:
    def __init__(self, library: Library, *, ours: bool) -> None:
        self.reading = Reading()
        self.matching = True
        self._pattern = self.reading.pattern
        self._library = library
        self._aliases = library.aliases
        self._ours = ours
        self._steps = 0

    def call(self, sequence: NamedSequence, arguments: list[_Handle], depth: int) -> list[_Handle]:
        values = dict(zip((name for name, _ in sequence.op.arguments()), arguments, strict=False))
        for op in sequence.body:
            self._steps += 1
            if depth > MAX_DEPTH or self._steps > MAX_STEPS:
                raise SpecSyntaxError(
                    op.line, f"an entry expands beyond {MAX_DEPTH} levels or {MAX_STEPS:,} ops"
                )
            operands = [values.get(name, _OTHER) for name in op.operands]
            if op.name == "transform.yield":
                return operands
            if op.name == "transform.include" and (included := sequence.module.find(op.tokens("symbol"))):
                if self._ours and self.matching and read_assumption(self._library, included, self._pattern):
                    continue
                passed = [token.text for token in walk(op.parts) if token.kind == "value"]
                results = self.call(included, [values.get(name, _OTHER) for name in passed], depth + 1)
            else:
                results = self._step(op, operands)
            values.update(zip(op.results, results, strict=False))
        return []

    def _step(self, op: Operation, operands: list[_Handle]) -> list[_Handle]:
        first, second = [*operands, _OTHER, _OTHER][:2]
        name = op.name.removeprefix("transform.").removeprefix("iree.")
        if op.name.startswith(_HARMLESS):
            return []
        if name == "param.constant":
            return [_Handle("constant", self._value(op, op.parts))]
        if name == "cast":
            return [first]
        if name == "get_parent_op" and first == _OP:
            return [_Handle("function")]
        if (
            name == "structured.match"
            and first.kind == "function"
            and "hal.executable.export" in spell(op.parts)
        ):
            return [first]  # until April 2024, the export held the function's translation_info
        if self._ours and name == "structured.match" and "hal.interface.binding.subspan" in spell(op.parts):
            return [_Handle("bindings")]
        if name == "annotate" and first.kind == "bindings":
            return []  # their alignment follows from the config
        if name == "annotate" and first.kind in ("op", "function") and (keys := op.tokens("string")):
            self.reading.annotations[unquote(keys[0].text)] = second.content if operands[1:] else True
            return []
        results = self._match(name, op, first, second) if self.matching else None
        if results is None and self.matching:
            self._pattern.unread.append(op.name)
        elif results is None:
            self.reading.transforms.append(op)
        return results or []

    def _match(self, name: str, op: Operation, first: _Handle, second: _Handle) -> list[_Handle] | None:
        """The results of a match op, or None if it is not understood."""
        pattern = self._pattern
        listed = self._list(op)
        match name, first.kind, first.content, listed:
            case "match.operation_name", "op", _, [*names]:
                pattern.names = tuple(str(name) for name in names)
            case "get_operand", "op", _, [int(index)]:
                return [_Handle("operand", index)]
            case "get_result", "op", _, [0]:
                return [_Handle("operand", -1 if pattern.wants_attention else 2)]
            case "structured.match", "op", _, _ if op.after("attributes"):
                # Our own way to ask for attention's maps. It finds the op itself or nothing, and counts.
                attributes = self._value(op, op.after("attributes"))
                if not isinstance(attributes, dict) or attributes.keys() != {"indexing_maps"}:
                    return None
                pattern.maps = pattern.maps or indexing_maps(attributes["indexing_maps"])
                return [_Handle("found")]
            case "merge_handles" | "num_associations" | "match.param.cmpi", "found", _, _:
                return [first]
            case "match.cast_compatible_dag_from_root", "op", _, _:
                read_dag(op, self._aliases, pattern)
            case "match.cast_compatible_type", "operand", int(operand), _:
                if isinstance(kind := self._value(op, op.after("=")), TensorType):
                    pattern.demand(operand, kind)
            case "match.dim_is_multiple_of" | "match.dim_bounds", "operand", int(operand), [int(axis)]:
                known = pattern.limits.get((operand, axis), SizeLimit())
                pattern.limits[operand, axis] = known & self._limit(op)
            case "match.dims_equal", "sizes", str(role), [*sizes]:
                pattern.sizes[role] = tuple(s if isinstance(s, int) and s >= 0 else None for s in sizes)
            case _, "op", _, _ if name.removeprefix("match.") in _MATCH_OPS:
                return self._match_kind(name.removeprefix("match."), op)
            case _:
                return None
        return []

    def _match_kind(self, name: str, op: Operation) -> list[_Handle]:
        def dtype(keyword: str) -> str:
            nodes = op.after(f"{keyword}_type")
            value = self._value(op, nodes) if nodes else None
            return value.name if isinstance(value, Named) else ""

        pattern = self._pattern
        pattern.family, roles, typed = _MATCH_OPS[name]
        pattern.dtypes |= {operand: dtype(keyword) for keyword, operand in typed.items() if dtype(keyword)}
        if name.endswith("attention"):
            pattern.names = (f"iree_linalg_ext.{name}",)
            pattern.scale, pattern.refuses_masks = dtype("scale"), name == "online_attention"
        # For a while the maps stood in the op's attribute dictionary.
        attributes = self._value(op, (op.body,)) if op.body else {}
        if nodes := op.after("indexing_maps"):
            pattern.maps = indexing_maps(self._value(op, nodes))
        elif isinstance(attributes, dict):
            pattern.maps = indexing_maps(attributes.get("indexing_maps"))
        return [_Handle("sizes", role) for role in roles]

    def _limit(self, op: Operation) -> SizeLimit:
        def number(word: str) -> int:
            value = self._value(op, op.after(word)) if op.after(word) else 0
            return value if isinstance(value, int) and value > 0 else 0

        if op.name.endswith("dim_is_multiple_of"):
            return SizeLimit(multiple=number(",") or 1)
        return SizeLimit(least=number("umin") or 1, most=number("umax") or None)

    def _list(self, op: Operation) -> Value | None:
        lists = op.groups("[")
        return self._value(op, (lists[0],)) if lists else None

    def _value(self, op: Operation, nodes: tuple[Node, ...]) -> Value:
        return read_value(nodes, self._aliases, op.line)
