"""Ports one entry: recovers its op and knobs, renders it anew, and compiles and checks it on a payload."""

import contextlib
from dataclasses import dataclass, field, replace
from itertools import islice

from tuner.errors import COMPILE_FAILURES, EmptySpaceError, InputError
from tuner.schedules.space import violation
from tuner.specs import entries
from tuner.specs.blocks import own_body, render_library
from tuner.specs.marked import marked_entry
from tuner.specs.notes import read_knobs, read_note
from tuner.specs.porting.drafts import Draft, draft
from tuner.specs.porting.families import rules_for
from tuner.specs.porting.forms import HEAD_SIZES, Form, dynamic_forms, forms_of, stand_ins, static_form
from tuner.specs.porting.knobs import OldKnobs, old_knobs
from tuner.specs.porting.nearest import candidates, changes, lowering_for
from tuner.specs.reading.annotations import Annotations, read_annotations
from tuner.specs.reading.evaluate import Reading, read_entry
from tuner.specs.reading.library import Entry, Library
from tuner.specs.reading.matched import Matched, matched_ops
from tuner.specs.reading.old_scripts import read_attention_script
from tuner.toolchain.builds import verify_spec
from tuner.toolchain.compile_pool import CompilePool
from tuner.toolchain.installation import is_installed_release
from tuner.values.lowering import Lowering, Tiling
from tuner.values.measurement import NumbersCheck
from tuner.values.problem import Problem
from tuner.workers.emulated import Checker, no_emulator_for

_ATTEMPTS = 5
_RESULT = 2  # among the operands of a product
_UNCHECKED = "kept as it is, but not compiled: its op cannot be built without the model, so run `tuner check`"
_REASONS_TO_DROP = (InputError, EmptySpaceError, *COMPILE_FAILURES)


@dataclass(eq=False)
class Port:
    """What becomes of one old entry. It is `kept` if we wrote it for this release, or else gets `drafts`.

    `changes` maps each change of its config to the cause, if known, and makes its status `adjusted`.
    `remarks` leave the status alone. If nothing is kept or drafted, they say why it was dropped.
    """

    old: Entry
    kept: entries.RenderedEntry | None = None
    drafts: list[Draft] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    kept_check: NumbersCheck = field(default_factory=NumbersCheck)

    @property
    def checks(self) -> list[NumbersCheck]:
        return [self.kept_check] if self.kept else [drafted.check for drafted in self.drafts]


