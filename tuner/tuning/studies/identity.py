"""Decides which runs share a folder, and which share a study. docs/formats.md states the definition.

What users have stored is found by these names alone. So all that goes into one is listed here, and a
further field or a change to a template elsewhere leaves them as they are. A change here needs a new
VERSION, and must still find what each earlier version named.
"""

import hashlib
import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tuner.resources import render
from tuner.values.dispatch import Dispatch
from tuner.values.naming import general_name
from tuner.values.problem import Problem
from tuner.values.target import Target

VERSION = 1

_TARGET_FIELDS = (
    *("name", "backend", "arch", "compiler_target", "dtypes", "compute_units", "cache_bytes"),
    *("bandwidth_tbps", "peak_tflops", "device_names", "intrinsics", "subgroup_size", "max_threads"),
    *("simds_per_unit", "max_waves_per_simd", "registers_per_simd_lane", "max_registers", "shared_bytes"),
    *("shared_bytes_per_unit", "l2_bytes", "clock_mhz"),
)
_INTRINSIC_FIELDS = ("name", "m", "n", "k", "dtype", "accumulator")


@dataclass(frozen=True)
class StudyIdentity:
    """`parts` are kept in the journal, and must agree for it to be continued."""

    name: str
    parts: dict[str, str]


@dataclass(frozen=True)
class RunIdentity:
    """`device` is the model that measures, and empty for estimates. `flags` are all of the compiler's."""

    target: Target
    device: str
    flags: Sequence[str]
    iree_version: str
    sampler: str
    seed: int
    schedule: str
    cache: str

    def folder_name(self, stem: str, origin: str) -> str:
        """`origin` is the absolute path of a model or a suite, or the name of a shape's workload."""
        return f"{stem}-{self._released.name}-{short_digest(json.dumps([origin, self._parts()]))}"

    def of_study(self, problem: Problem, dispatch: Dispatch) -> StudyIdentity:
        """A dispatch that is ranked over several lengths is known by its text at each."""
        digest = hashlib.sha256("".join(map(_dispatch_text, dispatch.ranked)).encode()).hexdigest()
        return StudyIdentity(
            f"{general_name(problem)[:150]}-{digest[:8]}", {**self._parts(), "dispatch": digest}
        )

    @property
    def _released(self) -> Target:
        return replace(self.target, **self.target.formerly)

    def _parts(self) -> dict[str, str]:
        return {
            "target": f"{self._released.name} {short_digest(_target_text(self._released))}",
            "device": self.device,
            "flags": shlex.join(self.flags),
            "IREE version": self.iree_version,
            "sampler": self.sampler,
            "seed": str(self.seed),
            "schedule": self.schedule,
            "cache": self.cache,
        }


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _target_text(target: Target) -> str:
    intrinsics = [
        _call("Intrinsic", {n: repr(getattr(i, n)) for n in _INTRINSIC_FIELDS}) for i in target.intrinsics
    ]
    fields = {name: repr(getattr(target, name)) for name in _TARGET_FIELDS}
    fields["intrinsics"] = f"({', '.join(intrinsics)}{',' * (len(intrinsics) == 1)})"
    return _call("Target", fields)


def _call(name: str, fields: dict[str, str]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in fields.items())})"


def _dispatch_text(dispatch: Dispatch) -> str:
    return render(
        "identity/dispatch_1.txt.j2",
        executable=dispatch.executable,
        buffers=dispatch.buffers,
        **vars(dispatch.launch),
    )
