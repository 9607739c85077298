"""Loads target descriptions: those in `configs/targets/`, and users' own."""

import dataclasses
import re
from functools import cache
from pathlib import Path
from typing import Any

from tuner.backends.registry import BACKENDS
from tuner.errors import InputError
from tuner.files import strict_yaml
from tuner.files.strict_yaml import Node
from tuner.resources import CONFIGS
from tuner.values.dtypes import SHORT_NAMES, short_name
from tuner.values.target import Intrinsic, Target, intrinsic_named

DEFAULT_TARGET = "mi300x"

_FOLDER = CONFIGS / "targets"
_FIELDS = {field.name: field for field in dataclasses.fields(Target) if field.name != "formerly"}
_REQUIRED = [name for name, field in _FIELDS.items() if field.default is dataclasses.MISSING]
_DTYPES = ("f16", "bf16", "f32", "f8E4M3FN", "f8E4M3FNUZ", "i8")
# The card whose figures stand for an architecture that several cards share.
_TYPICAL_CARDS = {"gfx942": "mi300x", "sm_80": "h100"}
_ALIASES = {"cuda": "sm_80", "mi300": "mi300x", "rdna3": "gfx1100", "rdna4": "gfx1201"}
# Figures that were released, and then corrected.
_FORMERLY = {"mi325x": {"bandwidth_tbps": 5.3}}


@cache
def shipped_targets() -> dict[str, Target]:
    return {
        path.stem: dataclasses.replace(_read(path), formerly=_FORMERLY.get(path.stem, {}))
        for path in sorted(_FOLDER.glob("*.yaml"))
    }


def names_a_file(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) or "/" in name


def load_target(name: str) -> Target:
    """`name` is a shipped target, an architecture or the path of a YAML file."""
    if names_a_file(name):
        return _read(Path(name))
    targets = shipped_targets()
    key = _ALIASES.get(name.strip().lower(), name.strip().lower())
    if key in targets:
        return targets[key]
    for card in targets.values():
        if card.arch == key:
            return dataclasses.replace(
                targets[_TYPICAL_CARDS.get(key, card.name)], name=key, compiler_target=key, kernel_arch=""
            )
    known = [*targets, *sorted({card.arch for card in targets.values() if card.is_gpu})]
    raise InputError(f"unknown target {name!r}; choose auto, {', '.join(known)} or the path of a YAML file")


def resolve_dtype(name: str, target: Target) -> str:
    """The MLIR type that `--dtype name` means on `target`."""
    for dtype in target.dtypes:
        if name.strip().lower() in (dtype.lower(), short_name(dtype)):
            return dtype
    offered = ", ".join(short_name(dtype) for dtype in target.dtypes)
    raise InputError(f"target {target.name} has no type {name!r}; it has {offered}")


def _read(path: Path) -> Target:
    root = strict_yaml.load(path)
    fields = root.fields(_FIELDS, _REQUIRED)
    target = Target(**{name: _value(name, node) for name, node in fields.items()})
    if not target.dtypes:
        raise fields["dtypes"].error(f"dtypes is empty; choose from {', '.join(_DTYPES)}")
    if target.is_gpu and "subgroup_size" not in fields:
        raise root.error("the key 'subgroup_size' is missing, and a GPU needs it")
    return target


def _value(name: str, node: Node) -> Any:
    match name:
        case "name" | "arch" | "compiler_target" | "kernel_arch":
            if not re.fullmatch(r"\w[\w.+-]{0,63}", node.text(), re.ASCII):
                raise node.error(
                    f"{name} must be 1 to 64 ASCII letters, digits or _ . + -, not {node.text()!r}"
                )
            return node.text()
        case "backend":
            return node.choice(BACKENDS)
        case "dtypes":
            return tuple(item.choice(_DTYPES) for item in node.items())
        case "device_names":
            return tuple(item.text() for item in node.items())
        case "intrinsics":
            return tuple(_intrinsic(item) for item in node.items())
        case "peak_tflops":
            return {dtype: peak.amount() for dtype, peak in node.fields(SHORT_NAMES).items()}
        case "bandwidth_tbps":
            return node.amount()
        case _:
            return node.count()


def _intrinsic(node: Node) -> Intrinsic:
    intrinsic = intrinsic_named(node.text())
    if intrinsic is None or 0 in (intrinsic.m, intrinsic.n, intrinsic.k):
        raise node.error(f"{node.text()!r} is not the name of an intrinsic, such as MFMA_F32_32x32x8_F16")
    return intrinsic
