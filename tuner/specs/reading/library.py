"""A spec as the entries that its entry points list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tuner.specs.reading.modules import Module, NamedSequence, read_module
from tuner.specs.syntax.attributes import Aliases
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.specs.syntax.operations import Operation, operations
from tuner.specs.syntax.tokens import MAX_DEPTH, Node, Token, tokenize, unquote, walk

ENTRY_POINT = "__kernel_config"
# An empty `foreach_match` does not parse, so our specs start theirs with a pair that is no entry.
PLACEHOLDER = "match_nothing"
ENTRY_POINT_MARK = "iree_codegen.tuning_spec_entrypoint"


@dataclass(frozen=True, eq=False)
class Entry:
    """One `@matcher -> @action` pair, which stands at `start:end` of the text, in `module`.

    `name` is the matcher's, numbered if an earlier entry has it too. A sequence that is not defined is
    None. An entry point that lists no pairs is one entry, not `listed`, with itself as the action.
    """

    name: str
    matcher: NamedSequence | None
    action: NamedSequence | None
    module: Module
    start: int
    end: int
    line: int
    listed: bool = True


@dataclass(frozen=True)
class Library:
    """`entries` are in the order in which IREE tries them."""

    text: str
    nodes: list[Node]
    definitions: dict[str, Operation]
    entry_points: tuple[NamedSequence, ...]
    entries: tuple[Entry, ...]

    @cached_property
    def aliases(self) -> Aliases:
        return {name: op.parts[1:] for name, op in self.definitions.items()}

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often each symbol stands in the text, in any module. Its definition counts."""
        return Counter(unquote(token.text) for token in walk(self.nodes) if token.kind == "symbol")

    def families(self) -> list[list[Entry]]:
        """The entries, each with its further forms: `NAME.2` is `NAME` for another layout of the same op."""
        families: dict[str, list[Entry]] = {}
        names = {entry.name for entry in self.entries}
        for entry in self.entries:
            stem, _, number = entry.name.rpartition(".")
            families.setdefault(stem if number.isdigit() and stem in names else entry.name, []).append(entry)
        return [sorted(family, key=lambda entry: len(entry.name)) for family in families.values()]

    def comment_of(self, entry: Entry) -> str:
        """The comment lines just above its matcher, where the tuner notes what an entry was made for."""
        if entry.matcher is None:
            return ""
        stop = start = self.text.rfind("\n", 0, entry.matcher.op.start) + 1
        while start:
            previous = self.text.rfind("\n", 0, start - 1) + 1
            if not self.text[previous:start].lstrip().startswith("//"):
                break
            start = previous
        return self.text[start:stop]

    def first_line_of(self, symbol: str) -> int | None:
        symbols = (token for token in walk(self.nodes) if token.kind == "symbol")
        return next((token.line for token in symbols if unquote(token.text) == symbol), None)

    def entry_at(self, line: int) -> Entry | None:
        """The first entry that has a pair, a matcher or an action on this line."""
        for entry in self.entries:
            ops = [sequence.op for sequence in (entry.matcher, entry.action) if sequence]
            if entry.line == line or any(
                op.line <= line <= op.line + self.text.count("\n", op.start, op.end) for op in ops
            ):
                return entry
        return None


# A search reads the same text for each of its dispatches.
@lru_cache(maxsize=2)
def read_library(text: str) -> Library:
    nodes = tokenize(text)
    top = operations(nodes)
    definitions = {op.name: op for op in top if op.name.startswith(("#", "!"))}
    root = read_module(top, len(text))
    entry_points = tuple(_entry_points(root)) or tuple(_unmarked_entry_points(root))
    if not entry_points:
        raise SpecSyntaxError(
            text.rstrip().count("\n") + 1, f"the text ends with no entry point, such as @{ENTRY_POINT}"
        )
    entries: list[Entry] = []
    visited: set[NamedSequence] = set()
    for sequence in entry_points:
        if sequence in visited:
            continue
        listed = list(_entries(sequence, visited, 0))
        if not listed and len(sequence.body) > 1:
            op = sequence.op
            listed = [Entry(sequence.name, None, sequence, sequence.module, op.start, op.end, op.line, False)]
        entries += [entry for entry in listed if entry.name != PLACEHOLDER]
    seen: Counter[str] = Counter()
    for index, entry in enumerate(entries):
        seen[entry.name] += 1
        if seen[entry.name] > 1:
            entries[index] = replace(entry, name=f"{entry.name} ({seen[entry.name]})")
    return Library(text, nodes, definitions, entry_points, tuple(entries))


def _entry_points(module: Module) -> Iterator[NamedSequence]:
    """A linked spec's outer entry point includes the inner ones, so these count only if there is none."""
    found = [
        sequence
        for sequence in module.sequences.values()
        if sequence.name == ENTRY_POINT
        or any(token.text == ENTRY_POINT_MARK for token in walk(sequence.op.after("attributes")[:1]))
    ]
    yield from found
    if not found:
        for inner in module.modules.values():
            yield from _entry_points(inner)


def _unmarked_entry_points(module: Module) -> Iterator[NamedSequence]:
    for sequence in module.sequences.values():
        if any(op.name == "transform.foreach_match" for op in sequence.body):
            yield sequence
    for inner in module.modules.values():
        yield from _unmarked_entry_points(inner)


def _entries(sequence: NamedSequence, visited: set[NamedSequence], depth: int) -> Iterator[Entry]:
    if depth > MAX_DEPTH:
        raise SpecSyntaxError(sequence.op.line, f"includes nest deeper than the limit of {MAX_DEPTH}")
    visited.add(sequence)
    pending = sequence.body[::-1]
    while pending:
        op = pending.pop()
        if op.name == "transform.foreach_match":
            yield from _pairs(op, sequence.module)
        elif op.name == "transform.include":
            included = sequence.module.find(op.tokens("symbol"))
            if included and included not in visited:
                yield from _entries(included, visited, depth + 1)
        elif op.name in ("transform.foreach", "transform.sequence"):
            pending += op.region()[::-1]


def _pairs(op: Operation, module: Module) -> Iterator[Entry]:
    parts = op.parts
    at = next((index for index, part in enumerate(parts) if part.kind == "symbol"), len(parts))
    while at < len(parts):
        matcher, at = _reference(parts, at)
        if at == len(parts) or parts[at].text != "->":
            raise SpecSyntaxError(matcher[-1].line, f"expected '-> @action' after {matcher[-1].text[:80]}")
        action, at = _reference(parts, at + 1)
        name, first = unquote(matcher[-1].text), matcher[0]
        yield Entry(
            name, module.find(matcher), module.find(action), module, first.start, action[-1].end, first.line
        )
        if at < len(parts) and parts[at].kind == "symbol":
            raise SpecSyntaxError(parts[at].line, f"expected ',' before {parts[at].text[:80]}")
        at = at + 1 if at < len(parts) and parts[at].text == "," else len(parts)


def _reference(parts: tuple[Node, ...], at: int) -> tuple[list[Token], int]:
    reference = []
    while True:
        part = parts[min(at, len(parts) - 1)]
        if at >= len(parts) or not isinstance(part, Token) or part.kind != "symbol":
            raise SpecSyntaxError(part.line, f"expected a symbol such as @match, not {part.text[:40]!r}")
        reference.append(part)
        if at + 1 == len(parts) or parts[at + 1].text != "::":
            return reference, at + 1
        at += 2
