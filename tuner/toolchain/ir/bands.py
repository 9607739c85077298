"""Proves that a mask which a generic computes from its indices is a band."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from math import inf, prod

from iree.compiler import ir

from tuner.toolchain.ir.affine import affine_result
from tuner.toolchain.ir.formulas import index_axis, period_of, wraps_at_own_size
from tuner.toolchain.ir.linear import Index, Linear, Magnitude, Quotient, Wrapped
from tuner.toolchain.ir.traversal import producer, yielded
from tuner.values.dtypes import bits
from tuner.values.fusion import LONGEST_LOOP, Band
from tuner.values.problem import Operand, Problem

_ONE = Linear(1)
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_SIGNED_CASTS = ("arith.index_cast", "arith.extsi", "arith.trunci")
_UNSIGNED_CASTS = ("arith.index_castui", "arith.extui")


class _UnprovenError(Exception):
    """The mask may be anything."""


@dataclass(frozen=True)
class _Condition:
    """That none of the `margins` is negative or, if `negated`, that some is."""

    margins: frozenset[Linear] = frozenset()
    negated: bool = False

    def __invert__(self) -> "_Condition":
        return _Condition(self.margins, not self.negated)

    def __and__(self, other: "_Condition") -> "_Condition":
        if _NEVER in (self, other):
            return _NEVER
        if _ALWAYS in (self, other):
            return other if self == _ALWAYS else self
        return _Condition(self.conjunction() | other.conjunction())

    def __or__(self, other: "_Condition") -> "_Condition":
        return ~(~self & ~other)

    def conjunction(self) -> frozenset[Linear]:
        if self.negated and len(self.margins) != 1:
            raise _UnprovenError
        return frozenset(margin * -1 - _ONE for margin in self.margins) if self.negated else self.margins


_ALWAYS, _NEVER = _Condition(), _Condition(negated=True)


def read_band(generic: ir.Operation, problem: Problem, mask: Operand) -> Band | None:
    """`generic` has a formula, and writes the mask's axes in their order."""
    loops = [Index(at, None if loop.dynamic else loop.size) for at, loop in enumerate(problem.loops)]
    rows, keys = ([i for i in loops if problem.loops[i.loop].role == role] for role in ("m", "k2"))
    body = _Meanings(generic, [loops[int(index[1:])] for index in mask.indices])
    try:
        margins = body.truth(yielded(generic)).conjunction()
    except _UnprovenError:
        return None
    if (key := _counted(keys)) is None:
        return None
    if body.has_period:
        row = _counted(rows)
        return _band(margins, key, Linear.of(Wrapped(row)), None, len(rows)) if row else None
    periods = {atom.divisor for margin in margins for atom, _ in margin.terms if isinstance(atom, Quotient)}
    bands = (_band(margins, key, *position) for position in _positions(rows, sorted(periods)))
    return next(filter(None, bands), None)


def _counted(loops: Sequence[Index]) -> Linear | None:
    """The number of an iteration of these loops. None if that needs a dynamic size."""
    number = Linear()
    for at, loop in enumerate(loops):
        if at and loop.size is None:
            return None
        number = number * (loop.size or 1) + _index(loop)
    return number


def _index(loop: Index) -> Linear:
    return Linear() if loop.size == 1 else Linear.of(loop)


def _positions(rows: Sequence[Index], periods: Sequence[int]) -> Iterator[tuple[Linear, int | None, int]]:
    """Each way to find a row's position that a Band can state, with its period and its depth."""
    for depth in range(1, max(len(rows), 1) + 1):
        if (number := _counted(rows[-depth:])) is None:
            return
        yield number, None, depth
        static = prod(takewhile(bool, (loop.size or 0 for loop in reversed(rows[-depth:]))))
        for period in periods:
            if static % period == 0 and (position := number.remainder(period)):
                yield position, period, 1


def _band(
    margins: frozenset[Linear], key: Linear, row: Linear, period: int | None, depth: int
) -> Band | None:
    lowest, highest, limits = [], [], []
    for margin in margins:
        varying = Linear(0, margin.terms)
        if varying == key * -1:
            limits.append(margin.constant + 1)
        elif varying == key - row:
            lowest.append(-margin.constant)
        elif varying == row - key:
            highest.append(margin.constant)
        else:
            return None
    # A bound so wide that a kernel's 32 bits could not hold it hides nothing.
    wide = max(key.bounds(LONGEST_LOOP)[1], row.bounds(LONGEST_LOOP)[1], (1 << 30) - 1)
    if any(bound < -wide for bound in (*highest, *limits)) or any(bound > wide for bound in lowest):
        return None
    return Band(
        max((bound for bound in lowest if bound >= -wide), default=None),
        min((bound for bound in highest if bound <= wide), default=None),
        min((bound for bound in limits if bound <= wide), default=None),
        period,
        depth,
    )


