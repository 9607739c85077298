"""Spells a search as a command line."""

import dataclasses
import sys
from pathlib import Path

from tuner.tuning.settings import Settings
from tuner.workloads.request import Request

_SINGULAR = {"devices": "device", "candidates": "candidate", "inputs": "input"}


def command_line(request: Request, file: str | Path | None, settings: Settings) -> list[str]:
    """It leaves out what is at its default."""
    words = [sys.executable, "-m", "tuner", "search", request.op]
    if file is not None:
        words.append(f"./{file}" if str(file).startswith("-") else str(file))
    for record in (request, settings):
        for field in dataclasses.fields(record):
            value = getattr(record, field.name)
            if field.name in ("op", "iree_flags") or value == field.default:
                continue
            option = f"--{_SINGULAR.get(field.name, field.name).replace('_', '-')}"
            value = ",".join(map(str, value)) if field.name == "at" else value
            values = value if isinstance(value, tuple) else (value,)
            words += [option if item is True else f"{option}={item}" for item in values]
    return [*words, "--", *settings.iree_flags] if settings.iree_flags else words
