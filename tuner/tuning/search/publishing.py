"""Writes a workload's winners into the spec, once the final text has been seen to work."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.specs.blocks import free_name, own_body, with_entries, without_entries
from tuner.specs.entries import entry_name, render_entry
from tuner.specs.incumbents import HAND_WRITTEN, Holder, holders
from tuner.specs.notes import Note, Origin, read_note
from tuner.specs.proof import obstacle, obstacles
from tuner.specs.ranges import entries_applied, obstacle_to_ranges, range_names, with_ranges
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import SpecFile, loadable
from tuner.specs.splits.split_file import SplitFile, splits_anything, splitting
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.tuning.finals.ranges import RangeWinner
from tuner.tuning.finals.ranking import Finalist
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.messages import shortened
from tuner.tuning.plan import Plan, program_of
from tuner.tuning.progress import Progress
from tuner.tuning.search.baseline_model import BaselineModel
from tuner.tuning.search.end_to_end import check_end_to_end
from tuner.tuning.search.submission import Submission, results_of
from tuner.tuning.splits.result import SplitResult
from tuner.tuning.splits.staging import (
    change_for,
    has_changed,
    held_sources,
    orphans,
    staged_splits,
)
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch
from tuner.values.result import DispatchResult, EndToEnd

_NEVER_RUN = ("estimated", "unranked")
_CHANGED = "the spec's entry for it changed during the search; run the command again to compare with that"
_OUTRANKED = "an estimate never replaces a measured, ported or hand-written entry"


@dataclass(frozen=True)
class Destination:
    spec: SpecFile
    splits: SplitFile
    takes_estimates: bool


@dataclass(frozen=True)
class _Texts:
    spec: str
    splits: str


def publish(
    testbed: Testbed,
    destination: Destination,
    plan: Plan,
    outcomes: Sequence[tuple[GroupResult, SplitResult | None]],
    progress: Progress,
    baseline: BaselineModel | None = None,
) -> tuple[list[DispatchResult], EndToEnd | None]:
    """The preprocessing spec is written last. Until then, an entry for partial results matches nothing."""
    progress.stage(f"Checking that the spec applies to {plan.workload.name}")
    wrong_default = next((own.group.labels[0] for own, _ in outcomes if own.default.wrong), "")

    def stage(spec: str) -> tuple[str, tuple[list[Submission], _Texts, EndToEnd | None]]:
        current = _Texts(spec, destination.splits.read())
        submissions = [_submit(testbed, outcome, split, current) for outcome, split in outcomes]
        _admit(testbed, destination, [each for each in submissions if each.accepted], spec)
        _prove(testbed.compiler, plan, submissions, current)
        _prove_ranges(testbed, destination, plan, submissions, current)
        staged = _staged(submissions, current)
        end_to_end = None
        if staged != current or not plan.is_single_op:
            splits = (
                "" if plan.is_single_op and not any(each.chosen for each in submissions) else staged.splits
            )
            try:
                end_to_end = check_end_to_end(
                    testbed,
                    plan,
                    loadable(staged.spec),
                    splits,
                    progress,
                    baseline,
                    wrong_default=wrong_default,
                )
            except COMPILE_FAILURES as error:
                end_to_end = EndToEnd(note=f"the whole program fails with the spec: {error}", failed=True)
            if end_to_end and end_to_end.failed:
                for submission in submissions:
                    if submission.accepted:
                        submission.fail(end_to_end.note)
            elif plan.is_single_op:
                end_to_end = None
        return _staged(submissions, current).spec, (submissions, current, end_to_end)

    def write_splits(result: tuple[list[Submission], _Texts, EndToEnd | None]) -> None:
        submissions, current, _ = result
        destination.splits.write(current.splits, _staged(submissions, current).splits)

    submissions, _, end_to_end = destination.spec.update(stage, write_splits)
    return [
        result for submission in submissions for result in results_of(testbed.hardware, submission)
    ], end_to_end


def _submit(testbed: Testbed, outcome: GroupResult, split: SplitResult | None, current: _Texts) -> Submission:
    submission = Submission(outcome, testbed.target, split)
    tuned, chosen, target = submission.tuned, submission.chosen, testbed.target
    best, problem = tuned.decision.best, tuned.group.problem
    name = free_name(current.spec, entry_name(problem))
    source: Origin = "measured" if testbed.measuring else "estimated"
    origin = Note(
        target.name, target.arch, iree_version(), source, splits=chosen.variant.splits if chosen else 1
    )
    sources: list[str | None] = []
    if tuned.decision.wins and best and best.candidate.config:
        lengths = tuned.group.dispatches[0].lengths
        note = replace(
            origin,
            default_us=tuned.default.time_us(0),
            tuned_us=best.time_us(0),
            checked_on=best.checked_on,
            lengths=lengths,
        )
        submission.entry = render_entry(problem, target, best.candidate.config, note, name)
        submission.ranges = tuple(_noted(winner, note, tuned.default) for winner in tuned.ranges)
        if (replaced := own_body(current.spec, name)) != own_body(tuned.spec_before, name):
            submission.refusal = _CHANGED
        old = read_note(replaced) if replaced else None
        sources += [old.source if old else None] if replaced else []
        submission.former_lengths = old.lengths if old and old.lengths != lengths else ()
    elif range_names(current.spec, name):
        submission.remark = "the spec keeps its entries for ranges of sizes, which these times leave out"
    if split:
        note = replace(
            origin,
            default_us=outcome.default.time_us(0),
            unsplit=entry_name(outcome.group.problem),
            partial=name,
        )
        submission.change = change_for(split, note)
        submission.refusal = split.refusal or (
            _CHANGED if has_changed(split, current.splits) else submission.refusal
        )
        sources += held_sources(split) if submission.change else []
    if not (submission.refusal or testbed.measuring or all(own in _NEVER_RUN for own in sources)):
        submission.refusal = _OUTRANKED
    return submission


def _noted(winner: RangeWinner, general: Note, default: Finalist) -> RangeWinner:
    times = default.at(winner.length).time_us(0), winner.finalist.time_us(0)
    note = replace(general, default_us=times[0], tuned_us=times[1], lengths=(winner.length,))
    return replace(winner, choice=replace(winner.choice, note=note))


def _admit(
    testbed: Testbed, destination: Destination, submissions: Sequence[Submission], current: str
) -> None:
    """Refuses each winner that has not earned the place of the entries that configure its op now."""

    def holders_in(text: str, own: Sequence[Submission]) -> list[list[Holder]]:
        return holders(testbed.compiler, text, [_contested(each) for each in own])

    try:
        for submission, held in zip(submissions, holders_in(current, submissions), strict=True):
            before = submission.outcome.spec_before
            firm = [holder for holder in held if holder.source not in _NEVER_RUN]
            if firm and not testbed.measuring:
                by_hand = firm[0].source == HAND_WRITTEN
                submission.refusal = firm[0].stays() + " against an estimate" if by_hand else _OUTRANKED
            elif firm and before != current and held != holders_in(before, [submission])[0]:
                submission.refusal = _CHANGED
            elif not testbed.measuring and not destination.takes_estimates:
                submission.refusal = "an estimated winner enters an existing spec only with --accept-estimate"
    except COMPILE_FAILURES as error:
        for submission in submissions:
            submission.fail(f"the spec fails even without the new entries: {shortened(error)}")


def _contested(submission: Submission) -> list[Dispatch]:
    """A new split also takes the op from the entries that configure it unsplit."""
    unsplit = submission.outcome.group.dispatches if submission.chosen and submission.change else ()
    return [*submission.tuned.group.dispatches, *unsplit]


def _prove(compiler: Compiler, plan: Plan, submissions: Sequence[Submission], current: _Texts) -> None:
    """If they fail to compile together, each is tried alone to find the one at fault."""
    staged, accepted = _staged(submissions, current), [each for each in submissions if each.accepted]
    library = read_library(loadable(staged.spec))
    claims = []
    for submission, dispatches in zip(
        accepted, _deployed(compiler, plan, accepted, staged.splits), strict=True
    ):
        if isinstance(dispatches, str):
            submission.fail(dispatches)
        elif submission.entry:
            claims.append((submission, (submission.entry, dispatches)))
    reasons: list[str] = []
    with contextlib.suppress(*COMPILE_FAILURES):
        reasons = obstacles(compiler, library, [claim for _, claim in claims])
    for index, (submission, claim) in enumerate(claims):
        try:
            reason = reasons[index] if reasons else obstacle(compiler, library, *claim)
        except COMPILE_FAILURES as error:
            reason = f"the spec fails with the entry in it: {shortened(error)}"
        if reason:
            submission.fail(reason)


def _prove_ranges(
    testbed: Testbed,
    destination: Destination,
    plan: Plan,
    submissions: Sequence[Submission],
    current: _Texts,
) -> None:
    """An op whose ranges cannot be seen to apply keeps its one entry."""
    ranged = [each for each in submissions if each.accepted and each.ranges]
    if not ranged:
        return
    reason, applied = obstacle_to_ranges(current.spec, destination.spec.path.absolute()), set()
    staged = current if reason else _staged(submissions, current)
    try:
        if not reason:
            with splitting(testbed.compiler, staged.splits) as compiler:
                applied = entries_applied(compiler, plan.workload.source, read_library(loadable(staged.spec)))
    except COMPILE_FAILURES as error:
        reason = f"the program fails with them: {shortened(error)}"
    for each in ranged:
        names = range_names(staged.spec, each.entry.name) if each.entry else []
        if reason or not applied.issuperset(f"match_{name}" for name in names):
            each.ranges = ()
            each.remark = f"it has no entries for ranges of sizes, because {reason or 'they do not apply'}"


def _deployed(
    compiler: Compiler, plan: Plan, submissions: Sequence[Submission], splits: str
) -> list[Sequence[Dispatch] | str]:
    """The dispatches of each, as the workload has them with all of its `splits`, or why it has none."""
    groups = [submission.tuned.group for submission in submissions]
    if not (groups and splits_anything(splits)) or plan.program.dump:
        return [group.dispatches for group in groups]
    try:
        with splitting(compiler, splits) as own:
            dispatches = program_of(own, plan.workload).dispatches
    except (InputError, *COMPILE_FAILURES) as error:
        return [f"the program fails with its reductions split: {shortened(error)}"] * len(groups)
    names = [entry_name(group.problem) for group in groups]
    return [
        [d for d in dispatches if d.problem and entry_name(d.problem) == name]
        or f"with its reductions split, the program no longer has {name}"
        for name in names
    ]


def _staged(submissions: Sequence[Submission], current: _Texts) -> _Texts:
    accepted = [each for each in submissions if each.accepted]
    splits = staged_splits(current.splits, [each.change for each in accepted])
    spec = without_entries(current.spec, orphans(current.splits, splits))
    spec = with_entries(spec, [each.entry for each in accepted if each.entry])
    for each in accepted:
        if each.entry and (each.ranges or range_names(spec, each.entry.name)):
            choices = [winner.choice for winner in each.ranges]
            spec = with_ranges(spec, each.entry.name, each.tuned.group.problem, each.target, choices)
    return _Texts(spec, splits)
