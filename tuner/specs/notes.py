"""The comment above an entry: what it was tuned for, how its times were found, and its knobs."""

import re
from dataclasses import dataclass, replace
from typing import Literal, get_args

from tuner.values.config import Config, knob_value
from tuner.values.measurement import CheckedOn

# `unranked` entries come from `generate`, and `ported` ones from `upgrade`. Neither has a time.
Origin = Literal["measured", "estimated", "unranked", "ported"]

_CAVEATS = {
    "estimated": "These times are estimated.",
    "unranked": "Generated without a search.",
    "ported": "Ported from an older spec.",
}
_CHECKS = {
    CheckedOn.EMULATOR: "The kernel gave the right numbers in an emulator, and has not run on a card.",
    None: "The kernel never ran, so its numbers were not checked.",
}
_UNCONFIRMED = "These times are measured. The kernel agreed with IREE's default, but was not checked."
_FIELD = re.compile(r"(\w+)=(\S+)")


@dataclass(frozen=True)
class Note:
    """An entry of a split op has its `splits`.

    One that makes them also names the tuning spec's entries for the op: `unsplit` and `partial`.
    The times of a dynamic op are geometric means over its `lengths`. An entry may be for one `range`.
    """

    target: str
    arch: str
    iree: str
    source: Origin
    default_us: float | None = None
    tuned_us: float | None = None
    checked_on: CheckedOn | None = None
    splits: int = 1
    unsplit: str = ""
    partial: str = ""
    lengths: tuple[int, ...] = ()
    range: str = ""


def note_lines(note: Note, config: Config | None) -> list[str]:
    times = {"default_us": note.default_us, "tuned_us": note.tuned_us}
    names = {"unsplit": note.unsplit, "partial": note.partial, "range": note.range}
    return [
        f"tuner: target={note.target} arch={note.arch} iree={note.iree} source={note.source}"
        + "".join(f" {name}={time:.1f}" for name, time in times.items() if time is not None)
        + (f" lengths={','.join(map(str, note.lengths))}" if note.lengths else "")
        + (f" checked_on={note.checked_on}" if note.checked_on else "")
        + (f" splits={note.splits}" if note.splits > 1 else "")
        + "".join(f" {key}={name}" for key, name in names.items() if name),
        *([f"knobs: {config}"] if config else []),
        *([f"{_CAVEATS[note.source]} {_CHECKS[note.checked_on]}"] if note.source in _CAVEATS else []),
        *([_UNCONFIRMED] if note.source == "measured" and not note.checked_on else []),
    ]


def read_notes(text: str) -> list[Note]:
    notes = []
    for line in re.findall(r"^[ \t]*// tuner: (.*)", text, re.MULTILINE):
        fields = dict(_FIELD.findall(line))
        if {"target", "arch", "iree"} <= fields.keys() and fields.get("source") in get_args(Origin):
            target, arch, iree, source = (fields[name] for name in ("target", "arch", "iree", "source"))
            default_us, tuned_us = (_time(fields.get(name, "")) for name in ("default_us", "tuned_us"))
            checked_on = next((place for place in CheckedOn if place == fields.get("checked_on")), None)
            splits = (
                int(stated) if re.fullmatch(r"[1-9][0-9]{0,3}", stated := fields.get("splits", "")) else 1
            )
            note = Note(target, arch, iree, source, default_us, tuned_us, checked_on, splits)
            lengths = tuple(map(int, re.findall(r"[0-9]{1,10}", fields.get("lengths", ""))))
            unsplit, partial, sizes = (fields.get(key, "") for key in ("unsplit", "partial", "range"))
            notes.append(replace(note, unsplit=unsplit, partial=partial, lengths=lengths, range=sizes))
    return notes


def read_note(comment: str) -> Note | None:
    return next(iter(read_notes(comment)), None)


def read_knobs(comment: str) -> Config | None:
    line = re.search(r"^[ \t]*// knobs: (.*)", comment, re.MULTILINE)
    return Config({name: knob_value(value) for name, value in _FIELD.findall(line[1])}) if line else None


def _time(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None
