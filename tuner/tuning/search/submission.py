"""What a group's search proposes for the spec, and how that is reported."""

from dataclasses import dataclass, field

from tuner.specs.blocks import own_body
from tuner.specs.entries import RenderedEntry, entry_name
from tuner.tuning.finals.ranges import RangeWinner
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.search.rooflines import roofline_of
from tuner.tuning.splits.result import ChosenSplit, SplitResult
from tuner.tuning.splits.staging import SplitChange
from tuner.tuning.trials.hardware import Hardware
from tuner.values.dispatch import Dispatch
from tuner.values.dtypes import short_name
from tuner.values.measurement import NumbersCheck, mean_us
from tuner.values.naming import layout_text
from tuner.values.result import DispatchResult, LengthResult, lengths_text
from tuner.values.target import Target


@dataclass
class Submission:
    """An entry and a change to the op's split are written together, unless they have a `refusal`.

    `former_lengths` are those of the entry that it replaces, if they are not its own. `ranges` go with the
    entry, and `remark` says what became of others.
    """

    outcome: GroupResult
    target: Target
    split: SplitResult | None = None
    entry: RenderedEntry | None = None
    change: SplitChange = field(default_factory=SplitChange)
    refusal: str = ""
    failed: bool = False
    former_lengths: tuple[int, ...] = ()
    ranges: tuple[RangeWinner, ...] = ()
    remark: str = ""

    @property
    def chosen(self) -> ChosenSplit | None:
        return self.split.chosen if self.split else None

    @property
    def tuned(self) -> GroupResult:
        """The search that the entry is from."""
        return self.chosen.partial if self.chosen else self.outcome

    @property
    def accepted(self) -> bool:
        return bool(self.entry or self.change) and not self.refusal

    def fail(self, reason: str) -> None:
        self.refusal, self.failed = reason, True


def results_of(hardware: Hardware, submission: Submission) -> list[DispatchResult]:
    outcome, tuned, split, chosen = submission.outcome, submission.tuned, submission.split, submission.chosen
    best, problem = tuned.decision.best, outcome.group.problem
    stays = best is not None and best.candidate.role == "incumbent"
    stays_wrong = (
        tuned.incumbent is not None
        and tuned.incumbent.wrong
        and not (submission.accepted and submission.entry)
    )
    entry = (
        submission.entry.body
        if submission.entry
        else stays and own_body(tuned.spec_before, entry_name(tuned.group.problem))
    )

    def default_us(index: int) -> float | None:
        own = outcome.default.time_us(index)
        return own and own + (chosen.removed_us if chosen else 0)

    def at_length(index: int, length: int) -> LengthResult:
        default = outcome.default.at(length).time_us(index)
        for winner in submission.ranges:
            if winner.length == length:
                choice = winner.choice
                return LengthResult(
                    length, default, winner.finalist.time_us(index), choice.sizes, choice.config
                )
        return LengthResult(length, default, best.at(length).time_us(index) if best else None)

    def best_us(index: int, dispatch: Dispatch) -> float | None:
        if submission.ranges:
            return mean_us([at_length(index, length).best_us or 0 for length in dispatch.lengths])
        return chosen.time_us if chosen else best.time_us(index) if best else None

    refused = bool(submission.refusal)
    kept = outcome.incumbent or outcome.default
    return [
        DispatchResult(
            name=label,
            source=hardware.source,
            default_us=default_us(index),
            best_us=best_us(index, dispatch),
            config=best.candidate.config if best else None,
            trials=() if index else (*outcome.trials, *(split.trials if split else ())),
            written=submission.accepted,
            verdict=_verdict(submission),
            entry=entry or "",
            layout=layout_text(problem),
            dtype=short_name(problem.dtype),
            flops=round(mean_us([own.flops for own in problem.at_lengths or [problem]])),
            peak_tflops=hardware.target.peak_tflops.get(short_name(problem.dtype)),
            calls=dispatch.calls,
            failed=submission.failed or tuned.decision.failed or stays_wrong,
            checked_on=chosen.checked_on if chosen else best.checked_on if best else None,
            default_fault=outcome.default.checks.get(dispatch.name, NumbersCheck()).fault,
            splits=chosen.variant.splits if chosen else 1,
            by_length=tuple(at_length(index, length) for length in dispatch.lengths),
            awkward_lengths=tuple(
                own.length
                for own in dispatch.awkward
                if best and best.checked_on and own.length not in outcome.unchecked_lengths
            ),
            roofline=roofline_of(dispatch, hardware.target),
            refused=refused,
            kept_us=kept.time_us(index) if refused else None,
        )
        for index, (label, dispatch) in enumerate(
            zip(outcome.group.labels, outcome.group.dispatches, strict=True)
        )
    ]


def _verdict(submission: Submission) -> str:
    tuned, split, chosen = submission.tuned, submission.split, submission.chosen
    parts = [submission.refusal or tuned.decision.text, *tuned.remarks, *([split.text] if split else [])]
    if split and chosen:
        kept = [] if chosen.is_new else ["the file has that split already"]
        parts = [
            submission.refusal,
            split.text,
            *kept,
            f"for the partial results, {tuned.decision.text}",
            *tuned.remarks,
        ]
    elif submission.accepted and submission.change:
        parts.append("the file's split is removed")
    if submission.accepted and submission.former_lengths:
        parts.append(f"it replaces an entry that was ranked at {lengths_text(submission.former_lengths)}")
    parts.append(submission.remark)
    return ("written: " if submission.accepted else "not written: ") + "; ".join(filter(None, parts))