class _Meanings:
    """Gives the meaning of the values in a generic. Each method raises _UnprovenError if it cannot."""

    def __init__(self, generic: ir.Operation, axes: Sequence[Index]) -> None:
        self._generic = generic
        self._axes = axes
        self.has_period = False
        self.truth = cache(self._truth)
        self.number = cache(self._number)

    def _truth(self, value: ir.Value) -> _Condition:
        """Where an integer is 1 and not 0, or a float is 0 and not -inf."""
        op = _defining(value)
        operands = list(op.operands)
        match op.name:
            case "arith.constant":
                return _constant_truth(op.attributes["value"])
            case "arith.cmpi":
                return _compared(_PREDICATES[op.attributes["predicate"].value], *map(self.number, operands))
            case "arith.extui" | "arith.trunci" | "arith.extf":
                return self.truth(operands[0])
            case "arith.truncf" if str(value.type) in ("f16", "bf16", "f32"):
                return self.truth(operands[0])
            case "arith.andi" | "arith.addf":
                return self.truth(operands[0]) & self.truth(operands[1])
            case "arith.ori":
                return self.truth(operands[0]) | self.truth(operands[1])
            case "arith.xori":
                first, second = map(self.truth, operands)
                return (first & ~second) | (~first & second)
            case "arith.select":
                test, then, otherwise = map(self.truth, operands)
                if _ALWAYS in (then, otherwise):
                    return (~test | then) & (test | otherwise)
                return (test & then) | (~test & otherwise)
        raise _UnprovenError

    def _number(self, value: ir.Value) -> Linear:
        number = self._unchecked(value)
        if number is None or max(map(abs, number.bounds(LONGEST_LOOP))) >= 1 << (bits(str(value.type)) - 1):
            raise _UnprovenError
        return number

    def _unchecked(self, value: ir.Value) -> Linear | None:
        if (axis := index_axis(value)) is not None:
            return _index(self._axes[axis])
        op = _defining(value)
        if wraps_at_own_size(op, self._generic):
            return self.number(op.operands[0])
        if period_of(op) is not None:
            self.has_period, dividend = True, self.number(op.operands[0])
            return Linear.of(Wrapped(dividend)) if dividend.is_natural else None
        if op.name == "arith.constant" and isinstance(op.attributes["value"], ir.IntegerAttr):
            return Linear(int(op.attributes["value"].value))
        operands = [self.number(operand) for operand in op.operands]
        if op.name == "affine.apply":
            return affine_result(op, operands, Linear, _binary)
        if op.name in _SIGNED_CASTS or (op.name in _UNSIGNED_CASTS and operands[0].is_natural):
            return operands[0]
        if op.name == "math.absi":
            return Linear.of(Magnitude(operands[0]))
        return _binary(op.name, *operands) if len(operands) == 2 else None


def _defining(value: ir.Value) -> ir.Operation:
    if (op := producer(value)) is None:
        raise _UnprovenError
    return op


def _constant_truth(attribute: ir.Attribute) -> _Condition:
    is_float = isinstance(attribute, ir.FloatAttr)
    meanings: dict[object, _Condition] = {0.0: _ALWAYS, -inf: _NEVER} if is_float else {1: _ALWAYS, 0: _NEVER}
    if (number := getattr(attribute, "value", None)) not in meanings:
        raise _UnprovenError
    return meanings[number]


def _compared(predicate: str, left: Linear, right: Linear) -> _Condition:
    if predicate.startswith("u") and not (left.is_natural and right.is_natural):
        raise _UnprovenError
    if predicate in ("eq", "ne"):
        equal = _not_negative(left - right) & _not_negative(right - left)
        return equal if predicate == "eq" else ~equal
    margin = left - right if predicate[1] == "g" else right - left
    return _not_negative(margin - _ONE if predicate[2] == "t" else margin)


def _not_negative(margin: Linear) -> _Condition:
    if margin.is_natural:
        return _ALWAYS
    if not margin.terms:
        return _NEVER
    magnitudes = [(atom, factor) for atom, factor in margin.terms if isinstance(atom, Magnitude)]
    if not magnitudes:
        return _Condition(frozenset({margin}))
    (atom, factor), *others = magnitudes
    if others:
        raise _UnprovenError
    rest = margin - Linear.of(atom) * factor
    first, second = (_not_negative(rest + atom.of * sign) for sign in (factor, -factor))
    return first & second if factor < 0 else first | second


def _binary(name: str, left: Linear, right: Linear) -> Linear:
    result: Linear | None = None
    match name.removeprefix("arith."):
        case "addi":
            result = left + right
        case "subi":
            result = left - right
        case "muli" if not left.terms:
            result = right * left.constant
        case "muli" if not right.terms:
            result = left * right.constant
        case "divsi" | "divui" | "floordivsi" if not right.terms:
            result = left.quotient(right.constant)
        case "remsi" | "remui" if not right.terms:
            result = left.remainder(right.constant)
    if result is None:
        raise _UnprovenError
    return result
