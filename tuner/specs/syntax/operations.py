"""Cuts a region into operations.

Each op has a syntax of its own, which changes between releases. But outside brackets only an op's name is
a bare word with a dot in it, and that is enough to find where each op starts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.tokens import Group, Node, Token, split, unquote

_UNDOTTED_OPS = ("module", "return")
_DANGLING = (",", "=", ":", "->")


@dataclass(frozen=True)
class Operation:
    """`parts` follow the name. A block label and an alias definition count as ops named `^bb0`, `#map`."""

    name: str
    results: tuple[str, ...]
    parts: tuple[Node, ...]
    start: int
    end: int
    line: int

    def tokens(self, kind: str) -> list[Token]:
        """Those outside any bracket."""
        return [part for part in self.parts if isinstance(part, Token) and part.kind == kind]

    def groups(self, bracket: str) -> list[Group]:
        return [part for part in self.parts if isinstance(part, Group) and part.text == bracket]

    def after(self, word: str) -> tuple[Node, ...]:
        """The parts that follow `word` or `word =`, or none if the op lacks it."""
        for index, part in enumerate(self.parts):
            if part.text == word:
                rest = self.parts[index + 1 :]
                return rest[1:] if rest and rest[0].text == "=" else rest
        return ()

    @property
    def operands(self) -> list[str]:
        return [token.text for token in self.tokens("value")]

    @property
    def body(self) -> Group | None:
        """The last pair of braces, unless it holds the op's attributes."""
        for index in reversed(range(len(self.parts))):
            part = self.parts[index]
            if isinstance(part, Group) and part.text == "{":
                return None if index and self.parts[index - 1].text == "attributes" else part
        return None

    def region(self) -> list["Operation"]:
        body = self.body
        return operations(body.items) if body else []

    def arguments(self) -> list[tuple[str, list[Node]]]:
        """The name and type of each `%name: type` in the first parentheses."""
        lists = self.groups("(")
        runs = split(lists[0].items) if lists else []
        return [(run[0].text, run[2:]) for run in runs if len(run) > 2 and run[0].kind == "value"]


def operations(nodes: Sequence[Node]) -> list[Operation]:
    heads = list(_heads(nodes))
    if nodes and (not heads or heads[0][0]):
        raise SpecSyntaxError(nodes[0].line, f"expected an operation, not {nodes[0].text[:40]!r}")
    stops = [first for first, _ in heads[1:]] + [len(nodes)]
    return [
        _operation(nodes[first:stop], name - first) for (first, name), stop in zip(heads, stops, strict=False)
    ]


def _heads(nodes: Sequence[Node]) -> Iterator[tuple[int, int]]:
    """The index of each op's first node, and that of its name."""
    for index, node in enumerate(nodes):
        following = nodes[index + 1].text if index + 1 < len(nodes) else ""
        if node.kind == "label" or (node.kind in ("attribute", "type") and following == "="):
            yield index, index
        elif (node.kind == "word" and ("." in node.text or node.text in _UNDOTTED_OPS)) or (
            node.kind == "string" and "." in node.text and following == "("
        ):
            assigned = index > 0 and nodes[index - 1].text == "="
            yield (_first_result(nodes, index - 1) if assigned else index), index


def _first_result(nodes: Sequence[Node], equals: int) -> int:
    """Steps back over `%a, %b:2`."""
    index = equals
    while True:
        index -= 1
        if index >= 2 and nodes[index].kind == "number" and nodes[index - 1].text == ":":
            index -= 2
        if index < 0 or nodes[index].kind != "value":
            raise SpecSyntaxError(nodes[equals].line, "expected the name of a result before '='")
        if index == 0 or nodes[index - 1].text != ",":
            return index
        index -= 1


def _operation(nodes: Sequence[Node], name_index: int) -> Operation:
    name, last = nodes[name_index], nodes[-1]
    if last.text in _DANGLING and name.kind != "label":
        raise SpecSyntaxError(last.line, f"{name.text[:60]} ends in '{last.text}'")
    results = []
    for run in split(nodes[: max(name_index - 1, 0)]):
        if len(run) == 1:
            results.append(run[0].text)
        elif run[2].text.isdigit() and len(run[2].text) <= 2:
            results += [f"{run[0].text}#{index}" for index in range(int(run[2].text))]
        else:
            raise SpecSyntaxError(run[0].line, "an operation may have up to 99 results under one name")
    parts = tuple(nodes[name_index + 1 :])
    return Operation(unquote(name.text), tuple(results), parts, nodes[0].start, last.end, nodes[0].line)
