"""What a study of every kind takes over from searches that knew fewer kinds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tuner.values.measurement import Trial


@dataclass(frozen=True)
class Inheritance:
    """The trials with numbers below `end` come from searches of these `kinds` alone."""

    end: int = 0
    kinds: Sequence[str] = ()

    def spent(self, trials: Sequence[Trial], budget: int, searched: Collection[str]) -> int:
        """How much of `budget` the trials use up. Inherited ones leave each new kind an even share."""
        inherited = sum(trial.number < self.end for trial in trials)
        if not (new := len(set(searched) - set(self.kinds))):
            return len(trials)
        return len(trials) - inherited + min(inherited, budget * (len(searched) - new) // len(searched))
