"""A range of one loop's sizes, for which IREE compiles a further kernel of a dispatch."""

from dataclasses import dataclass

# What IREE itself assumes of any size.
_LARGEST = (1 << 53) - 1


@dataclass(frozen=True)
class SizeRange:
    """`loop` is the number of one of the op's loops."""

    loop: int
    least: int = 1
    most: int | None = None

    @property
    def bound(self) -> int:
        return self.most or _LARGEST

    def holds(self, size: int) -> bool:
        return self.least <= size <= self.bound

    def __str__(self) -> str:
        if self.most is None:
            return f"from {self.least:,}"
        return f"from {self.least:,} to {self.most:,}" if self.least > 1 else f"up to {self.most:,}"
