"""What is doubtful about an entry, even if it applies and compiles."""

import contextlib
from collections.abc import Iterator, Mapping
from math import prod

from tuner.specs.notes import Note, read_note
from tuner.specs.reading.annotations import lowering_of
from tuner.specs.reading.library import Entry, Library
from tuner.specs.syntax.errors import SpecSyntaxError
from tuner.toolchain.installation import installed_release, is_installed_release
from tuner.values.kernel import KernelStats
from tuner.values.lowering import Lowering, Tiling
from tuner.values.numbers import counted
from tuner.values.target import Target, intrinsic_named


def entry_warnings(
    library: Library, entry: Entry, target: Target, kernels: Mapping[str, KernelStats | None]
) -> tuple[str, ...]:
    """`kernels` are those of the dispatches that the entry matched."""
    warnings = [
        f"{name} spills {counted(kernel.spills, 'register')} per thread"
        for name, kernel in kernels.items()
        if kernel and kernel.spills
    ]
    if note := read_note(library.comment_of(entry)):
        warnings += _origin(note, target)
    with contextlib.suppress(SpecSyntaxError):  # IREE has read the entry, so its syntax is not at fault
        if lowering := lowering_of(library, entry):
            warnings += _attributes(lowering, target)
    return tuple(dict.fromkeys(warnings))


def _origin(note: Note, target: Target) -> Iterator[str]:
    if note.source == "estimated":
        yield "its config was estimated, never measured"
    elif note.source == "unranked":
        yield "its config was generated, never measured"
    # A name such as gfx942 stands for every card of that architecture.
    if note.arch != target.arch or (
        note.target != target.name and note.arch not in (note.target, target.name)
    ):
        yield f"it was made for another target: {note.target}, not {target.name}"
    if not is_installed_release(note.iree):
        yield f"it was made for another IREE release: {note.iree}, not {installed_release().name}"


def _attributes(lowering: Lowering, target: Target) -> Iterator[str]:
    lanes = lowering.subgroup_size or target.subgroup_size
    offered = {intrinsic.name for intrinsic in target.intrinsics}
    for tiling in filter(None, (lowering.tiling, lowering.qk, lowering.pv)):
        if (
            tiling.intrinsic
            and offered
            and tiling.intrinsic not in offered
            and _foreign(tiling.intrinsic, offered)
        ):
            yield f"it was made for another target: {target.name} has no {tiling.intrinsic}"
        subgroups = _subgroups(lowering.pipeline, tiling)
        if subgroups and lowering.threads and lowering.threads != subgroups * lanes:
            yield (
                f"its thread count of {lowering.threads} contradicts its subgroup counts, which need "
                f"{subgroups * lanes} ({counted(subgroups, 'subgroup')} of {lanes}); the results may be wrong"
            )


def _foreign(intrinsic: str, offered: set[str]) -> bool:
    """A target lists only the intrinsics worth searching, so only another family is sure to be foreign."""
    return intrinsic.removeprefix("V").split("_")[0] not in {name.split("_")[0] for name in offered}


def _subgroups(pipeline: str, tiling: Tiling) -> int:
    """How many a workgroup has by this tiling, or 0 if it does not say."""
    if pipeline != "TileAndFuse":
        return prod(tiling.subgroup_basis.counts) if tiling.subgroup_basis else 0
    intrinsic = intrinsic_named(tiling.intrinsic)
    workgroup, subgroup = (tiling.levels.get(level, ()) for level in ("workgroup", "subgroup"))
    if intrinsic is None or not workgroup or not subgroup:
        return 0
    # The workgroup's tile counts elements, and the subgroup's counts intrinsics.
    elements = prod(filter(None, subgroup)) * intrinsic.m * intrinsic.n
    return -(-prod(filter(None, workgroup)) // elements)
