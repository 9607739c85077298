"""The comment above an entry: what it was tuned for, how its times were found, and its knobs."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from tuner.values.config import Config, knob_value

# `unranked` entries come from `generate`, and `ported` ones from `upgrade`. Neither has a time.
Origin = Literal["measured", "estimated", "unranked", "ported"]

_CAVEATS = {
    "estimated": "These times are estimated. The kernel never ran, so its numbers were not checked.",
    "unranked": "Generated without a search. The kernel never ran, so its numbers were not checked.",
    "ported": "Ported from an older spec. The kernel was compiled, but its numbers were not checked.",
}
_FIELD = re.compile(r"(\w+)=(\S+)")


@dataclass(frozen=True)
class Note:
    target: str
    arch: str
    iree: str
    source: Origin
    default_us: float | None = None
    tuned_us: float | None = None


def note_lines(note: Note, config: Config | None) -> list[str]:
    times = {"default_us": note.default_us, "tuned_us": note.tuned_us}
    return [
        f"tuner: target={note.target} arch={note.arch} iree={note.iree} source={note.source}"
        + "".join(f" {name}={time:.1f}" for name, time in times.items() if time is not None),
        *([f"knobs: {config}"] if config else []),
        *([_CAVEATS[note.source]] if note.source in _CAVEATS else []),
    ]


def read_notes(text: str) -> list[Note]:
    notes = []
    for line in re.findall(r"^[ \t]*// tuner: (.*)", text, re.MULTILINE):
        fields = dict(_FIELD.findall(line))
        if {"target", "arch", "iree"} <= fields.keys() and fields.get("source") in get_args(Origin):
            times = (_time(fields.get(name, "")) for name in ("default_us", "tuned_us"))
            notes.append(Note(fields["target"], fields["arch"], fields["iree"], fields["source"], *times))
    return notes


def read_note(comment: str) -> Note | None:
    return next(iter(read_notes(comment)), None)


def read_knobs(comment: str) -> Config | None:
    line = re.search(r"^[ \t]*// knobs: (.*)", comment, re.MULTILINE)
    return Config({name: knob_value(value) for name, value in _FIELD.findall(line[1])}) if line else None


def _time(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None
