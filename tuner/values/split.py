"""An op as a preprocessing spec sees it, and the split of its reduction."""

from dataclasses import dataclass, field
from pathlib import Path

from tuner.values.problem import Problem


@dataclass(frozen=True)
class Unmerged:
    """The tensor of which an input is a `tensor.collapse_shape`, and its axes behind each of the input's."""

    shape: tuple[int, ...]
    groups: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class ImportedOp:
    """It has static sizes, and one loop to split. `alone` is a module that holds nothing else.

    IREE fuses the broadcast of grouped heads only across one reshape, so attention's keys and values are
    split as they are `unmerged`. `scale` is the type of attention's scale.
    """

    problem: Problem
    scale: str = ""
    unmerged: tuple[Unmerged | None, ...] = ()
    alone: str = field(default="", compare=False, repr=False)

    @property
    def depth_loop(self) -> int:
        return next(
            at for at, loop in enumerate(self.problem.loops) if loop.role == self.problem.op.depth_role
        )


def splits_beside(spec: Path) -> Path:
    """The preprocessing spec that belongs to a tuning spec."""
    real = spec.resolve() if spec.is_symlink() else spec
    return real.parent / f"{real.stem}.splits.mlir"
