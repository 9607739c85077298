"""Re-times the leaders in turns with the default and the incumbent, in every dispatch of their group."""

from collections.abc import Sequence
from functools import partial

from tuner.errors import COMPILE_FAILURES
from tuner.toolchain.builds import Build
from tuner.tuning.context import Context
from tuner.tuning.evaluator import Evaluator
from tuner.tuning.plan import Group
from tuner.tuning.standings import Contender, Standing, spread
from tuner.tuning.trials import threads_for
from tuner.values.config import Config

_NOISY = 0.05


def run_finals(
    context: Context, group: Group, evaluators: Sequence[Evaluator], contenders: Sequence[Contender]
) -> list[Standing]:
    """`evaluators` are those of the group's dispatches, then of its bystanders. The default comes first.

    A contender whose kernels are all those of an earlier one gets no standing.
    """
    default = Contender("default")
    faults: dict[Contender, str] = {}
    samples: dict[Contender, list[tuple[float, ...]]] = {c: [] for c in (default, *contenders)}
    digests: dict[Contender, list[str]] = {c: [] for c in samples}
    for position, evaluator in enumerate(evaluators):
        name, baseline = evaluator.dispatch.name, evaluator.baseline()
        where = f" in {name}" if len(evaluators) > 1 else ""
        builds = {default: baseline.build} if baseline.build and baseline.time_us else {}
        if baseline.fault:
            faults.setdefault(default, baseline.fault + where)
        present = [c for c in contenders if c not in faults and name in c.jobs]
        with threads_for(context, len(present)) as threads:
            for contender, outcome in zip(
                present, threads.map(partial(_qualify, context, evaluator), present), strict=True
            ):
                if isinstance(outcome, str):
                    faults[contender] = outcome + where
                else:
                    builds[contender] = outcome
        if position >= len(group.dispatches) or not builds:
            continue
        runners: dict[str, tuple[Build, Config | None]] = {}
        for contender, build in builds.items():
            runners.setdefault(build.kernel.digest, (build, contender.config))
        timings = dict(zip(runners, evaluator.race(list(runners.values())), strict=True))
        for contender, build in builds.items():
            timed = timings[build.kernel.digest]
            samples[contender].append(timed.samples_us)
            digests[contender].append(build.kernel.digest)
            if timed.mismatch:
                faults.setdefault(contender, f"computes wrong numbers{where}: {timed.mismatch}")
        if (noise := min(spread(timed.samples_us) for timed in timings.values())) > _NOISY:
            context.warn(
                f"the times of {name} vary by {noise:.0%} from round to round; the device may be busy"
            )

    standings: list[Standing] = []
    for contender, own in samples.items():
        twins = [
            s
            for s in standings
            if digests[s.contender] == digests[contender] and s.contender.role != "candidate"
        ]
        if contender in faults or contender.role in ("default", "incumbent") or not twins:
            calls = tuple(dispatch.calls or 1 for dispatch in group.dispatches)
            standings.append(Standing(contender, tuple(own), calls, faults.get(contender, "")))
    return standings


def _qualify(context: Context, evaluator: Evaluator, contender: Contender) -> Build | str:
    """The build, or what is wrong with it. A crash costs one contender here, and all in the race."""
    try:
        build = context.workers.build(contender.jobs[evaluator.dispatch.name])
    except COMPILE_FAILURES as error:
        return f"does not compile ({error})"
    outcome = evaluator.assess(build, contender.config)
    return build if outcome.time_us else f"fails with {outcome.status} ({outcome.error})"
