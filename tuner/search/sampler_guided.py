"""The default strategy: the hardware model proposes, and measurements correct it."""

from collections.abc import Sequence

import numpy as np

from tuner.cost.knobs import Knobs
from tuner.cost.prior import breakdown
from tuner.values.problem import Problem
from tuner.values.target import Target


class Guided:
    def __init__(self, problem: Problem, target: Target, knobs: Knobs, random: np.random.Generator) -> None:
        self._score = np.log(breakdown(problem, target, knobs).time_us) + random.normal(0, 0.1, len(knobs))

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        return int(np.where(free, self._score, np.inf).argmin())

    def learn(self, row: int, time_us: float | None) -> None:
        self._score[row] = np.log(time_us or np.inf)
