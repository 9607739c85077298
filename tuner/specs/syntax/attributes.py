"""Reads attributes and types into Python values, whatever their dialect."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from tuner.specs.syntax.affine import AffineMap, affine_map
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import MAX_DEPTH, Group, Node, spell, split, unquote

# Aliases that each use the one before twice would otherwise grow without bound.
MAX_VALUES = 20_000

_TENSOR = re.compile(r"((?:(?:\d{1,18}|\?)x)*+)([a-z]\w*+)(?:,.*)?")
_BODY_IS_FREE_TEXT = ("vector", "memref", "array", "affine_set", "dense_resource")


@dataclass(frozen=True)
class TensorType:
    """None in `shape` is a dynamic size."""

    shape: tuple[int | None, ...]
    dtype: str

    def __str__(self) -> str:
        return f"tensor<{''.join('?x' if size is None else f'{size}x' for size in self.shape)}{self.dtype}>"


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Named:
    """`name`, or `name<argument, key = value>`. A dialect's `#` is dropped, and the name may be empty."""

    name: str
    arguments: list["Value"] = field(default_factory=list)
    fields: dict[str, "Value"] = field(default_factory=dict)


Value: TypeAlias = (
    bool | int | float | str | Symbol | Named | TensorType | AffineMap | list["Value"] | dict[str, "Value"]
)
Aliases = Mapping[str, Sequence[Node]]


def read_value(nodes: Sequence[Node], aliases: Aliases, line: int) -> Value:
    """The attribute or type with which `nodes` start. A key with no value in a dictionary reads as True."""
    return _Reader(aliases).value(nodes, 0, line, 0)[0]


class _Reader:
    def __init__(self, aliases: Aliases) -> None:
        self._aliases = aliases
        self._values = 0

    def value(self, nodes: Sequence[Node], at: int, line: int, depth: int) -> tuple[Value, int]:
        """Returns the value at index `at`, and the index after it."""
        if at >= len(nodes):
            raise SpecSyntaxError(nodes[-1].line if nodes else line, "expected an attribute")
        node = nodes[at]
        self._values += 1
        if depth > MAX_DEPTH or self._values > MAX_VALUES:
            limit = f"{MAX_DEPTH} levels" if depth > MAX_DEPTH else f"{MAX_VALUES:,} values"
            raise SpecSyntaxError(node.line, f"an attribute expands beyond the limit of {limit}")
        if isinstance(node, Group):
            return self._group(node, depth + 1), at + 1
        following = nodes[at + 1] if at + 1 < len(nodes) else None
        value: Value
        if node.kind == "number":
            value = _number(node)
        elif node.text == "-" and following and following.kind == "number":
            value, at = -_number(following), at + 1
        elif node.kind == "string":
            value = unquote(node.text)
        elif node.kind == "symbol":
            while at + 2 < len(nodes) and nodes[at + 1].text == "::":
                at += 2
            value = Symbol(unquote(nodes[at].text))
        elif node.kind not in ("word", "attribute", "type"):
            raise SpecSyntaxError(node.line, f"expected an attribute, not {node.text[:40]!r}")
        elif following and following.text == "|":  # flags, as in `fp32|fp16`
            first = at
            while at + 2 < len(nodes) and nodes[at + 1].text == "|":
                at += 2
            value = Named("".join(flag.text for flag in nodes[first : at + 1]))
        elif isinstance(following, Group) and following.text == "<":
            value, at = self._named(node.text.lstrip("#"), following, depth + 1), at + 1
        elif node.text in self._aliases:
            value = self.value(self._aliases[node.text], 0, node.line, depth + 1)[0]
        elif node.kind != "word" and "." not in node.text:
            raise SpecSyntaxError(node.line, f"the alias {node.text[:40]} is not defined")
        else:
            value = node.text == "true" if node.text in ("true", "false") else Named(node.text.lstrip("#"))
        if at + 2 < len(nodes) and nodes[at + 1].text == ":":  # a type, as in `4 : i64`
            at += 3 if at + 3 < len(nodes) and nodes[at + 3].text == "<" else 2
        return value, at + 1

    def _group(self, group: Group, depth: int) -> Value:
        if group.text == "<":
            return self._named("", group, depth)
        if group.text != "{":
            return [self._whole(run, 0, group.line, depth) for run in split(group.items)]
        members: dict[str, Value] = {}
        for run in split(group.items):
            if not run or run[0].kind not in ("word", "string") or (len(run) > 1 and run[1].text != "="):
                raise SpecSyntaxError(run[0].line if run else group.line, "expected `key` or `key = value`")
            members[unquote(run[0].text)] = len(run) == 1 or self._whole(run, 2, group.line, depth)
        return members

    def _whole(self, run: Sequence[Node], at: int, line: int, depth: int) -> Value:
        value, stop = self.value(run, at, line, depth)
        if stop < len(run):
            raise SpecSyntaxError(run[stop].line, f"expected ',' before {run[stop].text[:40]!r}")
        return value

    def _named(self, name: str, body: Group, depth: int) -> Value:
        items = body.items
        if name == "affine_map":
            return affine_map(items) or Named(name, [spell(items)])
        if name == "tensor" and (parts := _TENSOR.fullmatch(spell(items))):
            sizes = parts[1].split("x")[:-1]
            return TensorType(tuple(None if size == "?" else int(size) for size in sizes), parts[2])
        if name == "tensor" or name in _BODY_IS_FREE_TEXT or name.startswith("!"):
            return Named(name, [spell(items)])
        named, at = Named(name), 0
        while at < len(items):  # IREE leaves out some of the commas
            if items[at].text == ",":
                at += 1
            elif items[at].kind == "word" and at + 1 < len(items) and items[at + 1].text == "=":
                key = items[at].text
                named.fields[key], at = self.value(items, at + 2, body.line, depth)
            else:
                argument, at = self.value(items, at, body.line, depth)
                named.arguments.append(argument)
        return named


def _number(node: Node) -> int | float:
    if len(node.text) > 40:
        raise SpecSyntaxError(node.line, "a number has more than 40 digits")
    if node.text.startswith("0x"):
        return int(node.text, 16)
    return float(node.text) if "." in node.text else int(node.text)
