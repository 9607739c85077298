"""`run.json`: a whole run as plain JSON values.

Keys may be added within a format version, because readers ignore those that they do not know and default
those that are missing. Renaming a key or changing its meaning needs a new version.
"""

import dataclasses
import math
import types
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from tuner.values.config import Config
from tuner.values.result import SearchResult
from tuner.values.split import splits_beside

FORMAT_VERSION = 1

_LARGEST = 1e30

_Reader = Callable[[Any], Any]


class FormatError(ValueError):
    """The document is not a run that this release can read."""


def plain(value: Any) -> Any:
    """`value` as JSON values. A number that is not finite becomes None."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    return plain(value.item())  # a NumPy scalar


def encode(run: SearchResult) -> dict[str, Any]:
    """Paths inside the run's folder are stored relative to it, so that the folder can move."""
    document = {"format_version": FORMAT_VERSION, **plain(run)}
    del document["folder"]
    document["spec"], document["csv"] = (_relative(path, run.folder) for path in (run.spec, run.csv))
    document["model"] = run.model and _relative(run.model, run.folder)
    document["parameters"] = [
        {"scope": file.scope, "path": _relative(file.path, run.folder)} for file in run.parameters
    ]
    flags = run.iree_flags
    for name, path in _placeholders(run.spec).items():
        spellings = {str(own) for own in (path, path.absolute(), path.resolve())}
        flags = tuple(_with_value(flag, spellings, name) for flag in flags)
    document["iree_flags"] = list(flags)
    return document


def decode(document: Any, folder: Path) -> SearchResult:
    """The paths in its flags are absolute, so that they work from any folder."""
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise FormatError("it has no format_version")
    if version > FORMAT_VERSION:
        raise FormatError(
            f"it has format version {version}, and this release reads up to {FORMAT_VERSION}; upgrade tuner"
        )
    run: SearchResult = _reader(SearchResult)({**document, "folder": ""})
    parameters = tuple(dataclasses.replace(file, path=folder / file.path) for file in run.parameters)
    run = dataclasses.replace(run, model=run.model and folder / run.model, parameters=parameters)
    spec = folder / run.spec
    flags = run.iree_flags
    for name, path in _placeholders(spec).items():
        flags = tuple(_with_value(flag, {name}, str(path.absolute())) for flag in flags)
    return dataclasses.replace(run, folder=folder, spec=spec, csv=folder / run.csv, iree_flags=flags)


def _placeholders(spec: Path) -> dict[str, Path]:
    return {"{spec}": spec, "{splits}": splits_beside(spec)}


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _with_value(flag: str, old: set[str], new: str) -> str:
    """A path is a flag's whole value, or stands in quotes among the options of a pass."""
    name, _, value = flag.partition("=")
    for spelling in old:
        flag = flag.replace(f'="{spelling}"', f'="{new}"')
    return f"{name}={new}" if value in old else flag


@cache
def _reader(kind: Any) -> _Reader:
    """A function that checks a JSON value against the annotation `kind`, and converts it."""
    if isinstance(kind, types.UnionType):
        (inner,) = (_reader(option) for option in get_args(kind) if option is not types.NoneType)
        return lambda value: None if value is None else inner(value)
    if get_origin(kind) is tuple:
        item = _reader(get_args(kind)[0])
        return lambda value: tuple(map(item, _expect(value, list)))
    if dataclasses.is_dataclass(kind):
        return _record_reader(kind)
    if issubclass(kind, Enum):
        return lambda value: _member(kind, value)
    if kind is Config:
        return lambda value: Config({k: _expect(v, int, str) for k, v in _expect(value, dict).items()})
    if kind is Path:
        return lambda value: Path(_expect(value, str))
    if kind is float:
        return _amount
    return lambda value: _expect(value, kind)


def _record_reader(kind: Any) -> _Reader:
    hints = get_type_hints(kind)
    fields = [
        (f.name, _reader(hints[f.name]), f.default is dataclasses.MISSING) for f in dataclasses.fields(kind)
    ]

    def read(value: Any) -> Any:
        stored, values = _expect(value, dict), {}
        for name, reader, required in fields:
            if name in stored:
                try:
                    values[name] = reader(stored[name])
                except FormatError as error:
                    raise FormatError(f"{name}: {error}") from None
            elif required:
                raise FormatError(f"{name} is missing")
        record = kind(**values)
        predates_checked_on = "checked_on" in hints and "checked_on" not in stored
        return record.as_first_released() if predates_checked_on else record

    return read


def _member(kind: type[Enum], value: Any) -> Enum:
    try:
        return kind(value)
    except ValueError:
        raise FormatError(f"unknown value {value!r:.40}") from None


def _amount(value: Any) -> float:
    """Within these bounds, every ratio and logarithm of times is finite."""
    if _expect(value, float, int) and value < 1 / _LARGEST:
        raise FormatError(f"{value!r} is out of range")
    return float(value)


def _expect(value: Any, *kinds: type) -> Any:
    kind = type(value)
    if kind not in kinds:
        raise FormatError(f"expected {kinds[0].__name__}, not {value!r:.40}")
    if (kind is int or kind is float) and not -_LARGEST < value < _LARGEST:
        raise FormatError(f"{value!r:.40} is out of range")
    return value
