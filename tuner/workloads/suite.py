"""Reads a suite: MIOpen driver lines, or a YAML list of workloads with optional knobs for `generate`."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tuner.errors import InputError
from tuner.files import strict_yaml
from tuner.files.reading import MIB, read_text
from tuner.files.strict_yaml import Node
from tuner.resources import CONFIGS
from tuner.values.config import Config, knob_value
from tuner.values.dtypes import SHORT_NAMES
from tuner.workloads.miopen import DriverLine, driver_lines, requests_of
from tuner.workloads.registry import WORKLOADS
from tuner.workloads.request import DIRECTIONS, DYNAMIC, PER_AXIS, Request

MOST_WORKLOADS = 1000
# MIOpen logs every call, so its log of a few steps of training is long.
SIZE_LIMIT = 64 * MIB

_FOLDER = CONFIGS / "suites"
_OPTIONS = [field.name for field in dataclasses.fields(Request)]


@dataclass(frozen=True)
class SuiteItem:
    """`place` is the `file:line` for errors. `knobs` are for the architecture `arch`, if it is set.

    An item with a `reason` is a line of the file that states nothing that can be tuned.
    """

    request: Request
    knobs: Config
    place: str = ""
    arch: str = ""
    reason: str = ""


def shipped_suites() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def suite_path(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if name in shipped_suites():
        return _FOLDER / f"{name}.yaml"
    raise InputError(f"{name} is neither a file nor a shipped suite ({', '.join(shipped_suites())})")


def read_suite(path: Path) -> list[SuiteItem]:
    """The content decides the format. In YAML, the file is the list itself, or has it under `workloads`."""
    text = read_text(path, SIZE_LIMIT)
    if lines := driver_lines(text):
        return _driver_items(path, lines)
    listing, arch = strict_yaml.parse(path, text), ""
    if not listing.is_list:
        top = listing.fields(("workloads", "knobs_for"), required=("workloads",))
        listing, arch = top["workloads"], top["knobs_for"].text() if "knobs_for" in top else ""
    nodes = listing.items()
    if not 0 < len(nodes) <= MOST_WORKLOADS:
        raise listing.error(f"a suite holds from 1 to {MOST_WORKLOADS:,} workloads, not {len(nodes):,}")
    return [_item(node, arch) for node in nodes]


def _driver_items(path: Path, lines: Sequence[DriverLine]) -> list[SuiteItem]:
    """What several lines state is listed once, at the first."""
    items: dict[Request | str, SuiteItem] = {}
    for line in lines:
        place = f"{path}:{line.number}"
        try:
            found = requests_of(line)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if isinstance(found, str):
            items.setdefault(found, SuiteItem(Request("conv"), Config(), place, reason=found))
            continue
        for request in found:
            items.setdefault(request, SuiteItem(request, Config(), place))
    count = sum(not item.reason for item in items.values())
    if not count:
        first = next(iter(items.values()))
        raise InputError(f"{first.place}: {first.reason}, and no other line can be tuned")
    if count > MOST_WORKLOADS:
        raise InputError(f"{path}: a suite holds from 1 to {MOST_WORKLOADS:,} workloads, not {count:,}")
    return list(items.values())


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
        case "direction":
            return node.choice(DIRECTIONS)
        case _ if node.is_list and name in ("shape", *PER_AXIS):
            return "x".join(size.text() for size in node.items())
        case "kv_len" if node.text() == DYNAMIC:
            return DYNAMIC
        case "batch" | "kv_len" | "kv_heads" | "groups":
            return node.count()
        case "transpose_a" | "transpose_b" | "broadcast_rhs":
            return node.flag()
        case _:
            return node.text()
