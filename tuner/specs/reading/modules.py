"""A spec's modules and named sequences, and the symbols by which they refer to each other."""

from dataclasses import dataclass, field
from functools import cached_property

from tuner.specs.syntax.errors import DuplicateSymbolError, SpecSyntaxError
from tuner.specs.syntax.operations import Operation
from tuner.specs.syntax.tokens import Token, unquote, walk


@dataclass(eq=False)
class Module:
    """`end` is the offset at which one more sequence could be written."""

    end: int
    sequences: dict[str, "NamedSequence"] = field(default_factory=dict)
    modules: dict[str, "Module"] = field(default_factory=dict)

    def find(self, reference: list[Token]) -> "NamedSequence | None":
        """Resolves `@name` or `@module::@name`."""
        module: Module | None = self
        for part in reference[:-1]:
            module = module and module.modules.get(unquote(part.text))
        return module.sequences.get(unquote(reference[-1].text)) if module and reference else None


@dataclass(eq=False)
class NamedSequence:
    name: str
    op: Operation
    module: Module

    @cached_property
    def body(self) -> list[Operation]:
        return self.op.region()

    def reach(self) -> list["NamedSequence"]:
        """Itself, then every sequence of its module that it names, directly or not."""
        found = [self]
        for sequence in found:
            names = (unquote(token.text) for token in walk(sequence.op.parts) if token.kind == "symbol")
            for name in dict.fromkeys(names):
                if (named := self.module.sequences.get(name)) and named not in found:
                    found.append(named)
        return found


def read_module(ops: list[Operation], end: int) -> Module:
    module = Module(end)
    for op in ops:
        symbols = op.tokens("symbol")
        name = unquote(symbols[0].text) if symbols else ""
        if op.name in ("module", "builtin.module"):
            if op.body is None:
                raise SpecSyntaxError(op.line, "a module needs a body in braces")
            module.modules[name or f"line {op.line}"] = read_module(op.region(), op.body.end - 1)
        elif op.name == "transform.named_sequence":
            if not name:
                raise SpecSyntaxError(op.line, "a named sequence needs a name")
            if name in module.sequences:
                raise DuplicateSymbolError(op.line, name)
            module.sequences[name] = NamedSequence(name, op, module)
    return module
