"""What a search returns."""

from dataclasses import dataclass
from pathlib import Path

from tuner.values.config import Config
from tuner.values.measurement import Source, Trial

LOG_FILE = "run.log"


@dataclass(frozen=True)
class DispatchResult:
    """The search of one dispatch.

    `best_us` and `config` are those of the winner, or of what stays if nothing won; `config` is None if
    that is the default. `verdict` says in one sentence why the spec was or was not changed, and `entry`
    is the winner's MLIR. `failed` marks a search that found nothing or whose winner could not be written.
    """

    name: str
    source: Source
    default_us: float | None
    best_us: float | None
    config: Config | None
    trials: tuple[Trial, ...]
    written: bool
    verdict: str
    entry: str = ""
    layout: str = ""
    dtype: str = ""
    flops: int = 0
    peak_tflops: float | None = None
    calls: int = 1
    failed: bool = False

    @property
    def speedup(self) -> float | None:
        return self.default_us / self.best_us if self.default_us and self.best_us else None


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    failed: bool = False


@dataclass(frozen=True)
class EndToEnd:
    """A whole model, untuned and tuned. The times are measured, or None with the reason in `note`.

    `failed` means that the spec broke the model, so the new entries were not written.
    """

    default_us: float | None = None
    tuned_us: float | None = None
    outputs_match: bool | None = None
    note: str = ""
    failed: bool = False

    @property
    def speedup(self) -> float | None:
        return self.default_us / self.tuned_us if self.default_us and self.tuned_us else None


@dataclass(frozen=True)
class SearchResult:
    """One run. `date` is ISO 8601 in UTC, and `device` is empty when the times are estimated."""

    folder: Path
    spec: Path
    csv: Path
    iree_flags: tuple[str, ...]
    target: str
    device: str
    iree_version: str
    date: str
    results: tuple[DispatchResult, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    end_to_end: EndToEnd | None = None

    @property
    def log(self) -> Path:
        return self.folder / LOG_FILE

    @property
    def failed(self) -> bool:
        whole = self.end_to_end
        broken = whole is not None and (whole.failed or whole.outputs_match is False)
        return broken or any(r.failed for r in self.results) or any(s.failed for s in self.skipped)
