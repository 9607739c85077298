"""A program to tune, and what is known of its right answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np


class Recipe(Protocol):
    """Random inputs for a program's `main`, and its outputs computed without IREE. It must pickle."""

    def inputs(self, seed: int) -> list[np.ndarray]: ...

    def outputs(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]: ...


@dataclass(frozen=True)
class Workload:
    """`source` is MLIR text that the tuner rendered, or the path of a user's model, which has no recipe."""

    name: str
    source: str | Path
    dynamic_size: int
    recipe: Recipe | None = None
