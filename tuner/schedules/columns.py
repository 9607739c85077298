"""Many configs as one array per knob."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from tuner.knobs import DEFAULTS, KnobValue
from tuner.values.config import Config


class KnobColumns:
    """The configs of a legal set need not all have the same knobs."""

    def __init__(self, configs: Sequence[Config]) -> None:
        self.configs = configs
        rows = [config.to_dict() for config in configs]
        self._levels: dict[str, list[KnobValue]] = {}
        self._codes: dict[str, np.ndarray] = {}
        for name in dict.fromkeys(chain.from_iterable(rows)):
            values = [row.get(name) for row in rows]
            present = (value for value in set(values) if value is not None)
            levels = sorted(present, key=lambda value: (isinstance(value, str), value))
            positions: dict[KnobValue | None, int] = {level: code for code, level in enumerate(levels)}
            positions[None] = len(levels)
            self._levels[name] = levels
            self._codes[name] = np.fromiter(map(positions.__getitem__, values), np.int32, len(values))

    def __len__(self) -> int:
        return len(self.configs)

    @property
    def names(self) -> list[str]:
        return list(self._levels)

    def levels(self, name: str) -> list[KnobValue]:
        """The values that the knob takes, in order."""
        return self._levels.get(name, [])

    def codes(self, name: str) -> np.ndarray:
        """Each config's position in `levels`; one past the end where it lacks the knob."""
        return self._codes.get(name, np.zeros(len(self), np.int32))

    def is_numeric(self, name: str) -> bool:
        return all(isinstance(level, int) for level in self.levels(name))

    def number(self, name: str) -> np.ndarray:
        """Where it is absent, a knob has its default, or else 0."""
        default = DEFAULTS.get(name, 0)
        table = [level if isinstance(level, int) else np.nan for level in self.levels(name)]
        values = np.array([*table, np.nan])[self.codes(name)]
        return np.where(np.isnan(values), default if isinstance(default, int) else 0, values)

    def size(self, name: str, default: float | np.ndarray) -> np.ndarray:
        """A knob that must be positive: 0, which IREE reads as unset, takes the default too."""
        values = self.number(name)
        return np.where(values > 0, values, default)

    def equals(self, name: str, value: KnobValue) -> np.ndarray:
        levels = [*self.levels(name), DEFAULTS.get(name)]
        return np.array([level == value for level in levels]).take(self.codes(name))
