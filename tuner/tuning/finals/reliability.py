"""Warns of what went wrong in the finals, and of unsteady times where they may have changed the result."""

from collections.abc import Iterator, Sequence

from tuner.tuning.finals.ranking import LEAST_LEAD, Finalist, fastest, spread
from tuner.tuning.messages import DispatchWarning
from tuner.values.numbers import figure

# Drift and noise below this share of a time are usual.
_USUAL = 0.05
# Two medians that are further apart than this many interquartile ranges keep their order.
_SAFE_SPREADS = 2


def drift_warnings(
    name: str, before_us: float, after_us: float, best_us: float, left_out_us: float
) -> Iterator[DispatchWarning]:
    """IREE's default took `before_us` ahead of the trials, and `after_us` in the finals.

    Drift cannot mislead the finals, only the choice of who enters them. So it matters only if the fastest
    trial that was left out could, without it, have beaten the best time before the finals.
    """
    drift = max(before_us, after_us) / min(before_us, after_us) - 1
    if drift > _USUAL and left_out_us / (1 + drift) < (1 - LEAST_LEAD) * best_us:
        yield DispatchWarning(
            "the device's speed changed during the trials of {}, so a faster candidate may have been missed",
            name,
            f"IREE's default went from {figure(before_us)} to {figure(after_us)} µs",
            drift,
        )


def noise_warnings(name: str, ranking: Sequence[Finalist]) -> Iterator[DispatchWarning]:
    """Noise matters if it is large enough to decide whether an entry is written."""
    default, incumbent, challenger = (fastest(ranking, role) for role in ("default", "incumbent", "config"))
    rival = min(filter(None, (default, incumbent)), key=lambda finalist: finalist.total_us, default=None)
    pairs = [(challenger, rival)] if challenger and rival else []
    if default and not challenger:
        pairs += [(own.at(n), default.at(n)) for own in ranking if not own.fault for n in own.slower_at]
    for pair in pairs:
        noise = min(spread(finalist.totals_us) for finalist in pair)
        low, high = sorted(finalist.total_us for finalist in pair)
        if noise > _USUAL and high / low - 1 < _SAFE_SPREADS * noise:
            yield DispatchWarning(
                "the times of {} are too noisy to tell whether tuning helps, so the device may be busy",
                name,
                f"they vary by {noise:.0%} between repeats",
                noise,
            )
