"""Optuna's TPE over the knobs, with each proposal moved to the nearest legal config not yet tried."""

from collections.abc import Sequence

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from optuna.trial import TrialState

from tuner.schedules.columns import KnobColumns
from tuner.values.problem import Problem
from tuner.values.target import Target


class Tpe:
    """TPE has a study of its own, in which a knob's value is its position among that knob's levels."""

    def __init__(
        self, problem: Problem, target: Target, knobs: KnobColumns, random: np.random.Generator
    ) -> None:
        self._random = random
        self._codes = {name: knobs.codes(name) for name in knobs.names}
        self._space: dict[str, BaseDistribution] = {
            name: IntDistribution(0, int(codes.max()))
            if knobs.is_numeric(name)
            else CategoricalDistribution(range(int(codes.max()) + 1))
            for name, codes in self._codes.items()
        }
        self._study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=int(random.integers(2**31)))
        )

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        proposal = self._study.ask(self._space)
        self._study.tell(proposal, state=TrialState.FAIL)
        distance = self._random.random(len(free)) / 2
        for name, code in proposal.params.items():
            gap = np.abs(self._codes[name] - code)
            distance += gap if isinstance(self._space[name], IntDistribution) else gap > 0
        return int(np.where(free, distance, np.inf).argmin())

    def learn(self, row: int, time_us: float | None, digest: str) -> None:
        params = {name: int(codes[row]) for name, codes in self._codes.items()}
        self._study.add_trial(
            optuna.create_trial(params=params, distributions=self._space, value=time_us or np.inf)
        )
