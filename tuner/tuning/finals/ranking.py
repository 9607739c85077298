"""The candidates of the finals, and when one is faster than another beyond noise."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tuner.toolchain.builds import BuildJob
from tuner.values.config import Config
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import CheckedOn, NumbersCheck, mean_us

# A lead counts if it is this large, and holds in this share of all pairs of samples (Mann-Whitney's U).
# With 11 samples each, noise alone passes that about 4 times in 10,000.
LEAST_LEAD = 0.01
LEAST_SHARE_OF_PAIRS = 0.9
# However noisy the device, a median this far behind at one length counts as slower.
MOST_NOISE = 1.05

Role = Literal["default", "incumbent", "ukernel", "hand_written", "config"]


@dataclass(frozen=True, eq=False)
class Candidate:
    """`jobs` build it, by the name of the dispatch. The default needs none.

    `rebuilt` has the dispatches that it runs in, if its own flags have changed them.
    """

    role: Role
    label: str = ""
    config: Config | None = None
    jobs: Mapping[str, BuildJob] = field(default_factory=dict)
    rebuilt: Mapping[str, Dispatch] = field(default_factory=dict)

    @property
    def name(self) -> str:
        names = {"default": "IREE's default", "incumbent": f"the existing entry @{self.label}"}
        return names.get(self.role, self.label)


@dataclass(frozen=True)
class Finalist:
    """`samples_us` has the samples of each dispatch that the candidate ran in. `fault` disqualifies it.

    `digests` and `checks` are those of its kernels, by the name of the dispatch. A dispatch's samples are
    means over those in `by_length_us`. `slower_at` has the lengths at which IREE's default beats it.
    """

    candidate: Candidate
    samples_us: tuple[tuple[float, ...], ...]
    calls: tuple[int, ...]
    fault: str = ""
    digests: Mapping[str, str] = field(default_factory=dict)
    checks: Mapping[str, NumbersCheck] = field(default_factory=dict)
    by_length_us: tuple[Mapping[int, tuple[float, ...]], ...] = ()
    slower_at: tuple[int, ...] = ()

    @property
    def checked_on(self) -> CheckedOn | None:
        """Where all of its kernels gave the right numbers."""
        places = {check.on for check in self.checks.values()}
        return places.pop() if len(places) == 1 and not self.fault else None

    @property
    def wrong(self) -> bool:
        return any(check.fault for check in self.checks.values())

    @property
    def totals_us(self) -> list[float]:
        """Each round's time over all calls of all dispatches."""
        rounds = max(map(len, self.samples_us))
        return [
            sum(
                calls * own[round_ % len(own)] for calls, own in zip(self.calls, self.samples_us, strict=True)
            )
            for round_ in range(rounds)
        ]

    @property
    def total_us(self) -> float:
        return statistics.median(self.totals_us)

    def time_us(self, dispatch: int) -> float | None:
        own = self.samples_us[dispatch] if dispatch < len(self.samples_us) else ()
        return statistics.median(own) if own else None

    def beats(self, other: "Finalist") -> bool:
        return beats(self.totals_us, other.totals_us)

    def at(self, length: int) -> "Finalist":
        """As it ran at one length alone."""
        samples = tuple(own.get(length, ()) for own in self.by_length_us)
        return replace(self, samples_us=samples, by_length_us=())

    def lengths_lost_to(self, other: "Finalist") -> tuple[int, ...]:
        """Where there are several, those at which `other` is faster beyond noise."""
        lengths = [own.keys() for own in (*self.by_length_us, *other.by_length_us)]
        shared = [length for length in lengths[0] if all(length in own for own in lengths)] if lengths else []
        return tuple(n for n in shared if len(shared) > 1 and self.at(n)._is_behind(other.at(n)))

    def _is_behind(self, other: "Finalist") -> bool:
        return other.beats(self) or self.total_us > MOST_NOISE * other.total_us


def fastest(ranking: Sequence[Finalist], role: Role) -> Finalist | None:
    """Of those in this role that may be deployed."""
    sound = [
        s
        for s in ranking
        if s.candidate.role == role and not (s.fault or s.slower_at) and len(s.samples_us) == len(s.calls)
    ]
    # One that could not be checked gives way to any that was.
    return min(sound, key=lambda finalist: (not finalist.checked_on, finalist.total_us), default=None)


def mean_samples(each_length: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    """Each round's time over all lengths."""
    rounds = max(map(len, each_length)) if all(each_length) else 0
    return tuple(mean_us([own[round_ % len(own)] for own in each_length]) for round_ in range(rounds))


def wrong_numbers(check: NumbersCheck, where: str) -> str:
    """A finalist's fault."""
    return f"computes wrong numbers{where}: {check.fault}"


def beats(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    won = sum(own < other for own in ours for other in theirs)
    lead = 1 - statistics.median(ours) / statistics.median(theirs)
    return lead >= LEAST_LEAD and won >= LEAST_SHARE_OF_PAIRS * len(ours) * len(theirs)


def spread(samples: Sequence[float]) -> float:
    """The interquartile range, as a share of the median."""
    if len(samples) < 4:
        return 0.0
    low, middle, high = statistics.quantiles(samples, n=4)
    return (high - low) / middle
