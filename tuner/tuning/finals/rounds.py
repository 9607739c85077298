"""Re-times the leaders in turns with the default and the incumbent, in every dispatch of their group."""

from collections.abc import Sequence

from tuner.errors import COMPILE_FAILURES
from tuner.log import log
from tuner.toolchain.builds import Build, BuildJob
from tuner.tuning.finals.checking import with_last_checks
from tuner.tuning.finals.ranking import Candidate, Finalist, mean_samples, wrong_numbers
from tuner.tuning.messages import DispatchWarning, Warn, shortened
from tuner.tuning.plan import DispatchGroup
from tuner.tuning.trials.evaluator import Evaluator
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.measurement import NumbersCheck, Source, worst
from tuner.values.numbers import figure
from tuner.values.result import lengths_text

_DROPPED = "a candidate for {} crashed or hung when it was timed again, and is out of the comparison"


def run_finals(
    testbed: Testbed,
    group: DispatchGroup,
    evaluators: Sequence[Evaluator],
    candidates: Sequence[Candidate],
    warn: Warn,
) -> list[Finalist]:
    """`evaluators` are those of the group's dispatches, then of its other matches. The default comes first.

    A candidate whose kernels are all those of an earlier one is left out of the ranking.
    """
    default = Candidate("default")
    faults: dict[Candidate, str] = {}
    samples: dict[Candidate, list[dict[int, tuple[float, ...]]]] = {c: [] for c in (default, *candidates)}
    digests: dict[Candidate, dict[str, str]] = {c: {} for c in samples}
    checks: dict[Candidate, dict[str, NumbersCheck]] = {c: {} for c in samples}
    built = _build_all(testbed, evaluators, candidates)
    for position, evaluator in enumerate(evaluators):
        name, baseline = evaluator.dispatch.name, evaluator.baseline()
        where = f" in {name}" if len(evaluators) > 1 else ""
        is_raced = position < len(group.dispatches)
        label = group.labels[position] if is_raced else name
        builds = {default: baseline.build} if baseline.build and baseline.time_us else {}
        if baseline.failure:
            faults.setdefault(default, baseline.failure + where)
            warn(DispatchWarning("IREE's default fails for {}", label, f"it {baseline.failure}"))
        if baseline.check and baseline.check.fault:
            checks[default][name] = baseline.check
            faults.setdefault(default, wrong_numbers(baseline.check, where))
        for candidate in (c for c in candidates if c not in faults and name in c.jobs):
            build = built[candidate, name]
            if isinstance(build, str):
                faults[candidate] = build + where
                continue
            # A race checks its entrants, so they need no trial before it.
            outcome = evaluator.known(build) if is_raced else evaluator.assess(build, candidate.config)
            if outcome and not outcome.time_us:
                faults[candidate] = f"fails with {outcome.status} ({shortened(outcome.error)}){where}"
                continue
            builds[candidate], digests[candidate][name] = build, build.kernel.digest
            checks[candidate][name] = NumbersCheck(outcome.checked_on if outcome else None)
        if not (is_raced and builds):
            continue
        if default in builds:
            digests[default][name] = builds[default].kernel.digest
        runners: dict[str, tuple[Build, Config | None]] = {}
        for candidate, build in builds.items():
            runners.setdefault(build.kernel.digest, (build, candidate.config))
        timings = dict(zip(runners, evaluator.race(list(runners.values())), strict=True))
        for candidate, build in builds.items():
            by_length = timings[build.kernel.digest]
            samples[candidate].append({length: timed.samples_us for length, timed in by_length.items()})
            check = worst(timed.check for timed in by_length.values())
            checks[candidate][name] = worst([check, checks[candidate].get(name, check)])
            if check.fault:
                faults.setdefault(candidate, wrong_numbers(check, where))
            if failure := next((timed.failure for timed in by_length.values() if timed.failure), ""):
                failure = shortened(failure)
                faults.setdefault(candidate, f"fails in the finals{where} ({failure})")
                warn(DispatchWarning(_DROPPED, label, f"{failure} ({candidate.name})"))

    ranking: list[Finalist] = []
    for candidate, own in samples.items():
        duplicates = [
            s
            for s in ranking
            if all(s.digests.get(d.name) == digests[candidate].get(d.name) for d in group.dispatches)
            and s.candidate.role != "hand_written"
        ]
        if candidate in faults or candidate.role in ("default", "incumbent") or not duplicates:
            calls = tuple(dispatch.calls or 1 for dispatch in group.dispatches)
            fault = faults.get(candidate, "")
            means = tuple(mean_samples(list(each.values())) for each in own)
            ranking.append(
                Finalist(candidate, means, calls, fault, digests[candidate], checks[candidate], tuple(own))
            )
    checked = {finalist.candidate: finalist for finalist in with_last_checks(testbed, evaluators, ranking)}
    for finalist in (checked.get(own.candidate, own) for own in ranking):
        result = finalist.fault or _times(finalist, testbed.hardware.source)
        if finalist.slower_at:
            result += f", slower than IREE's default at length {lengths_text(finalist.slower_at)}"
        if finalist.candidate not in checked and not finalist.fault:
            result += ", not checked further because it cannot win"
        log.info("finals: %s; %s, for %s", result, finalist.candidate.name, group.labels[0])
    return list(checked.values())


def _times(finalist: Finalist, source: Source) -> str:
    """Those of each dispatch, and of the first at each length if it has several."""
    times = (finalist.time_us(index) for index in range(len(finalist.samples_us)))
    lengths = next(iter(finalist.by_length_us), {})
    each = [f"{figure(finalist.at(length).time_us(0) or 0)} at length {length}" for length in lengths]
    text = f"{', '.join(figure(time_us) for time_us in times if time_us)} µs {source}"
    return f"{text} ({', '.join(each)})" if len(each) > 1 else text


def _build_all(
    testbed: Testbed, evaluators: Sequence[Evaluator], candidates: Sequence[Candidate]
) -> dict[tuple[Candidate, str], Build | str]:
    """Each candidate's build for each dispatch, or what is wrong with it. It takes the baselines too."""
    jobs = {(candidate, name): job for candidate in candidates for name, job in candidate.jobs.items()}

    def build(job: BuildJob) -> Build | str:
        try:
            return testbed.workers.build(job)
        except COMPILE_FAILURES as error:
            return f"does not compile ({shortened(error)})"

    with testbed.threads(min(len(evaluators) + len(jobs), 2 * testbed.workers.slots)) as threads:
        baselines = [threads.submit(evaluator.baseline) for evaluator in evaluators]
        built = dict(zip(jobs, threads.map(build, jobs.values()), strict=True))
        for baseline in baselines:
            baseline.result()
    return built
