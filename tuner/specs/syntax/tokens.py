"""Splits MLIR text into tokens, nested by their brackets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tuner.specs.syntax.errors import SpecSyntaxError

MAX_BYTES = 16 << 20
MAX_TOKENS = 4_000_000
MAX_DEPTH = 100

_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_TOKEN = re.compile(
    rf"""(?:[\s\0]++|//[^\n]*+|\{{-\#(?s:.*?)\#-\}})*+
    (?: (?P<word>[A-Za-z_][\w$.]*+)
      | (?P<unclosed>\{{-\#)
      | (?P<open>[(\[{{<])
      | (?P<close>[)\]}}>])
      | (?P<number>0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][+-]?\d++)?)?)
      | (?P<mark>->|::|[,=:?*+|-])
      | (?P<value>%[\w$.-]++(?:\#\d++)?)
      | (?P<type>![\w$.]++)
      | (?P<attribute>\#[\w$.]++)
      | (?P<symbol>@(?:[\w$.]++|{_STRING}))
      | (?P<label>\^[\w$.-]++)
      | (?P<string>{_STRING})
      | (?P<end>\Z)
      | (?P<stray>.))""",
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(rb"\\([0-9a-fA-F]{2}|.)")


class Token(NamedTuple):
    """`kind` is word, number, mark, value, type, attribute, symbol, label or string."""

    kind: str
    text: str
    start: int
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class Group:
    """What stands between two brackets. `text` is the opening one."""

    text: str
    start: int
    line: int
    items: list["Node"]
    end: int = 0
    kind: str = "group"


Node = Token | Group


def tokenize(text: str) -> list[Node]:
    if len(text) > MAX_BYTES:
        raise SpecSyntaxError(1, f"the text is larger than the limit of {MAX_BYTES >> 20} MiB")
    stack = [Group("", 0, 1, [])]
    line, counted = 1, 0
    for count, found in enumerate(_TOKEN.finditer(text)):
        kind = found.lastgroup or "end"
        start, word = found.start(kind), found[kind]
        if kind == "end":
            break
        line += text.count("\n", counted, start)
        counted = start
        inner = stack[-1]
        if count >= MAX_TOKENS:
            raise SpecSyntaxError(line, f"the text has more than the limit of {MAX_TOKENS:,} tokens")
        if word in "<>" and inner.text == "(" and text.startswith("=", start + 1):
            inner.items.append(Token("mark", word, start, line))  # a comparison in an affine set
        elif kind == "open":
            if len(stack) > MAX_DEPTH:
                raise SpecSyntaxError(line, f"brackets nest deeper than the limit of {MAX_DEPTH}")
            group = Group(word, start, line, [])
            inner.items.append(group)
            stack.append(group)
        elif kind == "close":
            if word != _CLOSERS.get(inner.text):
                opened = (
                    f"the '{inner.text}' of line {inner.line} is open" if inner.text else "nothing is open"
                )
                raise SpecSyntaxError(line, f"unexpected '{word}': {opened}")
            stack.pop().end = start + 1
        elif kind in ("stray", "unclosed"):
            unclosed = {'"': "a string is never closed", "{-#": "'{-#' is never closed"}
            raise SpecSyntaxError(line, unclosed.get(word, f"unexpected character {word!r}"))
        else:
            inner.items.append(Token(kind, word, start, line))
    if len(stack) > 1:
        raise SpecSyntaxError(
            line, f"the text ends while the '{stack[-1].text}' of line {stack[-1].line} is open"
        )
    return stack[0].items


def walk(nodes: Sequence[Node]) -> Iterator[Token]:
    """Every token, in the order of the text."""
    for node in nodes:
        if isinstance(node, Group):
            yield from walk(node.items)
        else:
            yield node


def split(nodes: Sequence[Node]) -> list[list[Node]]:
    """The runs between commas."""
    runs: list[list[Node]] = [[]]
    for node in nodes:
        if node.text == ",":
            runs.append([])
        else:
            runs[-1].append(node)
    return runs if nodes else []


def spell(nodes: Sequence[Node]) -> str:
    """The nodes as text without spaces or comments."""
    return "".join(
        node.text + spell(node.items) + _CLOSERS[node.text] if isinstance(node, Group) else node.text
        for node in nodes
    )


def unquote(text: str) -> str:
    """The content of a string, or the name of a symbol."""
    text = text.removeprefix("@")
    if not text.startswith('"'):
        return text
    return _ESCAPE.sub(_unescape, text[1:-1].encode(errors="replace")).decode(errors="replace")


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 16)]) if len(code) == 2 else {b"n": b"\n", b"t": b"\t"}.get(code, code)