class Porter:
    def __init__(self, pool: CompilePool, library: Library, check: Checker) -> None:
        self._pool = pool
        self._check = check
        self._library = library
        self._target = pool.compiler.target

    def port(self, entry: Entry) -> Port:
        port = Port(entry)
        try:
            if not self._keep(port):
                self._port(port)
        except _REASONS_TO_DROP as error:
            port.remarks.append(str(error))
        return port

    def _keep(self, port: Port) -> bool:
        """Keeps an entry of ours unless it has stopped compiling, has become illegal or is wrong."""
        name = port.old.name.removeprefix("match_")
        note = read_note(self._library.comment_of(port.old))
        if not note or note.arch != self._target.arch or not is_installed_release(note.iree):
            return False
        try:
            kept = entries.RenderedEntry(name, own_body(self._library.text, name) or "")
            verify_spec(self._pool.compiler, render_library([kept]))
        except _REASONS_TO_DROP:
            return False
        try:
            matched = matched_ops(read_entry(self._library, port.old).pattern)[0]
            knobs = read_knobs(self._library.comment_of(port.old))
            # A dynamic size gives another kernel than its stand-in does.
            forms = [
                form
                for form in dynamic_forms(self._pool, matched)
                if knobs and not violation(form.problem, self._target, knobs)
            ] or forms_of(self._pool, matched, stand_ins(matched, HEAD_SIZES[-1]))
            # A rule may have been added since, because it admitted a wrong kernel.
            if forms and knobs and all(violation(form.problem, self._target, knobs) for form in forms):
                return False
            check = self._proven(kept, forms[0]) if forms else None
        except InputError:
            check = None
        except COMPILE_FAILURES:
            return False
        if check and check.fault:
            return False
        port.kept, port.kept_check = kept, check or NumbersCheck()
        port.remarks.append("already current" if check else _UNCHECKED)
        return True

    def _port(self, port: Port) -> None:
        entry = port.old
        if not entry.listed:
            raise InputError("it is a script that runs on every dispatch, with no matcher to port")
        if not (entry.matcher and entry.action):
            raise InputError(f"its {'action' if entry.matcher else 'matcher'} is not defined")
        reading = read_entry(self._library, entry)
        for matched in matched_ops(reading.pattern):
            try:
                self._port_layout(port, reading, matched)
            except _REASONS_TO_DROP as error:
                port.remarks.append(str(error))

    def _port_layout(self, port: Port, reading: Reading, matched: Matched) -> None:
        target, knobs = self._target, read_knobs(self._library.comment_of(port.old))
        # An entry of ours that runs transforms has its knobs in its comment alone.
        script = knobs if reading.transforms else None
        annotations = (
            Annotations(Lowering("", Tiling())) if script else self._annotations(port.old, reading, matched)
        )

        def recovered(problem: Problem) -> OldKnobs:
            return (
                OldKnobs(script, annotations.lowering, ())
                if script
                else old_knobs(annotations, problem, target)
            )

        def broken_rule(chosen: dict[int, int]) -> str | None:
            problem = matched.problem(chosen)
            return violation(problem, target, recovered(problem).config)

        chosen: dict[int, int] = {}
        # Our own entry for a dynamic size must go on matching that, and not only multiples of its tile.
        forms = dynamic_forms(self._pool, matched) if knobs else []
        if not forms or broken_rule(chosen):
            # The entry is checked with the larger head, unless that is what makes its config illegal.
            large, small = (stand_ins(matched, head_size) for head_size in HEAD_SIZES)
            chosen = large if broken_rule(large) == broken_rule(small) else small
            forms = forms_of(self._pool, matched, chosen)
        stated = matched.problem(chosen)
        old = recovered(next((form.problem for form in forms if not form.folded), stated))
        port.changes |= {f"{key} is left out": "the tuner has no such knob" for key in annotations.unread}
        for form in forms:
            try:
                self._port_form(port, old, form)
            except _REASONS_TO_DROP as error:
                port.remarks.append(str(error))
        if port.drafts and not script:
            self._port_static(port, old, matched, chosen)

    def _port_static(self, port: Port, old: OldKnobs, matched: Matched, chosen: dict[int, int]) -> None:
        """The form with a static batch is optional, so it is left out if it needs changes of its own."""
        with contextlib.suppress(*_REASONS_TO_DROP):
            form, trial = static_form(self._pool, matched, chosen), Port(port.old)
            if form and not any(drafted.form.covers(form) for drafted in port.drafts):
                self._port_form(trial, old, form)
                port.drafts += trial.drafts if port.changes or not trial.changes else []

    def _annotations(self, entry: Entry, reading: Reading, matched: Matched) -> Annotations:
        if reading.transforms:
            raise InputError(f"its action runs {reading.transforms[0].name}, which upgrade cannot port")
        annotations = read_annotations(reading.annotations)
        if annotations is None:
            raise InputError("its action sets no lowering config, so there is nothing to port")
        if not annotations.script:
            return annotations
        script = entry.module.sequences.get(annotations.script)
        if script is None or not rules_for(matched.op).reads_old_scripts:
            raise InputError(
                f"its script @{annotations.script} is {'not for attention' if script else 'not defined'}"
            )
        return read_attention_script(self._library, script, annotations, matched.roles.index("m"))

    def _port_form(self, port: Port, old: OldKnobs, form: Form) -> None:
        problem, target = form.problem, self._target
        cause = violation(problem, target, old.config)
        if problem.op.matches_result and _RESULT in old.lowering.tiling.promote:
            cause = cause or "IREE now pads a result without shared memory"
        for config in islice(candidates(problem, target, old.config), _ATTEMPTS):
            lowering = lowering_for(old, problem, target, config)
            drafted = draft(port.old.name, form, config, lowering)
            try:
                check = self._proven(drafted.for_payload(target), form)
            except COMPILE_FAILURES as error:
                cause = cause or str(error)
                continue
            if check is None:
                raise InputError(
                    "with these flags, IREE chooses a config for this op before it reads the spec"
                )
            if check.fault:
                cause = cause or f"it computes wrong numbers: {check.fault}"
                continue
            port.drafts.append(replace(drafted, check=check))
            if changed := changes(old, problem, config, lowering):
                port.changes.setdefault(", ".join(changed), cause or "")
            return
        raise InputError(f"neither its config nor the nearest legal ones work: {cause}")

    def _proven(self, entry: entries.RenderedEntry, form: Form) -> NumbersCheck | None:
        """None unless the entry matches the form's op. Raises if the kernel then fails to compile."""
        spec, dispatch = marked_entry(entry), form.executable.dispatch
        if dispatch is None:
            return None
        if no_emulator_for(self._target):
            configured = self._pool.build(form.executable, spec.text).configured
        else:  # the emulator's check builds it
            configured = self._pool.configure(form.executable, spec.text)
        return self._check(dispatch, spec.text) if spec.shows_in(configured) else None
