"""How to search, apart from what."""

import math
import re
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
_LONGEST = 1 << 24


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
    at: tuple[int, ...] = ()
    inputs: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()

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
        if not all(type(length) is int and 1 <= length <= _LONGEST for length in self.at):
            raise InputError(f"each length of --at must be a whole number from 1 to {_LONGEST:,}")
        if self.cache_size < 0:
            raise InputError("--cache-size must not be negative")

    def budget(self, space_size: int) -> int:
        unstated = space_size if self.sampler == "exhaustive" else DEFAULT_TRIALS
        return min(unstated if self.trials is None else self.trials, space_size)


def parse_lengths(text: str) -> tuple[int, ...]:
    """As `--at` spells them."""
    if not re.fullmatch(r"\s*(?:[0-9]{1,18}\s*(?:,\s*[0-9]{1,18}\s*)*)?", text):
        raise InputError(f"--at takes lengths with commas between them, as in 128,1024,4096, not {text!r}")
    return tuple(map(int, re.findall(r"[0-9]+", text)))
