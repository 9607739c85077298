"""Reads a suite: a YAML list of workloads, each with optional knobs for `generate`."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tuner.errors import InputError
from tuner.files import strict_yaml
from tuner.files.strict_yaml import Node
from tuner.resources import CONFIGS
from tuner.values.config import Config, knob_value
from tuner.values.dtypes import SHORT_NAMES
from tuner.workloads.registry import WORKLOADS
from tuner.workloads.request import DYNAMIC, Request

MOST_WORKLOADS = 1000

_FOLDER = CONFIGS / "suites"
_OPTIONS = [field.name for field in dataclasses.fields(Request)]


@dataclass(frozen=True)
class SuiteItem:
    """`place` is the `file:line` for errors. `knobs` are for the architecture `arch`, if it is set."""

    request: Request
    knobs: Config
    place: str = ""
    arch: str = ""


def shipped_suites() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def suite_path(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name in shipped_suites():
        return _FOLDER / f"{name}.yaml"
    raise InputError(f"{name} is neither a file nor a shipped suite ({', '.join(shipped_suites())})")


def read_suite(path: Path) -> list[SuiteItem]:
    """The file is the list itself, or has it under `workloads`."""
    listing, arch = strict_yaml.load(path), ""
    if not listing.is_list:
        top = listing.fields(("workloads", "knobs_for"), required=("workloads",))
        listing, arch = top["workloads"], top["knobs_for"].text() if "knobs_for" in top else ""
    nodes = listing.items()
    if not 0 < len(nodes) <= MOST_WORKLOADS:
        raise listing.error(f"a suite holds from 1 to {MOST_WORKLOADS} workloads, not {len(nodes)}")
    return [_item(node, arch) for node in nodes]


def _item(node: Node, arch: str) -> SuiteItem:
    fields = node.fields([*_OPTIONS, "knobs"], required=("op", "shape"))
    knobs = fields.pop("knobs").fields() if "knobs" in fields else {}
    return SuiteItem(
        Request(**{name: _option(name, value) for name, value in fields.items()}),
        Config({name: knob_value(value.text()) for name, value in knobs.items()}),
        f"{node.path}:{node.node.start_mark.line + 1}",
        arch,
    )


def _option(name: str, node: Node) -> Any:
    match name:
        case "op":
            return node.choice(WORKLOADS)
        case "dtype":
            return node.choice(SHORT_NAMES)
        case "shape" if node.is_list:
            return "x".join(size.text() for size in node.items())
        case "kv_len" if node.text() == DYNAMIC:
            return DYNAMIC
        case "batch" | "kv_len" | "kv_heads" | "stride" | "dilation":
            return node.count()
        case "padding":
            return 0 if node.text() == "0" else node.count()
        case "transpose_a" | "transpose_b" | "broadcast_rhs":
            return node.flag()
        case _:
            return node.text()
