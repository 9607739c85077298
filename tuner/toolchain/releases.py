"""The releases of IREE that the tuner supports, and all that differs between them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Release:
    """`cannot_build` says why, for each kind of schedule that the release cannot compile.

    A release that is not `tested` is asked instead: see `specs/support.py`.
    """

    name: str
    tested: bool = True
    cannot_build: Mapping[str, str] = field(default_factory=dict)


# Oldest first. `.ci/run` tests the first and the last. Both take the same payloads, configs and scripts.
SUPPORTED = (Release("3.13"), Release("3.14"))


def release_of(version: str) -> Release:
    """A nightly, such as 3.14.0rc20261101, is not the release whose number it carries."""
    name = ".".join(version.split(".")[:2])
    is_final = re.fullmatch(r"[0-9.]+(\.post[0-9]+)?", version)
    known = next((release for release in SUPPORTED if release.name == name), None)
    return known if known and is_final else Release(name, tested=False)


def is_too_old(version: str) -> bool:
    return bool(numbers := _numbers(version)) and numbers < _numbers(SUPPORTED[0].name)


def _numbers(version: str) -> tuple[int, ...]:
    found = re.match(r"([0-9]+)\.([0-9]+)", version)
    return tuple(map(int, found.groups())) if found else ()
