"""The last checks of the finalists that could win: in the emulator, or on a device at awkward lengths."""

from collections.abc import Sequence
from dataclasses import replace

from tuner.toolchain.builds import BuildJob
from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.finals.ranking import Finalist, wrong_numbers
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import NumbersCheck, worst
from tuner.workers.emulated import no_emulator_for


def with_last_checks(
    testbed: Testbed, evaluators: Sequence[Evaluator], ranking: Sequence[Finalist]
) -> list[Finalist]:
    """What is behind the first right one cannot win, and leaves the ranking unchecked.

    Behind a script or a kernel, the first right config still can, by the margin that those need.
    """
    default = ranking[0]
    if not _has_last_checks(testbed, evaluators):
        return [_held_to(default, finalist) for finalist in ranking]
    sound = [finalist for finalist in ranking if not finalist.fault and finalist.samples_us]
    contenders = [finalist for finalist in sound if finalist.candidate.role in ("config", "ukernel")]
    rivals = [finalist for finalist in sound if finalist not in contenders]
    with testbed.threads(1) as thread:
        checked_rivals = thread.submit(lambda: [_checked(testbed, evaluators, rival) for rival in rivals])
        results, configs_only = [], False
        for contender in sorted(contenders, key=lambda finalist: finalist.total_us):
            is_longer = needs_margin(contender.candidate.config)
            if configs_only and is_longer:
                continue
            # The default holds it back only if it is right itself.
            if _held_to(default, contender).slower_at and not checked_rivals.result()[0].fault:
                results.append(_held_to(default, contender))
                continue
            results.append(_checked(testbed, evaluators, contender))
            if results[-1].checked_on and contender.candidate.role == "config":
                if not is_longer:
                    break
                configs_only = True
        done = {finalist.candidate: finalist for finalist in (*checked_rivals.result(), *results)}
    kept = (f for f in ranking if f.candidate in done or f not in contenders or f.candidate.role == "ukernel")
    return [done.get(finalist.candidate, finalist) for finalist in kept]


def last_check(
    testbed: Testbed,
    evaluator: Evaluator,
    digest: str,
    job: BuildJob,
    raced: NumbersCheck,
    rebuilt: Dispatch | None = None,
) -> NumbersCheck:
    """All that is known of a kernel's numbers. `raced` is what its race found."""
    if testbed.measuring:
        return worst([raced, evaluator.check_awkward(digest, job)]) if evaluator.dispatch.awkward else raced
    return raced if no_emulator_for(testbed.target) else evaluator.emulate(digest, job, rebuilt)


def _has_last_checks(testbed: Testbed, evaluators: Sequence[Evaluator]) -> bool:
    if testbed.measuring:
        return any(evaluator.dispatch.awkward for evaluator in evaluators)
    return not no_emulator_for(testbed.target)


def _held_to(default: Finalist, finalist: Finalist) -> Finalist:
    if default.fault or finalist.fault or not default.samples_us or finalist.candidate.role != "config":
        return finalist
    return replace(finalist, slower_at=finalist.lengths_lost_to(default))


def _checked(testbed: Testbed, evaluators: Sequence[Evaluator], finalist: Finalist) -> Finalist:
    candidate = finalist.candidate
    checks: dict[str, NumbersCheck] = {}
    for evaluator in evaluators:
        name = evaluator.dispatch.name
        if name not in finalist.digests:
            continue
        job = candidate.jobs.get(name) or testbed.job(evaluator.dispatch, None, patient=True)
        raced, rebuilt = finalist.checks[name], candidate.rebuilt.get(name)
        checks[name] = last_check(testbed, evaluator, finalist.digests[name], job, raced, rebuilt)
        if checks[name].fault:
            fault = wrong_numbers(checks[name], f" in {name}" if len(evaluators) > 1 else "")
            return replace(finalist, checks=checks, fault=fault)
    return replace(finalist, checks=checks)
