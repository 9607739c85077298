"""The default strategy: the hardware model proposes, and measurements correct it."""

import heapq
from collections.abc import Sequence

import numpy as np
from threadpoolctl import ThreadpoolController

from tuner.cost.prior import breakdown
from tuner.schedules.columns import KnobColumns
from tuner.tuning.samplers.duplicates import Duplicates
from tuner.tuning.samplers.surrogate import Surrogate
from tuner.values.problem import Problem
from tuner.values.target import Target

# These bound the cost of a pick, whatever the size of the space and the number of trials.
_FASTEST, _LATEST, _PENDING = 40, 24, 32
_LEADERS, _NEIGHBOURS, _DRAWN = 256, 256, 512

# In units of log time.
_OPTIMISM = 2.0
_FAILURE_COST = 0.3
_DUPLICATE_COST = 0.2
_JITTER = 0.01


class Guided:
    """Picks the config whose time could most plausibly be the lowest."""

    def __init__(
        self, problem: Problem, target: Target, knobs: KnobColumns, random: np.random.Generator
    ) -> None:
        self._random = random
        self._blas = ThreadpoolController()
        self._surrogate = Surrogate(knobs, breakdown(problem, target, knobs))
        self._duplicates = Duplicates(knobs)
        self._jitter = random.normal(0, _JITTER, len(knobs))
        self._scores = self._surrogate.prior + self._jitter
        self._by_prior = self._scores.argsort()
        self._times: dict[int, float] = {}
        self._finished: list[int] = []

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        if not (self._finished or pending):
            return int(np.where(free, self._surrogate.prior, np.inf).argmin())
        fastest = heapq.nsmallest(_FASTEST, self._times, key=self._times.__getitem__)
        latest = self._finished[-_LATEST if len(self._times) > _FASTEST else -_LATEST - _FASTEST :]
        times = {row: self._times[row] for row in (*fastest, *latest) if row in self._times}
        failed = [row for row in latest if row not in times][-_LATEST:]
        # On matrices this small, BLAS threads only burn the cores that compiles need.
        with self._blas.limit(limits=1):
            rows = self._shortlist(free, fastest)
            forecast = self._surrogate.forecast(rows, times, failed, pending[-_PENDING:])
        family = self._duplicates.family
        self._scores[rows] = (
            forecast.mean
            - _OPTIMISM * forecast.spread
            + _FAILURE_COST * forecast.failure
            + _DUPLICATE_COST * np.isin(family[rows], family[[*self._finished, *pending]])
            + self._jitter[rows]
        )
        return int(rows[self._scores[rows].argmin()])

    def learn(self, row: int, time_us: float | None, digest: str) -> None:
        self._finished.append(row)
        if time_us is not None:
            self._times[row] = time_us
        if digest:
            self._duplicates.learn(row, digest)

    def _shortlist(self, free: np.ndarray, fastest: Sequence[int]) -> np.ndarray:
        """The best scorers so far, those near a fast config, and a draw that favours the prior's best."""
        rows = self._by_prior[free[self._by_prior]]
        if len(rows) <= _LEADERS + _NEIGHBOURS + _DRAWN:
            return np.asarray(rows)
        parts = [self._scores[rows].argpartition(_LEADERS)[:_LEADERS]]
        parts.append((len(rows) * self._random.random(_DRAWN) ** 3).astype(int))
        if fastest:
            centre = fastest[min(self._random.geometric(0.6), len(fastest)) - 1]
            parts.append(self._surrogate.distances(centre)[rows].argpartition(_NEIGHBOURS)[:_NEIGHBOURS])
        return np.asarray(rows[np.unique(np.concatenate(parts))])
