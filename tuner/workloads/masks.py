"""Attention masks."""

import re
from dataclasses import dataclass, replace

import numpy as np

from tuner.errors import InputError
from tuner.resources import render
from tuner.values.dtypes import bits
from tuner.values.fusion import Formula, Fusion
from tuner.values.numbers import counted
from tuner.values.problem import Operand, Problem


@dataclass(frozen=True)
class Mask:
    """`queries` are those of one head. None is a dynamic length, and the mask is then timed as a square."""

    kind: str
    size: int
    queries: int | None

    def __str__(self) -> str:
        return self.kind if self.kind == "causal" else f"{self.kind}{self.size}"

    def array(self, queries: int, keys: int) -> np.ndarray:
        """True where query i may see key j."""
        i, j = np.ogrid[:queries, :keys]
        if self.kind == "causal":
            return np.asarray(j <= i)
        if self.kind == "padding":
            return np.repeat(j < min(self.size, keys), queries, axis=0)
        reach = min(self.size, queries + keys)
        return np.asarray((j >= i - reach) & (j <= i + reach))

    def of_one_head(self, keys: int) -> np.ndarray:
        return self.array(self.queries or keys, keys)

    def dtype(self, inputs: str) -> str:
        """PyTorch adds a causal mask to the scores, in the inputs' type. No f8 type that we take has -inf."""
        if self.kind != "causal":
            return "i1"
        return "f16" if bits(inputs) == 8 else inputs

    def applied_to(self, problem: Problem, mask: Operand) -> Problem:
        """With the mask computed from its last two axes, as PyTorch's export does."""
        lines = render("payloads/formula.mlir.j2", kind=self.kind, size=self.size, dtype=mask.dtype)
        rank = len(mask.shape)
        formula = Formula(tuple(lines.splitlines()), (("%i", rank - 2), ("%j", rank - 1)))
        return replace(problem, mask=mask, fusion=Fusion(formula=formula))


def parse_mask(text: str, queries: int | None, keys: int | None) -> Mask | None:
    """None is a dynamic length, at every value of which each query must see a key."""
    parts = re.fullmatch(r"(none|causal)|(padding|window)\s*:\s*([0-9]{1,18})", text.strip().lower())
    if parts is None:
        raise InputError(f"unknown mask {text!r}; choose none, causal, padding:N or window:N")
    if parts[1] == "none":
        return None
    mask = Mask(parts[1] or parts[2], int(parts[3] or 0), queries)
    outreach = keys is not None if queries is None else queries > (keys or 1) + mask.size
    if (mask.kind == "padding" and mask.size == 0) or (mask.kind == "window" and outreach):
        if queries is None or keys is None:
            raise InputError(f"at some lengths, the mask {text} leaves a query no key")
        raise InputError(
            f"with {counted(queries, 'query', 'queries')} and {counted(keys, 'key')},"
            f" the mask {text} leaves a query no key"
        )
    return mask
