"""What a search returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tuner.values.config import Config
from tuner.values.kernel import KernelStats
from tuner.values.measurement import CheckedOn, Source, Trial
from tuner.values.parameters import ParameterFile
from tuner.values.ranges import SizeRange
from tuner.values.roofline import Roofline

LOG_FILE = "run.log"


def lengths_text(lengths: Iterable[int]) -> str:
    return ", ".join(map(str, lengths))


@dataclass(frozen=True)
class LengthResult:
    """If a range of `sizes` around this length has an entry of its own, `config` is that entry's."""

    length: int
    default_us: float | None
    best_us: float | None
    sizes: SizeRange | None = None
    config: Config | None = None

    @property
    def speedup(self) -> float | None:
        return self.default_us / self.best_us if self.default_us and self.best_us else None


@dataclass(frozen=True)
class DispatchResult:
    """The search of one dispatch.

    `best_us` and `config` are those of the winner, or of what stays if nothing won; `config` is None if
    that is the default. `verdict` says in one sentence why the spec was or was not changed, and `entry`
    is the winner's MLIR. `failed` marks a search that found nothing or whose winner could not be written.
    `checked_on` is where the best kernel gave the right numbers, and `default_fault` says how those of IREE's
    default were wrong. With `splits`, the times are those of all the op's dispatches, and `config` and
    `entry` are for its partial results. A dynamic dispatch's times and `flops` are geometric means over the
    lengths in `by_length`, and its best kernel was checked at `awkward_lengths` too.

    A winner that is `refused` was kept out of the spec, and `kept_us` is then the time of what the spec has
    instead. `gain_note` gives the reason for a huge speed-up.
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
    checked_on: CheckedOn | None = None
    default_fault: str = ""
    splits: int = 1
    by_length: tuple[LengthResult, ...] = ()
    awkward_lengths: tuple[int, ...] = ()
    roofline: Roofline | None = None
    refused: bool = False
    kept_us: float | None = None
    gain_note: str = ""

    @property
    def limits(self) -> Roofline:
        """A run that was stored with no `roofline` has only the limit of arithmetic."""
        return self.roofline or Roofline(self.flops, peak_tflops=self.peak_tflops)

    @property
    def has_entry(self) -> bool:
        """Whether the run left the spec with the entry that gives `best_us`, written now or earlier."""
        return self.written or bool(self.entry and not (self.refused or self.failed))

    @property
    def kernel(self) -> KernelStats | None:
        """The winner's, if it is one of the `trials`."""
        return next((trial.measurement.kernel for trial in self.trials if self.is_winner(trial)), None)

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(own.length for own in self.by_length)

    @property
    def speedup(self) -> float | None:
        return self.default_us / self.best_us if self.default_us and self.best_us else None

    def is_winner(self, trial: Trial) -> bool:
        return self.config is not None and (trial.config, trial.splits) == (self.config, self.splits)

    def as_first_released(self) -> "DispatchResult":
        checked = self.source is Source.MEASURED and self.best_us is not None
        return replace(self, checked_on=CheckedOn.DEVICE if checked else None)


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    failed: bool = False


@dataclass(frozen=True)
class Unsearched:
    """A dispatch that a program calls, and that the run did not search. Its times are those of one call.

    `entry_us` is the time that an earlier run noted in the spec's entry for it, if there is one.
    """

    name: str
    reason: str
    calls: int
    source: Source
    default_us: float | None = None
    entry_us: float | None = None
    roofline: Roofline | None = None


@dataclass(frozen=True)
class EndToEnd:
    """A whole model, untuned and tuned. The times are measured, or None with the reason in `note`.

    `outputs_match` is None unless the tuned outputs were compared with an independent reference. `failed`
    means that the model is wrong or broken with the spec, so the new entries were not written.
    `default_fault` says how its outputs are wrong without the spec.
    """

    default_us: float | None = None
    tuned_us: float | None = None
    outputs_match: bool | None = None
    note: str = ""
    failed: bool = False
    default_fault: str = ""

    @property
    def speedup(self) -> float | None:
        return self.default_us / self.tuned_us if self.default_us and self.tuned_us else None


@dataclass(frozen=True)
class FlagTrial:
    """The tuned model's time with these compiler flags. `note` says why it has none, or why it lost."""

    flags: tuple[str, ...]
    time_us: float | None
    source: Source
    chosen: bool = False
    note: str = ""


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
    flag_trials: tuple[FlagTrial, ...] = ()
    # For a model: the MLIR that the spec belongs to, and the files of its external weights.
    model: Path | None = None
    parameters: tuple[ParameterFile, ...] = ()
    # With `results`, these are all that a program calls. `skipped` names them too.
    unsearched: tuple[Unsearched, ...] = ()

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(sorted({length for result in self.results for length in result.lengths}))

    @property
    def log(self) -> Path:
        return self.folder / LOG_FILE

    @property
    def failed(self) -> bool:
        whole = self.end_to_end
        broken = whole is not None and (whole.failed or whole.outputs_match is False)
        return broken or any(r.failed for r in self.results) or any(s.failed for s in self.skipped)
