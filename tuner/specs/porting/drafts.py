"""Renders a ported entry, with the conditions that keep an open matcher to sizes that suit its config."""

from dataclasses import dataclass, field, replace

from tuner.schedules.configs.base import ConfigSchedule
from tuner.schedules.registry import schedule_of
from tuner.specs.entries import RenderedEntry, assemble_entry, render_entry
from tuner.specs.matchers import render_matcher
from tuner.specs.notes import Note, note_lines
from tuner.specs.porting.families import rules_for
from tuner.specs.porting.forms import Form
from tuner.specs.reading.pattern import SizeLimit
from tuner.toolchain.installation import iree_version
from tuner.values.config import Config
from tuner.values.lowering import Lowering
from tuner.values.measurement import NumbersCheck
from tuner.values.naming import layout_text, loop_names, printable
from tuner.values.target import Target, intrinsic_named

_TILE_KNOBS = {"m": "tile_m", "n": "tile_n", "k": "tile_k", "k2": "tile_k"}


@dataclass(frozen=True, eq=False)
class Draft:
    """An entry that is yet to be named. A script has no `lowering`."""

    origin: str
    form: Form
    config: Config
    lowering: Lowering | None
    check: NumbersCheck = field(default_factory=NumbersCheck)

    def rendered(self, name: str, target: Target) -> RenderedEntry:
        note = Note(target.name, target.arch, iree_version(), "ported", checked_on=self.check.on)
        problem, pattern = self.form.stated, self.form.pattern
        schedule = schedule_of(problem, target, self.config)
        if self.lowering is None or not isinstance(schedule, ConfigSchedule):
            return render_entry(problem, target, self.config, note, name)
        origin = printable(self.origin)
        return assemble_entry(
            name,
            [layout_text(pattern), *note_lines(note, self.config), f"Its name there was {origin}."],
            render_matcher(name, pattern, self._guards()),
            schedule.render_lowering(name, problem, target, self.lowering),
        )

    def for_payload(self, target: Target) -> RenderedEntry:
        """The entry that is proven, whose formula is spelled as in the payload."""
        return replace(self, form=replace(self.form, exact=None)).rendered("draft", target)

    def conditions(self) -> str:
        """The limits on its open loops, in words."""
        names = loop_names(self.form.problem)
        return ", ".join(
            f"{names[loop]} is {limit}" for loop, limit in self.form.open.items() if limit != SizeLimit()
        )

    def _guards(self) -> dict[int, dict[int, SizeLimit]]:
        problem = self.form.problem
        operands = (*problem.inputs, problem.output) if problem.op.matches_result else problem.inputs
        guards: dict[int, dict[int, SizeLimit]] = {}
        for loop, limit in self.form.open.items():
            if limit != SizeLimit():
                operand = next(n for n, operand in enumerate(operands) if f"d{loop}" in operand.indices)
                guards.setdefault(operand, {})[operands[operand].indices.index(f"d{loop}")] = limit
        return guards


def draft(origin: str, form: Form, config: Config, lowering: Lowering | None) -> Draft:
    """Narrows the open loops to whole tiles, and attention's head to no more than the size that is proven."""
    problem, limits = form.problem, dict(form.open)
    roles = [loop.role for loop in problem.gemm_loops]
    intrinsic = intrinsic_named(config.text("intrinsic"))
    for loop in form.open:
        role, size = roles[loop], problem.loops[loop].size
        tile = 1 if role in roles[loop + 1 :] else config.number(_TILE_KNOBS.get(role, ""), 1)
        if intrinsic and lowering and role in rules_for(problem.op).head_roles:
            limits[loop] &= SizeLimit(most=size)
            if role == "k1":
                tile = intrinsic.k
            elif tile == size:
                tile, lowering = intrinsic.n * config.number("subgroups_n"), _untiled(lowering, loop)
        limits[loop] &= SizeLimit(multiple=1 if size % tile else tile)
    return Draft(origin, replace(form, open=limits), config, lowering)


def _untiled(lowering: Lowering, loop: int) -> Lowering:
    levels = dict(lowering.tiling.levels)
    levels["workgroup"] = tuple(
        0 if index == loop else size for index, size in enumerate(levels["workgroup"])
    )
    return replace(lowering, tiling=replace(lowering.tiling, levels=levels))
