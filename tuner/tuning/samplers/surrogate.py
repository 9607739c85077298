"""A Gaussian process over a legal set: it learns by how much the prior is wrong, and where configs fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tuner.cost.breakdown import Breakdown
from tuner.schedules.columns import KnobColumns

# Distances are in doublings of a knob. Variances are in units of the local one, which the data decide.
_REACH = 3.0
_FACTOR_WEIGHT = 0.7
_PRIOR_WEIGHT = 2.0
_TREND_VARIANCE = 1.0
_OFFSET_VARIANCE = 10.0
_SLOPE_VARIANCE = 4.0
_NOISE_VARIANCE = 0.03
# The prior's error in log time is taken to be this much at first, with the weight of this many trials.
_USUAL_ERROR = 0.25
_USUAL_WEIGHT = 4
# Slow configs are squeezed together: whether one is 3 or 30 times the best says little about the best.
_SQUEEZE = 1.0


@dataclass(frozen=True)
class Forecast:
    """`mean` and `spread` are of the squeezed log time, on which the best result so far is 0."""

    mean: np.ndarray
    spread: np.ndarray
    failure: np.ndarray


class Surrogate:
    def __init__(self, knobs: KnobColumns, prior: Breakdown) -> None:
        self.prior = _squeezed(np.log(prior.time_us))
        columns = [column for name in sorted(knobs.names) for column in _encoded(knobs, name)]
        columns += [_FACTOR_WEIGHT * np.log2(factor) for factor in prior.factors.values()]
        columns.append(_PRIOR_WEIGHT * self.prior)
        points = np.array(columns, dtype=np.float32).T
        self._points = np.ascontiguousarray((points - points[self.prior.argmin()]) / _REACH)
        self._lengths = np.einsum("ij,ij->i", self._points, self._points)

    def distances(self, row: int) -> np.ndarray:
        """From each config to this one, up to a constant."""
        return np.asarray(self._lengths - 2 * (self._points @ self._points[row]))

    def forecast(
        self, rows: np.ndarray, times: Mapping[int, float], failed: Sequence[int], pending: Sequence[int]
    ) -> Forecast:
        """Failed and pending rows have no time, but they shrink the spread around them."""
        seen = np.array([*times, *failed, *pending], dtype=int)
        timed, finished = len(times), len(times) + len(failed)
        covariance = self._covariance(seen, seen).astype(float) + _NOISE_VARIANCE * np.eye(len(seen))
        # The leading block of a Cholesky factor is the factor of the leading block.
        whiten = np.linalg.inv(np.linalg.cholesky(covariance))
        reach = whiten @ self._covariance(seen, rows)

        errors = _squeezed(np.log(list(times.values()))) - self.prior[seen[:timed]] if times else np.zeros(0)
        surprises = whiten[:timed, :timed] @ errors
        scale = np.sqrt((_USUAL_WEIGHT * _USUAL_ERROR**2 + surprises @ surprises) / (_USUAL_WEIGHT + timed))
        failures = whiten[:finished, :finished] @ (np.arange(finished) >= timed)
        variance = self._shared(self._lengths[rows], self.prior[rows] ** 2) + 1 - (reach**2).sum(axis=0)
        return Forecast(
            mean=self.prior[rows] + surprises @ reach[:timed],
            spread=scale * np.sqrt(np.maximum(variance, 0)),
            failure=np.clip(failures @ reach[:finished], 0, 1),
        )

    def _covariance(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        products = self._points[these].astype(float) @ self._points[those].T.astype(float)
        squares = self._lengths[these, None] + self._lengths[those] - 2 * products
        gaps = np.sqrt(3 * np.maximum(squares, 0))
        matern = (1 + gaps) * np.exp(-gaps)
        return np.asarray(matern + self._shared(products, np.outer(self.prior[these], self.prior[those])))

    @staticmethod
    def _shared(products: np.ndarray, priors: np.ndarray) -> np.ndarray:
        """What holds across the whole space: an offset, a trend for each knob, and trust in the prior."""
        return np.asarray(_OFFSET_VARIANCE + _TREND_VARIANCE * products + _SLOPE_VARIANCE * priors)


def _squeezed(log_times: np.ndarray) -> np.ndarray:
    return np.asarray(_SQUEEZE * np.log1p((log_times - log_times.min()) / _SQUEEZE))


def _encoded(knobs: KnobColumns, name: str) -> list[np.ndarray]:
    codes = knobs.codes(name)
    if codes.min() == codes.max():
        return []
    if knobs.is_numeric(name):
        sizes = np.abs(knobs.number(name))
        least = sizes[sizes > 0].min(initial=sizes.max()) or 1
        # Zero, like an absent knob, lies one step below the least size.
        return [np.log2(np.maximum(sizes, least / 2))]
    return [(codes == code) * np.sqrt(0.5) for code in range(codes.max() + 1)]
