"""The outcome of trying one candidate."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from tuner.values.config import Config
from tuner.values.kernel import KernelStats


class Status(StrEnum):
    OK = "ok"
    DUPLICATE = "duplicate"
    COMPILE_FAILED = "compile_failed"
    NOT_APPLIED = "not_applied"
    WRONG_RESULT = "wrong_result"
    CRASHED = "crashed"
    TIMEOUT = "timeout"


class Source(StrEnum):
    MEASURED = "measured"
    ESTIMATED = "estimated"


class CheckedOn(StrEnum):
    DEVICE = "device"
    EMULATOR = "emulator"


@dataclass(frozen=True)
class NumbersCheck:
    """A kernel was checked `on` something, and is right unless it has a `fault`. Or `reason` says why not."""

    on: CheckedOn | None = None
    fault: str = ""
    reason: str = ""

    def __str__(self) -> str:
        places = {CheckedOn.DEVICE: "on the device", CheckedOn.EMULATOR: "in the emulator"}
        return (
            f"checked {places[self.on]}" if self.on else ": ".join(filter(None, ("not checked", self.reason)))
        )


def worst(checks: Iterable[NumbersCheck]) -> NumbersCheck:
    """The first with a fault, or else with a reason, or else the first."""
    return max(checks, key=lambda check: (bool(check.fault), bool(check.reason)))


def mean_us(times_us: Sequence[float]) -> float:
    """The time over several lengths. The mean is of logarithms, so that each length counts alike."""
    return times_us[0] if len(times_us) == 1 else statistics.geometric_mean(times_us)


@dataclass(frozen=True)
class Measurement:
    """A `duplicate` has the time of the earlier trial with the same kernel, if that one had any.

    Over several lengths, `time_us` is the geometric mean of `lengths_us`.
    """

    status: Status
    source: Source
    time_us: float | None = None
    error: str = ""
    kernel: KernelStats | None = None
    device: str = ""
    # The emulator checks a trial after it has been reported, and it is still the same trial.
    checked_on: CheckedOn | None = field(default=None, compare=False)
    lengths_us: tuple[float, ...] = ()

    @property
    def failed(self) -> bool:
        return self.status not in (Status.OK, Status.DUPLICATE)

    def as_first_released(self) -> "Measurement":
        """Records with no `checked_on` come from a release that checked every kernel that it measured."""
        compared = self.time_us is not None or self.status is Status.WRONG_RESULT
        return replace(
            self, checked_on=CheckedOn.DEVICE if compared and self.source is Source.MEASURED else None
        )

    def after(self, check: NumbersCheck) -> "Measurement":
        if check.fault:
            wrong = replace(self, status=Status.WRONG_RESULT, time_us=None, lengths_us=())
            return replace(wrong, error=check.fault, checked_on=check.on)
        return replace(self, error=str(check) if check.reason else self.error, checked_on=check.on)


@dataclass(frozen=True)
class Trial:
    """A finished trial. One entered with `--candidate` has no config, and a `label` that names its file.

    With `splits`, the config is that of the partial results, and the time that of the whole op.
    """

    number: int
    config: Config | None
    measurement: Measurement
    label: str = ""
    splits: int = 1


def amended(trial: Trial, checks: Mapping[str, NumbersCheck]) -> Trial:
    """`checks` are those that came after the trial, by the digest of a kernel."""
    outcome = trial.measurement
    if outcome.kernel and outcome.kernel.digest in checks and not outcome.failed:
        return replace(trial, measurement=outcome.after(checks[outcome.kernel.digest]))
    return trial
