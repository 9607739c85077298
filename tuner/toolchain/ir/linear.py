"""Sums of multiples of loop indices, in a form in which equal sums compare equal."""

from collections import Counter
from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Index:
    """Of a loop. A dynamic loop has no `size`."""

    loop: int
    size: int | None


@dataclass(frozen=True)
class Quotient:
    """Rounded down. The dividend is never negative."""

    dividend: "Linear"
    divisor: int


@dataclass(frozen=True)
class Magnitude:
    of: "Linear"


@dataclass(frozen=True)
class Wrapped:
    """The remainder by a formula's period. The dividend is never negative."""

    dividend: "Linear"


Atom = Index | Quotient | Magnitude | Wrapped


@dataclass(frozen=True)
class Linear:
    constant: int = 0
    terms: frozenset[tuple[Atom, int]] = frozenset()

    @staticmethod
    def of(atom: Atom) -> "Linear":
        return Linear(0, frozenset({(atom, 1)}))

    def __add__(self, other: "Linear") -> "Linear":
        factors = Counter(dict(self.terms))
        factors.update(dict(other.terms))
        return Linear(self.constant + other.constant, frozenset(t for t in factors.items() if t[1]))

    def __mul__(self, factor: int) -> "Linear":
        return Linear(self.constant * factor, frozenset((a, f * factor) for a, f in self.terms if factor))

    def __sub__(self, other: "Linear") -> "Linear":
        return self + other * -1

    def bounds(self, dynamic_size: float = inf) -> tuple[float, float]:
        """It takes no value outside these, if no dynamic loop is longer than `dynamic_size`."""
        reaches = [factor * _most(atom, dynamic_size) for atom, factor in self.terms]
        return self.constant + sum(min(r, 0) for r in reaches), self.constant + sum(
            max(r, 0) for r in reaches
        )

    @property
    def is_natural(self) -> bool:
        """Whether it is provably never negative. A remainder is, though it subtracts a quotient."""
        for atom, factor in self.terms:
            if isinstance(atom, Quotient) and factor < 0 and factor % atom.divisor == 0:
                remainder = atom.dividend - Linear.of(atom) * atom.divisor
                return (self - remainder * (-factor // atom.divisor)).is_natural
        return self.bounds()[0] >= 0

    def quotient(self, divisor: int) -> "Linear | None":
        """None unless signed, unsigned and rounded-down division all agree."""
        if divisor < 1 or not self.is_natural:
            return None
        whole = Linear(0, frozenset((a, f // divisor) for a, f in self.terms if f > 0 and f % divisor == 0))
        rest = self - whole * divisor
        if not rest.is_natural:
            whole, rest = Linear(), self
        return whole if rest.bounds()[1] < divisor else whole + Linear.of(Quotient(rest, divisor))

    def remainder(self, divisor: int) -> "Linear | None":
        quotient = self.quotient(divisor)
        return quotient and self - quotient * divisor


def _most(atom: Atom, dynamic_size: float) -> float:
    """No atom is negative."""
    match atom:
        case Index(_, size):
            return (size or dynamic_size) - 1
        case Quotient(dividend, divisor):
            most = dividend.bounds(dynamic_size)[1]
            return most if most == inf else most // divisor
        case Magnitude(of):
            return max(map(abs, of.bounds(dynamic_size)))
        case Wrapped(dividend):
            return dividend.bounds(dynamic_size)[1]
