"""Finds the installed IREE, and refuses a release whose syntax we do not write."""

import importlib.metadata
import os
from functools import cache
from pathlib import Path

from tuner.errors import InputError

SUPPORTED_RELEASE = "3.14"

_COMPILER = "iree-base-compiler"
_RUNTIME = "iree-base-runtime"


@cache
def iree_version() -> str:
    versions = {name: _distribution(name).version for name in (_COMPILER, _RUNTIME)}
    for name, version in versions.items():
        if release_of(version) != SUPPORTED_RELEASE:
            raise InputError(
                f"{name} {version} is not supported; install IREE {SUPPORTED_RELEASE}: "
                f"pip install '{name}=={SUPPORTED_RELEASE}.*'"
            )
    return versions[_COMPILER]


def release_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


@cache
def compiler_path() -> Path:
    """The native binary. The `iree-compile` on PATH is a Python wrapper that costs 0.4 s a call."""
    iree_version()
    path = Path(str(_distribution(_COMPILER).locate_file("iree/compiler/_mlir_libs/iree-compile")))
    if not os.access(path, os.X_OK):
        raise InputError(f"{path} is missing or not executable; reinstall {_COMPILER}")
    return path


def _distribution(name: str) -> importlib.metadata.Distribution:
    try:
        return importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        raise InputError(f"{name} is not installed: pip install '{name}=={SUPPORTED_RELEASE}.*'") from None
