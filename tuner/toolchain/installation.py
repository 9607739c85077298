"""Finds the installed IREE, and refuses a release that is too old."""

import importlib.metadata
import os
from functools import cache
from pathlib import Path

from tuner.errors import InputError
from tuner.toolchain.releases import SUPPORTED, Release, is_too_old, release_of

_COMPILER = "iree-base-compiler"
_RUNTIME = "iree-base-runtime"
_NAMES = " and ".join(release.name for release in SUPPORTED)


def iree_version() -> str:
    return _versions()[_COMPILER]


def installed_release() -> Release:
    return release_of(iree_version())


def is_installed_release(version: str) -> bool:
    return release_of(version).name == installed_release().name


def installation_warnings() -> list[str]:
    compiler, runtime = (_versions()[name] for name in (_COMPILER, _RUNTIME))
    warnings = []
    if not installed_release().tested:
        warnings.append(
            f"IREE {compiler} is not a release that the tuner was tested with ({_NAMES});"
            " each entry is still proven to apply"
        )
    if not is_installed_release(runtime):
        warnings.append(
            f"IREE's compiler is {compiler} and its runtime {runtime}, which may not run its modules"
        )
    return warnings


@cache
def _versions() -> dict[str, str]:
    versions = {name: _distribution(name).version for name in (_COMPILER, _RUNTIME)}
    for name, version in versions.items():
        if is_too_old(version):
            raise InputError(f"{name} {version} is too old; the tuner supports {_NAMES}: {_install(name)}")
    return versions


def _install(name: str) -> str:
    return f"pip install '{name}=={SUPPORTED[-1].name}.*'"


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
        raise InputError(f"{name} is not installed: {_install(name)}") from None
