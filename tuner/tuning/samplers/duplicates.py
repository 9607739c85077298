"""Learns from duplicate kernels which changes of a knob do nothing."""

import numpy as np

from tuner.schedules.columns import KnobColumns

# A pipeline, a knob and two of its levels, the lower first.
_Change = tuple[int, int, int, int]


class Duplicates:
    """Configs with the same `family` are expected to compile to the same kernel.

    A change is taken to be idle, within its pipeline, from the first duplicate that shows it until the
    first pair of different kernels that refutes it.
    """

    def __init__(self, knobs: KnobColumns) -> None:
        self._codes = np.array([knobs.codes(name) for name in knobs.names]).reshape(-1, len(knobs))
        self._pipelines = knobs.codes("pipeline")
        self._idle: set[_Change] = set()
        self._refuted: set[_Change] = set()
        self._first_with: dict[str, int] = {}
        self.family = np.arange(len(knobs))

    def learn(self, row: int, digest: str) -> None:
        first = self._first_with.setdefault(digest, row)
        if first != row:
            idle = self._idle | self._changes(row, first)
        else:
            others = np.fromiter(self._first_with.values(), int)
            for other in others[self.family[others] == self.family[row]]:
                self._refuted |= self._changes(row, other)
            idle = self._idle
        if idle - self._refuted != self._idle:
            self._idle = idle - self._refuted
            self._regroup()

    def _changes(self, row: int, other: int) -> set[_Change]:
        if self._pipelines[row] != self._pipelines[other]:
            return set()
        pairs = enumerate(np.sort(self._codes[:, [row, other]]).tolist())
        return {(int(self._pipelines[row]), knob, low, high) for knob, (low, high) in pairs if low != high}

    def _regroup(self) -> None:
        codes = self._codes.copy()
        for pipeline, knob, low, high in sorted(self._idle, reverse=True):
            codes[knob, (codes[knob] == high) & (self._pipelines == pipeline)] = low
        # A hash that may wrap around. A collision only delays a config.
        self.family = np.zeros_like(self.family)
        for column in codes:
            self.family = self.family * 1_000_003 + column
