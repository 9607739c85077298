"""With no device, executes finalists in the emulator, so that none wins on its estimate alone."""

from collections.abc import Sequence
from dataclasses import replace

from tuner.tuning.finals.margin import needs_margin
from tuner.tuning.finals.ranking import Finalist, wrong_numbers
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed


def emulated(
    testbed: Testbed, evaluators: Sequence[Evaluator], ranking: Sequence[Finalist]
) -> list[Finalist]:
    """Estimates have no noise, so what is behind the first right one cannot win, and leaves unexecuted.

    Behind a script or a kernel, the first right config still can, by the margin that those need.
    """

    def checked(finalist: Finalist) -> Finalist:
        candidate, checks = finalist.candidate, {}
        for evaluator in evaluators:
            name = evaluator.dispatch.name
            if name in finalist.digests:
                job = candidate.jobs.get(name) or testbed.job(evaluator.dispatch, None)
                checks[name] = evaluator.emulate(finalist.digests[name], job, candidate.rebuilt.get(name))
                if checks[name].fault:
                    fault = wrong_numbers(checks[name], f" in {name}" if len(evaluators) > 1 else "")
                    return replace(finalist, checks=checks, fault=fault)
        return replace(finalist, checks=checks)

    sound = [finalist for finalist in ranking if not finalist.fault and finalist.samples_us]
    contenders = [finalist for finalist in sound if finalist.candidate.role in ("config", "ukernel")]
    rivals = [finalist for finalist in sound if finalist not in contenders]
    with testbed.threads(1) as thread:
        checked_rivals = thread.submit(lambda: [checked(rival) for rival in rivals])
        results, configs_only = [], False
        for contender in sorted(contenders, key=lambda finalist: finalist.total_us):
            is_longer = needs_margin(contender.candidate.config)
            if configs_only and is_longer:
                continue
            results.append(checked(contender))
            if results[-1].checked_on and contender.candidate.role == "config":
                if not is_longer:
                    break
                configs_only = True
        done = {finalist.candidate: finalist for finalist in (*checked_rivals.result(), *results)}
    kept = (f for f in ranking if f.candidate in done or f not in contenders or f.candidate.role == "ukernel")
    return [done.get(finalist.candidate, finalist) for finalist in kept]
