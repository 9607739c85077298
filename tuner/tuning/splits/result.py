"""What came of searching the splits of one op."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.splits.variants import SplitVariant
from tuner.values.measurement import CheckedOn, Trial


@dataclass(frozen=True)
class ChosenSplit:
    """`partial` is the search of its partial results. It `is_new` unless the file has it already.

    The times are per call of the op: that of all its dispatches, and that of those which the split removes.
    """

    variant: SplitVariant
    partial: GroupResult
    is_new: bool
    time_us: float
    removed_us: float
    checked_on: CheckedOn | None


@dataclass(frozen=True)
class SplitResult:
    """`text` says why the op is split as `chosen`, or not at all. A trial's time is that of the whole op.

    `held` are the entries for the op that the preprocessing spec had, by name. With a `refusal` they stay.
    """

    text: str
    trials: tuple[Trial, ...] = ()
    chosen: ChosenSplit | None = None
    held: Mapping[str, str | None] = field(default_factory=dict)
    refusal: str = ""
