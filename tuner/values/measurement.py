"""The outcome of trying one candidate."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Measurement:
    """A `duplicate` has the time of the earlier trial with the same kernel, if that one had any."""

    status: Status
    source: Source
    time_us: float | None = None
    error: str = ""
    kernel: KernelStats | None = None
    device: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in (Status.OK, Status.DUPLICATE)


@dataclass(frozen=True)
class Trial:
    """A finished trial. One entered with `--candidate` has no config, and a `label` that names its file."""

    number: int
    config: Config | None
    measurement: Measurement
    label: str = ""
