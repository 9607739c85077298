"""Expands the shorthand in which kernel templates are written. docs/kernels.md lists its forms.

MLIR needs a line for each constant, product and cast, and repeats every type at each call. The shorthand
leaves those out, and all other lines pass through as they are.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_FUNCTION = re.compile(
    r"^(?P<comment>(?://.*\n)*)func (?P<name>\w+)\((?P<parameters>.*?)\)(?: -> (?P<results>.*))? \{\n"
    r"(?P<body>(?:.*\n)*?)\}$",
    re.MULTILINE,
)
_CONTEXT = re.compile(r"^context %(\w+)(?:: (.*))?$", re.MULTILINE)
_STATEMENT = re.compile(
    r"(?P<indent> *)(?:(?P<results>%\w+(?:, %\w+)*) = )?"
    r"(?P<form>index|least|most|holds|call|ptx|return)(?: (?P<rest>.*))?"
)
_DEFINITION = re.compile(r"^ *(%\w+(?::\d+)?(?:, %\w+(?::\d+)?)*) = |(%\w+) = ", re.MULTILINE)
_SYMBOL = re.compile(r"\b(?!floordiv\b|ceildiv\b|mod\b)[a-z]\w*")
_AFFINE = {"index": "affine.apply", "least": "affine.min", "most": "affine.max"}
_PREDICATES = {"<": "slt", "<=": "sle", "==": "eq"}
# By the letter of an operand of `ptx`: its constraint, its type, and whether it is cast from or to an index.
_OPERANDS = {
    "f": ("f", "f32", False),
    "b": ("r", "i32", False),
    "h": ("h", "i16", False),
    "p": ("b", "i1", False),
    "r": ("r", "i32", True),
    "n": ("n", "i32", True),
    "l": ("l", "i64", True),
}


@dataclass(frozen=True)
class Function:
    """`captured` are the values of the context that it takes after its own parameters."""

    symbol: str
    text: str
    types: str
    captured: tuple[str, ...]
    callees: frozenset[str]


def expand(source: str, prefix: str, *entry_points: str) -> list[Function]:
    """The entry points and all that they call, in the source's order. Each symbol starts with `prefix`."""
    context = {name: kind or "index" for name, kind in _CONTEXT.findall(source)}
    functions: dict[str, Function] = {}
    for found in _FUNCTION.finditer(source):
        body = _Body(functions, found["results"] or "")
        name = found["name"]
        functions[name] = body.function(found, f"{prefix}_{name}", context, public=name in entry_points)
    used = set(entry_points).union(*(functions[name].callees for name in entry_points))
    return [function for name, function in functions.items() if name in used]


