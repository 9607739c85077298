"""Times all the dispatches of a split op against those of the unsplit one, and chooses between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.tuning.finals.ranking import Candidate, Finalist
from tuner.tuning.splits.steps import Step
from tuner.tuning.trials.device_pool import DevicePool
from tuner.tuning.trials.testbed import Testbed


@dataclass(frozen=True)
class Contest:
    """The dispatches of a split, and those whose place they take. Nothing does if no unsplit kernel works."""

    split: Finalist
    unsplit: Finalist | None

    @property
    def lead(self) -> float:
        return 1 - self.split.total_us / self.unsplit.total_us if self.unsplit else 1.0

    def is_won(self, margin: float) -> bool:
        return self.unsplit is None or (self.lead >= margin and self.split.beats(self.unsplit))

    @property
    def is_lost(self) -> bool:
        return self.unsplit is not None and self.unsplit.beats(self.split)


def hold_contests(testbed: Testbed, sides: Sequence[tuple[Sequence[Step], Sequence[Step]]]) -> list[Contest]:
    """Each has its split side first. On a device, all steps are timed in the same rounds."""
    steps = list(dict.fromkeys(step for pair in sides for side in pair for step in side))
    samples: Sequence[tuple[float, ...]] = [(step.time_us,) for step in steps]
    if testbed.measuring:
        entrants = [(step.case, step.module) for step in steps]
        samples = DevicePool(testbed.hardware.devices).on_first(
            lambda device: testbed.workers.in_turns(device, entrants)
        )
    timed = dict(zip(steps, samples, strict=True))

    def together(side: Sequence[Step]) -> Finalist:
        return Finalist(
            Candidate("config"), tuple(timed[step] for step in side), tuple(step.calls for step in side)
        )

    return [Contest(together(split), together(unsplit) if unsplit else None) for split, unsplit in sides]


def choose(challenger: Contest | None, incumbent: Contest | None, margin: float) -> Contest | None:
    """None leaves the op whole. The split that the file has already needs no margin, only not to lose."""
    kept = incumbent if incumbent and not incumbent.is_lost else None
    if challenger and challenger.is_won(margin) and (kept is None or challenger.split.beats(kept.split)):
        return challenger
    return kept
