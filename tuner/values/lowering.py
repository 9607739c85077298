"""A config spelled out per loop: the content of the attributes that an entry attaches to an op."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Basis:
    """How many subgroups or lanes lie along each loop, and the loops that this op has."""

    counts: tuple[int, ...]
    mapping: tuple[int, ...]


@dataclass(frozen=True)
class Tiling:
    """One `lowering_config`. `levels` maps IREE's names (workgroup, reduction, ...) to a size per loop.

    A scaled intrinsic has the `scaled_types` of its two inputs and its sums. `swizzles` are the row and the
    access, in elements, of the XOR shuffle of each of the first promoted operands.
    """

    levels: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    intrinsic: str = ""
    col_major: bool = False
    promote: tuple[int, ...] = ()
    subgroup_basis: Basis | None = None
    lane_basis: Basis | None = None
    convert_accumulator: bool = False
    scaled_types: tuple[str, ...] = ()
    swizzles: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class Lowering:
    """`pipeline` is IREE's name for it. `qk` and `pv` tile the two matmuls inside attention.

    The `threads` lie along x, unless they have a `thread_grid`.
    """

    pipeline: str
    tiling: Tiling
    qk: Tiling | None = None
    pv: Tiling | None = None
    threads: int = 0
    subgroup_size: int = 0
    prefetch: int = 0
    waves_per_eu: int = 0
    reorder: bool = False
    pad_shared: bool = True
    igemm: bool = False
    flush_denormals: bool = False
    peel_loops: bool = False
    thread_grid: tuple[int, ...] = ()
