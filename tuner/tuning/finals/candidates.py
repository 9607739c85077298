"""Decides who enters the finals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tuner.errors import COMPILE_FAILURES, InputError
from tuner.schedules.space import attributes_of, config_of, violation
from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.entries import render_entry
from tuner.specs.marked import marked_entry
from tuner.specs.notes import read_knobs
from tuner.specs.ranges import unspecialized
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.library import Entry, Library
from tuner.toolchain.builds import configure
from tuner.toolchain.compiler import Compiler
from tuner.tuning.finals.ranking import Candidate, Role
from tuner.tuning.plan import DispatchGroup, program_of
from tuner.tuning.trials.testbed import Testbed
from tuner.values.config import Config
from tuner.values.dispatch import Program
from tuner.values.measurement import Trial
from tuner.workloads.workload import Workload


def leaders(
    testbed: Testbed, group: DispatchGroup, trials: Sequence[Trial], default_digest: str
) -> Iterator[Config]:
    """The fastest distinct kernels, fastest first. A config from an earlier run may have become illegal."""
    timed = [
        (t.measurement.time_us, t.measurement.kernel.digest, t.config)
        for t in trials
        if t.config and t.measurement.time_us and t.measurement.kernel
    ]
    seen = {default_digest}
    for _, digest, config in sorted(timed, key=lambda trial: trial[0]):
        if digest not in seen and not violation(group.problem, testbed.target, config):
            seen.add(digest)
            yield config


def hand_written(
    testbed: Testbed, group: DispatchGroup, trials: Sequence[Trial], specs: Mapping[str, Library]
) -> list[Candidate]:
    """Each `--candidate` that worked, and its knobs as an entry of ours, which can be written to the spec."""
    found = []
    for label in dict.fromkeys(t.label for t in trials if t.label in specs and t.measurement.time_us):
        library = specs[label]
        entry = _taker(testbed, group, library)
        config = _knobs(testbed, group, library, entry) if entry else None
        found.append(_candidate(testbed, group, "hand_written", label, unspecialized(library.text), config))
        found += [own(testbed, group, config)] if config else []
    return found


def incumbent(testbed: Testbed, group: DispatchGroup, library: Library) -> Candidate | None:
    """The entry of the user's spec that configures the group today."""
    entry = _taker(testbed, group, library)
    if entry is None:
        return None
    config = _knobs(testbed, group, library, entry)
    return _candidate(testbed, group, "incumbent", entry.name, unspecialized(library.text), config)


def ukernel_program(testbed: Testbed, workload: Workload) -> Program | None:
    """The workload as it is with IREE's hand-written kernels on. The flag acts before dispatches exist."""
    flag = testbed.target.traits.ukernel_flag
    if not flag or any(given.startswith(flag) for given in testbed.compiler.user_flags):
        return None
    try:
        return program_of(_with_ukernels(testbed), workload)
    except (InputError, *COMPILE_FAILURES):
        return None


def ukernel(testbed: Testbed, group: DispatchGroup, program: Program | None) -> list[Candidate]:
    rebuilt = {dispatch.name: dispatch for dispatch in (program.dispatches if program else ())}
    jobs = {
        dispatch.name: replace(testbed.job(other, None, patient=True), compiler=_with_ukernels(testbed))
        for dispatch in group.dispatches
        if (other := rebuilt.get(dispatch.name))
        and (other.buffers, other.launch.sizes) == (dispatch.buffers, dispatch.launch.sizes)
    }
    return (
        [Candidate("ukernel", testbed.target.traits.ukernel_flag, jobs=jobs, rebuilt=rebuilt)]
        if len(jobs) == len(group.dispatches)
        else []
    )


def _with_ukernels(testbed: Testbed) -> Compiler:
    return Compiler(testbed.target, (*testbed.compiler.user_flags, testbed.target.traits.ukernel_flag))


def own(testbed: Testbed, group: DispatchGroup, config: Config) -> Candidate:
    # The very text of its trial, so that the cache has the kernel.
    text = marked_entry(render_entry(group.problem, testbed.target, config)).text
    return _candidate(testbed, group, "config", str(config), text, config)


def _candidate(
    testbed: Testbed, group: DispatchGroup, role: Role, label: str, spec: str, config: Config | None
) -> Candidate:
    dispatches = (*group.dispatches, *(group.other_matches if role == "config" else ()))
    return Candidate(role, label, config, {d.name: testbed.job(d, spec, patient=True) for d in dispatches})


def _taker(testbed: Testbed, group: DispatchGroup, library: Library) -> Entry | None:
    if not library.entries:
        return None
    configured = configure(testbed.compiler, group.dispatches[0].executable, instrumented(library))
    return next(iter(entries_seen(library, configured)), None)


def _knobs(testbed: Testbed, group: DispatchGroup, library: Library, entry: Entry) -> Config | None:
    """From the attributes, which an edit may have changed, and for a script from its comment."""
    stated = read_knobs(library.comment_of(entry))
    lowering = lowering_of(library, entry)
    legal = stated and violation(group.problem, testbed.target, stated) is None
    if stated and legal and attributes_of(group.problem, testbed.target, stated) == lowering:
        return stated
    config = config_of(group.problem, testbed.target, lowering) if lowering else None
    return config if config and violation(group.problem, testbed.target, config) is None else None
