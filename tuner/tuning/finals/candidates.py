"""Decides who enters the finals."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tuner.errors import TunerError
from tuner.schedules.space import attributes_of, config_of, violation
from tuner.specs.attribution import entries_seen, instrumented
from tuner.specs.notes import Note, read_knobs, read_note
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.library import Entry, Library
from tuner.toolchain.builds import configure
from tuner.toolchain.compiler import Compiler
from tuner.tuning.finals.ranking import Candidate, Role
from tuner.tuning.plan import DispatchGroup, program_of
from tuner.tuning.search.context import Context
from tuner.tuning.trials.baseline import job_for
from tuner.tuning.trials.loop import spec_for
from tuner.values.config import Config
from tuner.values.dispatch import Program
from tuner.values.measurement import Trial
from tuner.workloads.workload import Workload


@dataclass(frozen=True)
class Incumbent:
    """The entry of the user's spec that configures a group today. A hand-written one has no `note`."""

    candidate: Candidate
    note: Note | None


def leaders(
    context: Context, group: DispatchGroup, trials: Sequence[Trial], default_digest: str, count: int
) -> list[Candidate]:
    """The fastest distinct kernels, fastest first."""
    timed = [
        (t.measurement.time_us, t.measurement.kernel.digest, t.config)
        for t in trials
        if t.config and t.measurement.time_us and t.measurement.kernel
    ]
    configs: dict[str, Config] = {}
    for _, digest, config in sorted(timed, key=lambda trial: trial[0]):
        if digest != default_digest:
            configs.setdefault(digest, config)
    return [_own(context, group, config) for config in list(configs.values())[:count]]


def hand_written(context: Context, group: DispatchGroup, trials: Sequence[Trial]) -> list[Candidate]:
    """Each `--candidate` that worked, and its knobs as an entry of ours, which can be written to the spec."""
    found = []
    for label in dict.fromkeys(
        t.label for t in trials if t.label in context.candidates and t.measurement.time_us
    ):
        library = context.candidates[label]
        entry = _taker(context, group, library)
        config = _knobs(context, group, library, entry) if entry else None
        found.append(_contender(context, group, "hand_written", label, library.text, config))
        found += [_own(context, group, config)] if config else []
    return found


def incumbent(context: Context, group: DispatchGroup, library: Library) -> Incumbent | None:
    entry = _taker(context, group, library)
    if entry is None:
        return None
    config = _knobs(context, group, library, entry)
    note = read_note(library.comment_of(entry))
    return Incumbent(_contender(context, group, "incumbent", entry.name, library.text, config), note)


def ukernel_program(context: Context, workload: Workload) -> Program | None:
    """The workload as it is with IREE's hand-written kernels on. The flag acts before dispatches exist."""
    if not context.target.traits.ukernel_flag or any(
        flag.startswith(context.target.traits.ukernel_flag) for flag in context.compiler.user_flags
    ):
        return None
    with contextlib.suppress(TunerError):
        return program_of(_with_ukernels(context), workload)
    return None


def ukernel(context: Context, group: DispatchGroup, program: Program | None) -> list[Candidate]:
    twins = {dispatch.name: dispatch for dispatch in (program.dispatches if program else ())}
    jobs = {
        dispatch.name: replace(job_for(context, twin, None, patient=True), compiler=_with_ukernels(context))
        for dispatch in group.dispatches
        if (twin := twins.get(dispatch.name)) and twin.buffers == dispatch.buffers
    }
    return (
        [Candidate("ukernel", context.target.traits.ukernel_flag, jobs=jobs)]
        if len(jobs) == len(group.dispatches)
        else []
    )


def _with_ukernels(context: Context) -> Compiler:
    return Compiler(context.target, (*context.compiler.user_flags, context.target.traits.ukernel_flag))


def _own(context: Context, group: DispatchGroup, config: Config) -> Candidate:
    # The very text of its trial, so that the cache has the kernel.
    text = spec_for(context, group.problem, config).text
    return _contender(context, group, "config", str(config), text, config)


def _contender(
    context: Context, group: DispatchGroup, role: Role, label: str, spec: str, config: Config | None
) -> Candidate:
    dispatches = (*group.dispatches, *(group.other_matches if role == "config" else ()))
    return Candidate(
        role, label, config, {d.name: job_for(context, d, spec, patient=True) for d in dispatches}
    )


def _taker(context: Context, group: DispatchGroup, library: Library) -> Entry | None:
    if not library.entries:
        return None
    configured = configure(context.compiler, group.dispatches[0].executable, instrumented(library))
    return next(iter(entries_seen(library, configured)), None)


def _knobs(context: Context, group: DispatchGroup, library: Library, entry: Entry) -> Config | None:
    """From the attributes, which an edit may have changed, and for a script from its comment."""
    stated = read_knobs(library.comment_of(entry))
    lowering = lowering_of(library, entry)
    legal = stated and violation(group.problem, context.target, stated) is None
    if stated and legal and attributes_of(group.problem, context.target, stated) == lowering:
        return stated
    config = config_of(group.problem, context.target, lowering) if lowering else None
    return config if config and violation(group.problem, context.target, config) is None else None