class _Body:
    def __init__(self, functions: Mapping[str, Function], results: str) -> None:
        self._functions, self._results = functions, results
        self._callees: set[str] = set()
        self._casts = 0

    def function(
        self, found: re.Match[str], symbol: str, context: Mapping[str, str], *, public: bool
    ) -> Function:
        body = "".join(f"{line}\n" for source in found["body"].splitlines() for line in self._lines(source))
        body += "" if self._results else "  util.return\n"
        own = {
            name: kind or "index" for name, kind in re.findall(r"%(\w+)(?:: ([^,]+))?", found["parameters"])
        }
        defined = {
            name for groups in _DEFINITION.findall(body) for name in re.findall(r"%(\w+)", str(groups))
        }
        free = set(re.findall(r"%(\w+)", body)) - defined - set(own)
        captured = {name: kind for name, kind in context.items() if name in free}
        numbers = sorted(int(name[1:]) for name in free if re.fullmatch(r"c\d+", name))
        constants = "".join(f"  %c{number} = arith.constant {number} : index\n" for number in numbers)
        parameters = own | captured
        header = (
            f"util.func {'public' if public else 'private'} @{symbol}"
            f"({', '.join(f'%{name}: {kind}' for name, kind in parameters.items())})"
        )
        returns = f" -> ({self._results})" if self._results else ""
        return Function(
            symbol,
            f"{found['comment']}{header}{returns} {{\n{constants}{body}}}\n",
            f"({', '.join(parameters.values())}) -> ({self._results})",
            tuple(captured),
            frozenset(self._callees),
        )

    def _lines(self, source: str) -> list[str]:
        if (statement := _STATEMENT.fullmatch(source)) is None:
            return [source]
        form, results, rest = statement["form"], statement["results"] or "", statement["rest"] or ""
        if form in _AFFINE:
            lines = [_affine(results, form, rest)]
        elif form == "return":
            lines = [f"util.return {rest} : {self._results}"]
        else:
            lines = list({"holds": _holds, "call": self._call, "ptx": self._ptx}[form](results, rest))
        return [statement["indent"] + line for line in lines]

    def _call(self, results: str, rest: str) -> Iterator[str]:
        name, _, arguments = rest.removesuffix(")").partition("(")
        callee = self._functions[name]
        self._callees |= {name} | callee.callees
        passed = ", ".join(filter(None, [arguments, *(f"%{name}" for name in callee.captured)]))
        yield f"{results and results + ' = '}util.call @{callee.symbol}({passed}) : {callee.types}"

    def _ptx(self, result: str, rest: str) -> Iterator[str]:
        letter, text, operands = rest.split('"')
        constraints, values, types = [], [], []
        for kind, value in re.findall(r"(\w)\((%[\w#]+)\)", operands):
            constraint, type_, cast = _OPERANDS[kind]
            if cast:
                self._casts += 1
                yield f"{value}_{self._casts} = arith.index_castui {value} : index to {type_}"
            constraints.append(constraint)
            values.append(f"{value}_{self._casts}" if cast else value)
            types.append(type_)
        constraint, type_, cast = _OPERANDS[letter.strip()] if result else ("", "()", False)
        listed = ",".join([f"={constraint}", *constraints] if result else [*constraints, "~{memory}"])
        target = result and f"{result}{'_bits' * cast} = "
        yield (
            f'{target}llvm.inline_asm has_side_effects "{text}", "{listed}"'
            f"{' ' * bool(values)}{', '.join(values)} : ({', '.join(types)}) -> {type_}"
        )
        if cast:
            yield f"{result} = arith.index_castui {result}_bits : {type_} to index"


def _affine(result: str, form: str, expressions: str) -> str:
    if re.fullmatch(r"-?\d+", expressions):
        return f"{result} = arith.constant {expressions} : index"
    symbols = list(dict.fromkeys(_SYMBOL.findall(expressions)))
    return (
        f"{result} = {_AFFINE[form]} affine_map<()[{', '.join(symbols)}] -> ({expressions})>"
        f"()[{', '.join(f'%{symbol}' for symbol in symbols)}]"
    )


def _holds(result: str, comparisons: str) -> Iterator[str]:
    first, *others = comparisons.split(" and ")
    so_far = f"{result}_0" if others else result
    yield from _comparison(so_far, first)
    for number, comparison in enumerate(others, 1):
        yield from _comparison(f"{result}_{number}", comparison)
        both = result if number == len(others) else f"{result}_to_{number}"
        yield f"{both} = arith.andi {so_far}, {result}_{number} : i1"
        so_far = both


def _comparison(result: str, comparison: str) -> Iterator[str]:
    left, relation, right = re.split(r" (<|<=|==) ", comparison)
    values = []
    for side, expression in (("left", left), ("right", right)):
        if re.fullmatch(r"\w+", expression):
            values.append(f"%c{expression}" if expression.isdigit() else f"%{expression}")
        else:
            values.append(f"{result}_{side}")
            yield _affine(values[-1], "index", expression)
    yield f"{result} = arith.cmpi {_PREDICATES[relation]}, {', '.join(values)} : index"
