"""An Optuna sampler that draws whole configs from a legal set, each at most once."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution
from optuna.trial import FrozenTrial

from tuner.errors import InputError
from tuner.schedules.columns import KnobColumns
from tuner.schedules.nearest import distance
from tuner.schedules.registry import kind_of
from tuner.tuning.samplers.by_kind import ByKind
from tuner.tuning.samplers.guided import Guided
from tuner.tuning.samplers.names import LEARNING
from tuner.tuning.samplers.strategy import InOrder, Strategy, best_first, shuffled
from tuner.tuning.samplers.tpe import Tpe
from tuner.values.config import Config
from tuner.values.measurement import Measurement, Status
from tuner.values.problem import Problem
from tuner.values.target import Target

_STRATEGIES: dict[str, Callable[[Problem, Target, KnobColumns, np.random.Generator], Strategy]] = {
    "guided": Guided,
    "tpe": Tpe,
    "random": shuffled,
    "exhaustive": best_first,
}


def valid_time(measurement: Measurement) -> float | None:
    """The time of a kernel that could win. A wrong result has none, however fast it was."""
    time_us = measurement.time_us
    return time_us if not measurement.failed and time_us is not None and 0 < time_us < math.inf else None


class LegalSampler(optuna.samplers.BaseSampler):
    """Knobs are legal only together, so a strategy picks a config, and the trial's params spell it out."""

    def __init__(
        self, problem: Problem, target: Target, configs: Sequence[Config], strategy: str, seed: int
    ) -> None:
        if strategy not in _STRATEGIES:
            raise InputError(f"unknown sampler {strategy!r}; choose {', '.join(_STRATEGIES)}")
        self._configs = list(dict.fromkeys(configs))
        self._rows = {config: row for row, config in enumerate(self._configs)}
        knobs = KnobColumns(self._configs)
        self._distributions = {name: _distribution(knobs.levels(name)) for name in knobs.names}
        random = np.random.default_rng([abs(seed), seed < 0])
        self._kinds = np.array([kind_of(config) for config in self._configs], dtype=str)
        self.kinds: list[str] = np.unique(self._kinds).tolist()

        def strategy_for(own: KnobColumns) -> Strategy:
            return _STRATEGIES[strategy if self._configs else "random"](problem, target, own, random)

        self._strategy = (
            ByKind(problem, target, knobs, self._kinds, strategy_for)
            if strategy in LEARNING and len(self.kinds) > 1
            else strategy_for(knobs)
        )
        self._free = np.ones(len(self._configs), dtype=bool)
        self._pending: list[int] = []
        self._second_chances: list[int] = []
        self._chosen = Config()
        self._preferred: list[int] = []

    def prefer(self, configs: Sequence[Config]) -> None:
        """The legal configs that are nearest to these come first."""
        for config in configs:
            if config in self._rows:
                self._preferred.append(self._rows[config])
            elif len(rows := np.flatnonzero(self._kinds == kind_of(config))):
                self._preferred.append(
                    min(rows.tolist(), key=lambda row: distance(config, self._configs[row]))
                )

    def retire(self) -> None:
        """Frees the legal set. Nothing is picked any more."""
        self._configs, self._rows, self._second_chances, self._preferred = [], {}, [], []
        self._free, self._kinds, self._strategy = self._free[:0], self._kinds[:0], InOrder(np.zeros(0, int))

    def pick(self, without: Collection[str] = ()) -> Config | None:
        """The next config of any other kind than these, if one is left."""
        free = self._free & ~np.isin(self._kinds, list(without)) if without else self._free
        for row in self._preferred:
            if free[row]:
                return self._configs[row]
        if free.any():
            return self._configs[self._strategy.pick(free, self._pending)]
        return next(
            (self._configs[row] for row in self._second_chances if self._kinds[row] not in without), None
        )

    def assign(self, trial: optuna.Trial, config: Config) -> None:
        """Marks the config as in flight, and records one param per knob if it is in the legal set."""
        self._chosen = config if self.reserve(config) else Config()
        for name, value in self._chosen.items():
            distribution = self._distributions[name]
            if isinstance(distribution, IntDistribution):
                trial.suggest_int(name, distribution.low, distribution.high)
            elif isinstance(distribution, CategoricalDistribution) and value in distribution.choices:
                trial.suggest_categorical(name, distribution.choices)

    def reserve(self, config: Config) -> bool:
        """Marks a config as in flight. False if it is not in the legal set."""
        row = self._take(config)
        if row is not None:
            self._pending.append(row)
        return row is not None

    def learn(self, config: Config, measurement: Measurement) -> None:
        row = self._take(config)
        if row in self._pending:
            self._pending.remove(row)
        # A time-out may be the fault of a busy host, so it says nothing about the config.
        if row is not None and measurement.status != Status.TIMEOUT:
            digest = measurement.kernel.digest if measurement.kernel else ""
            self._strategy.learn(row, valid_time(measurement), digest)

    def recall(self, config: Config, measurement: Measurement) -> None:
        """Learns from an earlier run. What timed out there is tried again once nothing else is left."""
        self.learn(config, measurement)
        if measurement.status == Status.TIMEOUT and config in self._rows:
            self._second_chances.append(self._rows[config])

    def adopt(self, distributions: Mapping[str, BaseDistribution]) -> None:
        """Keeps an earlier run's choices for each knob, since Optuna lets no study change them."""
        for name, distribution in distributions.items():
            if isinstance(distribution, CategoricalDistribution):
                self._distributions[name] = distribution

    def infer_relative_search_space(
        self, study: optuna.Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return {name: self._distributions[name] for name in self._chosen}

    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        return self._chosen.to_dict()

    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        return self._chosen[param_name]

    def _take(self, config: Config) -> int | None:
        row = self._rows.get(config)
        if row is not None:
            self._free[row] = False
            if row in self._second_chances:
                self._second_chances.remove(row)
        return row


def _distribution(levels: Sequence[int | str]) -> BaseDistribution:
    numbers = [level for level in levels if isinstance(level, int)]
    if len(numbers) == len(levels):
        return IntDistribution(min(numbers), max(numbers))
    return CategoricalDistribution(levels)
