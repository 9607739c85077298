"""Reads and writes parameter archives through IREE's runtime. Only a child process imports this."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from tuner.errors import InputError, message_of
from tuner.files.reading import check_readable, unicode_name
from tuner.values.parameters import ParameterFile

# The runtime is slow to load, and the reference of a model without weights does not need it.
if TYPE_CHECKING:
    import iree.runtime as rt

# The bytes of each parameter, by its scope and its key.
Weights: TypeAlias = Mapping[tuple[str, str], np.ndarray]

_SUFFIXES = (".irpa", ".safetensors", ".gguf")


def write_archive(path: Path, contents: Mapping[str, np.ndarray]) -> None:
    index = _new_index()
    for key, content in contents.items():
        index.add_buffer(key, content)
    index.create_archive_file(str(path))


def read_weights(files: Iterable[ParameterFile]) -> Weights:
    """The files are mapped, not copied."""
    weights: dict[tuple[str, str], np.ndarray] = {}
    for file in files:
        check_readable(file.path, sys.maxsize)
        if file.path.suffix.lower() not in _SUFFIXES:
            raise InputError(
                f"{file.path} is not a file of parameters, which ends in {' or '.join(_SUFFIXES)}"
            )
        index = _new_index()
        try:
            with unicode_name(file.path) as name:
                index.load(name, format=file.path.suffix[1:])
            weights |= {(file.scope, key): _content(entry) for key, entry in index.items()}
        except (RuntimeError, ValueError, IndexError) as error:
            cause = message_of(error, 1000).split("; ", 2)[-1][:300]
            raise InputError(f"{file.path} is cut short, or is not a file of parameters: {cause}") from None
    return weights


def read_sizes(files: Iterable[ParameterFile]) -> dict[tuple[str, str], int]:
    return {name: content.size for name, content in read_weights(files).items()}


def providers(weights: Weights) -> list["rt.ParameterProvider"]:
    indices: dict[str, rt.ParameterIndex] = {}
    for (scope, key), content in weights.items():
        indices.setdefault(scope, _new_index()).add_buffer(key, content)
    return [index.create_provider(scope=scope) for scope, index in indices.items()]


def _new_index() -> "rt.ParameterIndex":
    from iree.runtime import ParameterIndex

    return ParameterIndex()


def _content(entry: "rt.ParameterIndexEntry") -> np.ndarray:
    if entry.is_splat:
        return np.resize(np.frombuffer(entry.splat_pattern, np.uint8), entry.length)
    return np.frombuffer(entry.file_view, np.uint8)
