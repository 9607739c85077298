"""The `iree-compile` flags for a target and a spec, merged with the user's own."""

import re
from collections.abc import Sequence
from pathlib import Path

from tuner.backends.registry import BACKENDS
from tuner.errors import InputError
from tuner.toolchain.refused_flags import refuse_unusable
from tuner.values.target import Target

_TUNING_SPEC = "iree-codegen-tuning-spec-path"
_LIBRARY = "iree-codegen-transform-dialect-library"
_PREPROCESSING = "iree-preprocessing-transform-spec-filename"
# Each with the values at which it does nothing.
_SPLITTING = {
    _PREPROCESSING: ("",),
    "iree-dispatch-creation-enable-split-reduction": ("false", "False", "FALSE", "0"),
    "iree-dispatch-creation-split-matmul-reduction": ("0", "1"),
}
_DEVICE = "iree-hal-target-device"
_LEGACY_BACKENDS = "iree-hal-target-backends"
# An entry that sets its executable's target leaves a module that cannot load if executables are linked.
_OWN_TARGET, _LINK = b"#hal.executable.target", "iree-hal-link-executables"
# Runs a spec's @__transform_main on each executable's source, before IREE specialises its exports.
_HAS_RANGES = b"// TUNING_RANGES_BEGIN"
_RANGES_FLAG = (
    "--iree-hal-preprocess-executables-with="
    "builtin.module(hal.executable.variant(builtin.module(iree-preprocessing-transform-interpreter{})))"
)
# A flag that the user gives stands in for ours of the same meaning.
_SYNONYMS = {"iree-hip-target": "iree-rocm-target", _LEGACY_BACKENDS: _DEVICE}
_BEFORE_DISPATCHES = ("iree-opt-", "iree-preprocessing-", "iree-global-opt", "iree-dispatch-creation-")
_CHOOSES = re.compile(r"-target(-(device|backends|device-backends|triple|cpu))?$")
_BACKEND_OF_DEVICE = {
    name: backend
    for backend in BACKENDS.values()
    for name in (backend.hal_device, backend.executable_backend)
}


def check_user_flags(flags: Sequence[str], target: Target) -> None:
    refuse_unusable(flags)
    for name, value in _values(flags).items():
        if name == _DEVICE and _BACKEND_OF_DEVICE.get(value.split("[")[0]) is not target.traits:
            raise InputError(f"the IREE flags select the device {value!r}, but the target is {target.name}")
        if any(name == b.target_flag for b in BACKENDS.values() if b.is_gpu and b is not target.traits):
            raise InputError(f"the IREE flag --{name} is for {value}, but the target is {target.name}")


def choosing_a_target(flags: Sequence[str]) -> tuple[str, ...]:
    """Those that may bear on the architecture, with their values. `@FILE` holds further flags."""
    chosen, wanted = [], False
    for flag in flags:
        if flag.startswith(("-", "@")):
            wanted = flag.startswith("@") or bool(_CHOOSES.search(flag.partition("=")[0]))
        chosen += [flag] if wanted else []
    return tuple(chosen)


def target_named_by(flags: Sequence[str]) -> str | None:
    """The target that the user's flags compile for, if they say."""
    values = _values(flags)
    backend = _BACKEND_OF_DEVICE.get(values.get(_DEVICE, "").split("[")[0])
    named = (values.get(other.target_flag) for other in BACKENDS.values() if not other.implied_target)
    return next(filter(None, named), backend.implied_target if backend else None) or None


def compile_flags(target: Target, user_flags: Sequence[str], spec: Path | None = None) -> tuple[str, ...]:
    given = _values(user_flags)
    ours = [f"--{name}={value}" for name, value in _target_flags(target).items() if name not in given]
    if spec is None:
        return (*ours, *user_flags)
    text = spec.read_bytes() if spec.is_file() else b""
    flag = spec_flag(target, text)
    if flag == f"--{_LIBRARY}":
        check_library_path(spec)
    if _OWN_TARGET in text and _LINK not in given:
        ours.append(f"--{_LINK}=false")
    if _HAS_RANGES in text:
        ours.append(_RANGES_FLAG.format(f'{{transform-spec-path="{spec}"}}'))
    return (*ours, *user_flags, f"{flag}={spec}")


def spec_flag(target: Target, spec: bytes) -> str:
    """The flag that loads this spec. A script named by `codegen_spec` must be in a library."""
    as_library = not target.traits.reads_tuning_specs or b"codegen_spec" in spec
    return f"--{_LIBRARY if as_library else _TUNING_SPEC}"


def preprocessing_flag(spec: Path) -> str:
    return f"--{_PREPROCESSING}={spec}"


def preprocessing_spec(flags: Sequence[str]) -> Path | None:
    return Path(named) if (named := _values(flags).get(_PREPROCESSING)) else None


def splitting_flag(flags: Sequence[str]) -> str:
    """The user's flag that splits reductions or names a preprocessing spec, if there is one."""
    values = _values(flags)
    return next(
        (f"--{name}" for name, idle in _SPLITTING.items() if values.get(name, idle[0]) not in idle), ""
    )


def names_of(flags: Sequence[str]) -> set[str]:
    return set(_values(flags))


def for_code_generation(flags: Sequence[str]) -> list[str]:
    """Without those that act before there are dispatches."""
    return [flag for flag in flags if not flag.lstrip("-").startswith(_BEFORE_DISPATCHES)]


def check_library_path(spec: Path) -> None:
    if "@" in str(spec):
        raise InputError(f"IREE cannot load {spec} as a transform library, because its path holds '@'")


def _target_flags(target: Target) -> dict[str, str]:
    backend = target.traits
    return {_DEVICE: backend.hal_device, **backend.fixed_flags, backend.target_flag: target.compiler_target}


def _values(flags: Sequence[str]) -> dict[str, str]:
    values = {}
    for flag, following in zip(flags, [*flags[1:], ""], strict=False):
        if flag.startswith("-"):
            name, equals, value = flag.lstrip("-").partition("=")
            values[_SYNONYMS.get(name, name)] = value if equals else following
    return values
