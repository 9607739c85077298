"""Writes entries with no search, from the knobs that a user gives and the cost model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tuner.cost.prior import prior_us
from tuner.errors import COMPILE_FAILURES, InputError, TunerError
from tuner.schedules.nearest import completions
from tuner.specs.blocks import free_name, own_body, render_library, with_entry
from tuner.specs.entries import RenderedEntry, entry_name, render_entry
from tuner.specs.notes import Note, read_note
from tuner.specs.proof import obstacle
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import SpecFile, loadable
from tuner.specs.support import buildable_kinds
from tuner.toolchain.builds import PATIENT_CPU_SECONDS, BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.values.config import Config
from tuner.values.dispatch import Dispatch
from tuner.values.problem import Problem

# The knobs that the cost model chose are chosen again this often, if the compiler refuses them.
_ATTEMPTS = 4


@dataclass(frozen=True)
class Generated:
    problem: Problem
    config: Config
    dispatches: tuple[Dispatch, ...]


def choose(
    compiler: Compiler,
    problem: Problem,
    dispatches: Sequence[Dispatch],
    given: Config,
    schedule: str,
    warn: Callable[[str], None],
) -> Generated:
    """The cost model's best config that has the `given` knobs and compiles in every dispatch."""
    target = compiler.target

    def rank(configs: Sequence[Config]) -> list[Config]:
        return [configs[index] for index in np.argsort(prior_us(problem, target, configs), kind="stable")]

    def compile_with(spec: str) -> None:
        for dispatch in dispatches:
            build(BuildJob(compiler, dispatch.executable, spec, "kernel", PATIENT_CPU_SECONDS))

    kinds = buildable_kinds(problem, target, schedule, compile_with, warn)
    faults = []
    for config in islice(completions(problem, target, given, kinds, rank), _ATTEMPTS):
        try:
            compile_with(render_library([render_entry(problem, target, config)]))
        except COMPILE_FAILURES as error:
            faults.append(f"IREE cannot compile {config}: {error}")
        else:
            return Generated(problem, config, tuple(dispatches))
    raise (InputError if given else TunerError)(faults[0])


def write_generated(spec: SpecFile, generated: Sequence[Generated]) -> list[RenderedEntry]:
    """Changes nothing unless every entry applies in the final text."""
    target = spec.compiler.target
    note = Note(target.name, target.arch, iree_version(), "unranked")
    with spec.locked():
        text, entries = spec.read(), []
        for item in generated:
            name = free_name(text, entry_name(item.problem))
            old = read_note(own_body(text, name) or "")
            if old and old.source == "measured":
                raise InputError(
                    f"{spec.path} has a measured entry for {name}; remove it, or write another file"
                )
            entries.append(render_entry(item.problem, target, item.config, note, name))
            text = with_entry(text, entries[-1])
        library = read_library(loadable(text))
        for item, entry in zip(generated, entries, strict=True):
            if reason := obstacle(spec.compiler, library, entry, item.dispatches):
                raise TunerError(f"{entry.name} was not written: {reason}")
        spec.write(text)
    return entries
