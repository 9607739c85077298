"""Attention masks."""

import re
from dataclasses import dataclass

import numpy as np

from tuner.errors import InputError


@dataclass(frozen=True)
class Mask:
    kind: str
    size: int = 0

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


def parse_mask(text: str, queries: int, keys: int) -> Mask | None:
    parts = re.fullmatch(r"(none|causal)|(padding|window)\s*:\s*([0-9]{1,18})", text.strip().lower())
    if parts is None:
        raise InputError(f"unknown mask {text!r}; choose none, causal, padding:N or window:N")
    if parts[1] == "none":
        return None
    mask = Mask(parts[1] or parts[2], int(parts[3] or 0))
    if (mask.kind == "padding" and mask.size == 0) or (mask.kind == "window" and queries > keys + mask.size):
        raise InputError(f"the mask {text} leaves some of the {queries} queries none of the {keys} keys")
    return mask
