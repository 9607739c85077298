"""How to search, apart from what."""

import math
from dataclasses import dataclass
from pathlib import Path

from tuner.errors import InputError
from tuner.files.strict_yaml import suggestion
from tuner.schedules.kinds import ANY, KINDS
from tuner.tuning.samplers.names import SAMPLERS

DEFAULT_TRIALS = 64
CACHE_MODES = ("warm", "cold")
NO_DEVICE = "none"

_MOST_JOBS = 1024


@dataclass(frozen=True)
class Settings:
    """Each field is the command-line option of the same name."""

    target: str = "auto"
    devices: tuple[str, ...] = ()
    schedule: str = ANY
    trials: int | None = None
    time_limit: float | None = None
    seed: int = 0
    jobs: int | None = None
    sampler: str = SAMPLERS[0]
    fresh: bool = False
    candidates: tuple[Path, ...] = ()
    only: tuple[str, ...] = ()
    cache: str = "warm"
    cache_size: int = 1024
    iree_flags: tuple[str, ...] = ()
    out: Path = Path("results")
    spec: Path | None = None
    accept_estimate: bool = False
    cluster: str | None = None
    tune_flags: bool = False

    def __post_init__(self) -> None:
        for name, valid in (("schedule", (*KINDS, ANY)), ("sampler", SAMPLERS), ("cache", CACHE_MODES)):
            if (value := getattr(self, name)) not in valid:
                raise InputError(f"unknown --{name} {value!r}; {suggestion(value, valid)}")
        if self.trials is not None and self.trials < (0 if self.candidates else 1):
            raise InputError("--trials must be at least 1, or 0 with --candidate")
        if self.time_limit is not None and not 0 < self.time_limit < math.inf:
            raise InputError("--time-limit must be a positive number of seconds")
        if self.jobs is not None and not 1 <= self.jobs <= _MOST_JOBS:
            raise InputError(f"--jobs must be from 1 to {_MOST_JOBS}")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"--seed must be from 0 to {2**32 - 1}")
        if self.cache_size < 0:
            raise InputError("--cache-size must not be negative")

    def budget(self, space_size: int) -> int:
        unstated = space_size if self.sampler == "exhaustive" else DEFAULT_TRIALS
        return min(unstated if self.trials is None else self.trials, space_size)
