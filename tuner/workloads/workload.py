"""A program to tune, and what is known of its right answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from tuner.values.parameters import ParameterFile
from tuner.workloads.inputs import Input
from tuner.workloads.masks import Mask


class Recipe(Protocol):
    """Random inputs for a program's `main`, and its outputs computed without IREE. It must pickle.

    `shapes` are those of the arguments at the length that is run.
    """

    def inputs(self, seed: int, shapes: Sequence[tuple[int, ...]] = ()) -> list[np.ndarray]: ...

    def outputs(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]: ...


@dataclass(frozen=True)
class Workload:
    """`source` is MLIR text that the tuner rendered for a shape, or the path of a user's model.

    `mask` is the one that attention is timed with. A `recipe` serves inputs that depend on each other.
    `lengths` are those that the user named for its dynamic sizes. Without them, a size that `is_length` is
    ranked over a default spread, and a batch is timed at `dynamic_size` alone.

    A model may have `inputs` and `shapes`, one for each argument, with None for a size that is swept.
    `parameters` hold its external weights.
    """

    name: str
    source: str | Path
    dynamic_size: int
    mask: Mask | None = None
    recipe: Recipe | None = None
    lengths: tuple[int, ...] = ()
    is_length: bool = False
    shapes: tuple[tuple[int | None, ...], ...] = ()
    inputs: tuple[Input, ...] = ()
    parameters: tuple[ParameterFile, ...] = ()

    @property
    def is_shape(self) -> bool:
        return isinstance(self.source, str)
