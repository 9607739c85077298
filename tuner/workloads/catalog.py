"""Turns what a user asked for into workloads."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

from tuner.errors import InputError
from tuner.files.strict_yaml import suggestion
from tuner.files.targets import resolve_dtype
from tuner.values.config import Config
from tuner.values.target import Target
from tuner.workloads.registry import WORKLOADS
from tuner.workloads.request import Request
from tuner.workloads.suite import SuiteItem, read_suite, suite_path
from tuner.workloads.workload import Workload

_FILE_KINDS = ("suite", "model")
# Large enough for a sequence length to fill a tile. A shape's dynamic batch has a default of its own.
DEFAULT_MODEL_SIZE = 8


@dataclass(frozen=True)
class Requested:
    """`workload` is None if it cannot be tuned, as when the target lacks its type. `reason` then says why."""

    item: SuiteItem
    workload: Workload | None
    reason: str = ""


@dataclass(frozen=True)
class Workloads:
    """`origin` is the file behind the workloads, if there is one. A model without one has a `digest`."""

    name: str
    listed: tuple[Requested, ...]
    origin: Path | None = None
    digest: str = ""

    @property
    def only(self) -> Workload:
        """That of a model or a shape."""
        (requested,) = self.listed
        assert requested.workload
        return requested.workload

    def holding(self, only: Workload) -> "Workloads":
        return replace(self, name=only.name, listed=(replace(self.listed[0], workload=only),))

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w.-]", "_", self.name, flags=re.ASCII).strip(".-")[:100]

    def at(self, lengths: tuple[int, ...]) -> "Workloads":
        listed = (
            replace(r, workload=r.workload and replace(r.workload, lengths=lengths)) for r in self.listed
        )
        return replace(self, listed=tuple(listed)) if lengths else self


def workloads_for(request: Request, file: str | Path | None, target: Target) -> Workloads:
    kinds = [*WORKLOADS, *_FILE_KINDS]
    if request.op not in kinds:
        raise InputError(f"unknown workload {request.op!r}; {suggestion(request.op, kinds)}")
    request.check_options()
    item = SuiteItem(request, Config())
    if request.op not in _FILE_KINDS:
        if file is not None:
            raise InputError(f"{request.op} takes no file, but got {str(file)!r}")
        workload = workload_for(request, target)
        return Workloads(workload.name, (Requested(item, workload),))
    if file is None:
        raise InputError(f"{request.op} needs a file")
    if request.op == "model":
        path = Path(file)
        model = Workload(path.stem, path, request.batch or DEFAULT_MODEL_SIZE, is_length=not request.batch)
        return Workloads(path.stem, (Requested(item, model),), path)
    path = suite_path(str(file))
    return Workloads(path.stem, tuple(_listed(item, target) for item in read_suite(path)), path)


def workload_for(request: Request, target: Target) -> Workload:
    build = resolve_name(f"tuner.workloads.{WORKLOADS[request.op].builder}")
    workload: Workload = build(request, resolve_dtype(request.dtype, target), target)
    return workload


def _listed(item: SuiteItem, target: Target) -> Requested:
    if item.reason:
        return Requested(item, None, item.reason)
    try:
        resolve_dtype(item.request.dtype, target)
    except InputError as error:
        return Requested(item, None, str(error))
    try:
        item.request.check_options()
        return Requested(item, workload_for(item.request, target))
    except InputError as error:
        raise InputError(f"{item.place}: {error}") from None
