"""Shares the trials among configs, scripts and kernels, each of which has a strategy of its own."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tuner.cost.prior import breakdown
from tuner.schedules.columns import KnobColumns
from tuner.schedules.kinds import KINDS
from tuner.tuning.samplers.strategy import Strategy
from tuner.values.problem import Problem
from tuner.values.target import Target

OPENING_TRIALS = 3
# A kind whose prior is this many times the lowest opens with one trial.
_OUTCLASSED = 2
# A kind's share falls with this power of its time: to 62% of the leader's at 1.1 times, and 13% at 1.5.
_STEEPNESS = 5
# Until a kind has a time, each of its failures leaves this much of its share.
_DOUBT = 0.7


@dataclass
class _Kind:
    """`rows` are those of the whole legal set, in order."""

    rows: np.ndarray
    strategy: Strategy
    prior_us: float
    best_us: float = math.inf

    def own(self, rows: Sequence[int]) -> list[int]:
        """The positions of those that are of this kind."""
        places = self.rows.searchsorted(rows).clip(max=len(self.rows) - 1)
        return [int(place) for place, row in zip(places, rows, strict=True) if self.rows[place] == row]


class ByKind:
    """Kinds share few knobs, and the prior errs differently for each, so their best times decide."""

    def __init__(
        self,
        problem: Problem,
        target: Target,
        knobs: KnobColumns,
        kinds: np.ndarray,
        strategy_for: Callable[[KnobColumns], Strategy],
    ) -> None:
        self._kinds = []
        for name in KINDS:
            if len(rows := np.flatnonzero(kinds == name)):
                own = KnobColumns([knobs.configs[row] for row in rows.tolist()])
                prior_us = float(breakdown(problem, target, own).time_us.min())
                self._kinds.append(_Kind(rows, strategy_for(own), prior_us))

    def pick(self, free: np.ndarray, pending: Sequence[int]) -> int:
        lowest_us = min(kind.prior_us for kind in self._kinds)

        def turn(kind: _Kind) -> tuple[int, float]:
            begun = len(kind.rows) - int(free[kind.rows].sum())
            if begun < (OPENING_TRIALS if kind.prior_us < _OUTCLASSED * lowest_us else 1):
                return begun, kind.prior_us
            return OPENING_TRIALS, math.log(begun + 1) - self._log_share(kind, begun - len(kind.own(pending)))

        kind = min((kind for kind in self._kinds if free[kind.rows].any()), key=turn)
        return int(kind.rows[kind.strategy.pick(free[kind.rows], kind.own(pending))])

    def learn(self, row: int, time_us: float | None, digest: str) -> None:
        for kind in self._kinds:
            for place in kind.own([row]):
                kind.strategy.learn(place, time_us, digest)
                kind.best_us = min(kind.best_us, time_us or math.inf)

    def _log_share(self, kind: _Kind, finished: int) -> float:
        """A kind with no time yet stands to the leader as the prior has it."""
        if kind.best_us < math.inf:
            return -_STEEPNESS * math.log(kind.best_us)
        leader = min(self._kinds, key=lambda other: other.best_us)
        scale = leader.best_us / leader.prior_us if leader.best_us < math.inf else 1
        return finished * math.log(_DOUBT) - _STEEPNESS * math.log(kind.prior_us * scale)
