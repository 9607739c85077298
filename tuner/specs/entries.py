"""Renders one entry: a matcher for a problem, and the action that gives its op a config or a script."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.resources import render
from tuner.schedules.kinds import KERNEL
from tuner.schedules.registry import schedule_of
from tuner.specs.matchers import Guards, render_matcher
from tuner.specs.notes import Note, note_lines
from tuner.values.config import Config
from tuner.values.naming import layout_text, problem_name
from tuner.values.problem import Problem
from tuner.values.target import Target

entry_name = problem_name


@dataclass(frozen=True)
class RenderedEntry:
    """`body` goes into the TUNING_SPEC block, and `pair` into the TUNING_MATCH block."""

    name: str
    body: str

    @property
    def matcher(self) -> str:
        return f"match_{self.name}"

    @property
    def action(self) -> str:
        return f"apply_{self.name}"

    @property
    def pair(self) -> str:
        return f"@{self.matcher} -> @{self.action}"


def render_entry(
    problem: Problem,
    target: Target,
    config: Config,
    note: Note | None = None,
    name: str | None = None,
    *,
    guards: Guards | None = None,
) -> RenderedEntry:
    """Raises IllegalConfigError with the rule that `config` breaks."""
    name = name or entry_name(problem)
    schedule = schedule_of(problem, target, config)
    action = schedule.render(name, problem, target, schedule.validated(problem, target, config))
    kernel = schedule.kind == KERNEL
    comments = [layout_text(problem, kernel=kernel), *(note_lines(note, config) if note else [])]
    return assemble_entry(name, comments, render_matcher(name, problem, guards, kernel=kernel), action)


def assemble_entry(name: str, comments: Sequence[str], matcher: str, action: str) -> RenderedEntry:
    sequences = f"{matcher}\n{action}".strip()
    return RenderedEntry(
        name, render("specs/entry.mlir.j2", name=name, comments=comments, sequences=sequences)
    )
