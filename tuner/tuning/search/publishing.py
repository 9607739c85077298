"""Writes a workload's winners into the spec, once the final text has been seen to work."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.errors import COMPILE_FAILURES
from tuner.specs.blocks import free_name, own_body, with_entry
from tuner.specs.entries import RenderedEntry, entry_name, render_entry
from tuner.specs.notes import Note, Origin, read_note
from tuner.specs.proof import obstacle
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import SpecFile, loadable
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.tuning.finals.selection import GroupResult
from tuner.tuning.plan import Plan
from tuner.tuning.progress import Progress
from tuner.tuning.search.end_to_end import check_end_to_end
from tuner.tuning.trials.hardware import Hardware
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dtypes import short_name
from tuner.values.naming import layout_text
from tuner.values.result import DispatchResult, EndToEnd

_NEVER_RUN = ("estimated", "unranked")


@dataclass(frozen=True)
class Destination:
    spec: SpecFile
    takes_estimates: bool


@dataclass
class _Submission:
    """An entry is written unless it has a `refusal`."""

    outcome: GroupResult
    entry: RenderedEntry | None = None
    refusal: str = ""
    failed: bool = False

    @property
    def accepted(self) -> bool:
        return self.entry is not None and not self.refusal

    def fail(self, reason: str) -> None:
        self.refusal, self.failed = reason, True


def publish(
    testbed: Testbed,
    destination: Destination,
    plan: Plan,
    outcomes: Sequence[GroupResult],
    progress: Progress,
) -> tuple[list[DispatchResult], EndToEnd | None]:
    progress.stage(f"Proving the spec on {plan.workload.name}")
    with destination.spec.locked():
        current = destination.spec.read()
        submissions = [_submit(testbed, destination, outcome, current) for outcome in outcomes]
        _prove(testbed.compiler, submissions, current)
        text = _staged(submissions, current)
        end_to_end = None
        if text != current or not plan.is_single_op:
            try:
                end_to_end = check_end_to_end(testbed, plan, loadable(text), progress)
            except COMPILE_FAILURES as error:
                end_to_end = EndToEnd(note=f"the whole program fails with the spec: {error}", failed=True)
            if end_to_end and end_to_end.failed:
                for submission in submissions:
                    if submission.accepted:
                        submission.fail(end_to_end.note)
        destination.spec.write(_staged(submissions, current))
    return [
        result for submission in submissions for result in _results(testbed.hardware, submission)
    ], end_to_end


def _submit(testbed: Testbed, destination: Destination, outcome: GroupResult, current: str) -> _Submission:
    best, problem = outcome.decision.best, outcome.group.problem
    if not (outcome.decision.wins and best and best.candidate.config):
        return _Submission(outcome)
    name = free_name(current, entry_name(problem))
    source: Origin = "measured" if testbed.measuring else "estimated"
    target = testbed.target
    note = Note(target.name, target.arch, iree_version(), source, outcome.default.time_us(0), best.time_us(0))
    submission = _Submission(outcome, render_entry(problem, target, best.candidate.config, note, name))
    replaced = own_body(current, name)
    displaced = [
        *([outcome.incumbent.note] if outcome.incumbent else []),
        *([read_note(replaced)] if replaced else []),
    ]
    if replaced != own_body(outcome.spec_before, name):
        submission.refusal = "its entry changed during the finals; run the command again to compare with it"
    elif not testbed.measuring and any(old is None or old.source not in _NEVER_RUN for old in displaced):
        submission.refusal = "an estimate never replaces a measured, ported or hand-written entry"
    elif not testbed.measuring and not destination.takes_estimates:
        submission.refusal = "an estimated winner enters an existing spec only with --accept-estimate"
    return submission


def _prove(compiler: Compiler, submissions: Sequence[_Submission], current: str) -> None:
    library = read_library(loadable(_staged(submissions, current)))
    for submission in submissions:
        if submission.entry and submission.accepted:
            try:
                reason = obstacle(compiler, library, submission.entry, submission.outcome.group.dispatches)
            except COMPILE_FAILURES as error:
                reason = f"the spec fails with the entry in it: {error}"
            if reason:
                submission.fail(reason)


def _staged(submissions: Sequence[_Submission], text: str) -> str:
    for submission in submissions:
        if submission.entry and submission.accepted:
            text = with_entry(text, submission.entry)
    return text


def _results(hardware: Hardware, submission: _Submission) -> list[DispatchResult]:
    outcome = submission.outcome
    best, problem = outcome.decision.best, outcome.group.problem
    lead = "written: " if submission.accepted else "not written: "
    stays = best is not None and best.candidate.role == "incumbent"
    entry = (
        submission.entry.body
        if submission.entry
        else stays and own_body(outcome.spec_before, entry_name(problem))
    )
    return [
        DispatchResult(
            name=label,
            source=hardware.source,
            default_us=outcome.default.time_us(index),
            best_us=best.time_us(index) if best else None,
            config=best.candidate.config if best else None,
            trials=() if index else outcome.trials,
            written=submission.accepted,
            verdict="; ".join([lead + (submission.refusal or outcome.decision.text), *outcome.remarks]),
            entry=entry or "",
            layout=layout_text(problem),
            dtype=short_name(problem.dtype),
            flops=problem.flops,
            peak_tflops=hardware.target.peak_tflops.get(short_name(problem.dtype)),
            calls=dispatch.calls,
            failed=submission.failed or outcome.decision.failed,
        )
        for index, (label, dispatch) in enumerate(
            zip(outcome.group.labels, outcome.group.dispatches, strict=True)
        )
    ]
