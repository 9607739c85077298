"""Writes entries with no search, from the knobs that a user gives and the cost model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tuner.cost.prior import prior_us
from tuner.errors import COMPILE_FAILURES, InputError, TunerError
from tuner.schedules.nearest import completions
from tuner.specs.blocks import free_name, own_body, render_library, with_entries
from tuner.specs.diagnostics import compiler_message, unusable
from tuner.specs.entries import entry_name, render_entry
from tuner.specs.incumbents import HAND_WRITTEN, holders
from tuner.specs.notes import Note, read_note
from tuner.specs.proof import obstacles
from tuner.specs.ranges import range_names, with_ranges
from tuner.specs.reading.library import read_library
from tuner.specs.spec_file import SpecFile, loadable
from tuner.specs.splits.split_file import SplitFile
from tuner.specs.support import buildable_kinds
from tuner.toolchain.builds import PATIENT_CPU_SECONDS, BuildJob, build
from tuner.toolchain.compiler import Compiler
from tuner.toolchain.installation import iree_version
from tuner.values.config import Config
from tuner.values.dispatch import Dispatch
from tuner.values.measurement import NumbersCheck, worst
from tuner.values.problem import Problem
from tuner.values.result import Skipped
from tuner.values.split import splits_beside
from tuner.workers.emulated import Checker, no_emulator_for

# The knobs that the cost model chose are chosen again this often, if they do not compile or are wrong.
_ATTEMPTS = 4


@dataclass(frozen=True)
class Generated:
    problem: Problem
    config: Config
    dispatches: tuple[Dispatch, ...]
    check: NumbersCheck


def choose(
    compiler: Compiler,
    problem: Problem,
    dispatches: Sequence[Dispatch],
    given: Config,
    schedule: str,
    check: Checker,
    warn: Callable[[str], None],
) -> Generated:
    """The cost model's best config that has the `given` knobs and is not wrong in any dispatch."""
    target = compiler.target

    def rank(configs: Sequence[Config]) -> list[Config]:
        return [configs[index] for index in np.argsort(prior_us(problem, target, configs), kind="stable")]

    def compile_with(spec: str) -> None:
        for dispatch in dispatches:
            build(BuildJob(compiler, dispatch.executable, spec, "kernel", PATIENT_CPU_SECONDS))

    kinds = buildable_kinds(problem, target, schedule, compile_with, warn)
    faults, wrong = [], False
    for config in islice(completions(problem, target, given, kinds, rank), _ATTEMPTS):
        spec = render_library([render_entry(problem, target, config)])
        try:
            # The emulator's check compiles it too.
            if no_emulator_for(target):
                compile_with(spec)
            found = worst(check(dispatch, spec) for dispatch in dispatches)
        except COMPILE_FAILURES as error:
            faults.append(f"IREE cannot compile {config}: {error}")
            continue
        if not found.fault:
            return Generated(problem, config, tuple(dispatches), found)
        faults.append(f"{config} computes wrong numbers: {found.fault}")
        warn(f"{entry_name(problem)}: {faults[-1]}")
        wrong = True
    raise (InputError if given and not wrong else TunerError)(faults[0])


def write_generated(
    spec: SpecFile, generated: Sequence[Generated]
) -> tuple[dict[str, Generated], list[Skipped]]:
    """Returns what was written by their entries' names, and the ops left to an entry that the file has.

    Changes nothing unless every entry applies in the final text.
    """
    compiler, target = spec.compiler, spec.compiler.target
    SplitFile(splits_beside(spec.path), compiler).verify()

    def stage(current: str) -> tuple[str, tuple[dict[str, Generated], list[Skipped]]]:
        written, claims, skipped = {}, [], []
        try:
            held = holders(compiler, current, [item.dispatches for item in generated])
        except COMPILE_FAILURES as error:
            raise unusable(spec.path, error) from None
        for item, own in zip(generated, held, strict=True):
            name = free_name(current, entry_name(item.problem))
            old = read_note(own_body(current, name) or "")
            if old and old.source == "measured":
                raise InputError(
                    f"{spec.path} has a measured entry for {name}; remove it, or write another file"
                )
            if holder := next((each for each in own if each.source in (HAND_WRITTEN, "measured")), None):
                skipped.append(Skipped(entry_name(item.problem), holder.stays()))
                continue
            written[name] = item
            note = Note(target.name, target.arch, iree_version(), "unranked", checked_on=item.check.on)
            claims.append((render_entry(item.problem, target, item.config, note, name), item.dispatches))
        text = with_entries(current, [entry for entry, _ in claims])
        # A replaced entry's size ranges would go on shadowing the new one.
        for name, item in written.items():
            if range_names(text, name):
                text = with_ranges(text, name, item.problem, target, [])
        try:
            reasons = obstacles(compiler, read_library(loadable(text)), claims)
        except COMPILE_FAILURES as error:
            raise TunerError(
                f"{spec.path} is unchanged, because IREE refuses it with the new entries added:"
                f" {compiler_message(error)}"
            ) from None
        for (entry, _), reason in zip(claims, reasons, strict=True):
            if reason:
                raise TunerError(f"{entry.name} was not written: {reason}")
        return text, (written, skipped)

    return spec.update(stage)
