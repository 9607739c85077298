"""What a strategy is, and the two that learn nothing: `random` and `exhaustive`."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tuner.cost.prior import breakdown
from tuner.schedules.columns import KnobColumns
from tuner.values.problem import Problem
from tuner.values.target import Target


class Strategy(Protocol):
    """Chooses among the rows of a legal set."""

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        """A row where `free` is true; there is one. `pending` rows have no result yet."""

    def learn(self, row: int, time_us: float | None, digest: str) -> None:
        """Takes a result. None is a failure. `digest` identifies the kernel, if one was compiled."""


class InOrder:
    def __init__(self, order: np.ndarray) -> None:
        self._order = order

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        return int(self._order[free[self._order].argmax()])

    def learn(self, row: int, time_us: float | None, digest: str) -> None:
        """The order is fixed."""


def shuffled(problem: Problem, target: Target, knobs: KnobColumns, random: np.random.Generator) -> Strategy:
    return InOrder(random.permutation(len(knobs)))


def best_first(problem: Problem, target: Target, knobs: KnobColumns, random: np.random.Generator) -> Strategy:
    """In the prior's order, so that a sweep that is cut short has seen the likely winners."""
    return InOrder(np.argsort(breakdown(problem, target, knobs).time_us, kind="stable"))
