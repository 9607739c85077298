"""The hardware that a spec is tuned for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from tuner.backends.record import Backend, GpuCodegen
from tuner.backends.registry import BACKENDS
from tuner.knobs import KNOBS

_INTRINSIC = re.compile(r"[A-Z0-9_]+?_((?:B?F|I)\d+)_(\d+)x(\d+)x(\d+)(?:x\d)?_([A-Z0-9]+)")


@dataclass(frozen=True)
class Intrinsic:
    """A matrix instruction. Its name, such as MFMA_F32_32x32x8_F16, gives its shape and types."""

    name: str
    m: int
    n: int
    k: int
    dtype: str
    accumulator: str

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.m, self.n, self.k

    @property
    def virtual(self) -> bool:
        """Whether IREE builds it from several real instructions."""
        return self.name.startswith("V")


@cache
def intrinsic_named(name: str) -> Intrinsic | None:
    parts = _INTRINSIC.fullmatch(name)
    if parts is None:
        return None
    accumulator, m, n, k, dtype = parts.groups()
    dtype = "f" + dtype[1:] if dtype.startswith("F8") else dtype.lower()
    return Intrinsic(name, int(m), int(n), int(k), dtype, accumulator.lower())


@dataclass(frozen=True)
class Target:
    """The fields are the keys of a file in `configs/targets/`; docs/formats.md explains each.

    `formerly` is no key. It has the earlier value of each corrected field, by which stored runs are named.
    """

    name: str
    backend: str
    arch: str
    compiler_target: str
    dtypes: tuple[str, ...]
    compute_units: int
    cache_bytes: int
    bandwidth_tbps: float
    peak_tflops: Mapping[str, float] = field(hash=False)
    device_names: tuple[str, ...] = ()
    intrinsics: tuple[Intrinsic, ...] = ()
    subgroup_size: int = 1
    max_threads: int = 1024
    simds_per_unit: int = 4
    max_waves_per_simd: int = 8
    registers_per_simd_lane: int = 512
    max_registers: int = 512
    shared_bytes: int = 65536
    shared_bytes_per_unit: int = 65536
    l2_bytes: int = 4 << 20
    clock_mhz: int = 2000
    formerly: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    kernel_arch: str = ""

    def corrected(self, **fields: Any) -> Self:
        """Unlike `replace`, this keeps the identity of runs and studies."""
        return replace(
            self, **fields, formerly={name: getattr(self, name) for name in fields} | {**self.formerly}
        )

    def scaled_to(self, compute_units: int) -> Self:
        """The figures of a part of this card."""
        share = compute_units / self.compute_units
        return self.corrected(
            compute_units=compute_units,
            bandwidth_tbps=self.bandwidth_tbps * share,
            peak_tflops={dtype: peak * share for dtype, peak in self.peak_tflops.items()},
        )

    @property
    def traits(self) -> Backend:
        return BACKENDS[self.backend]

    @property
    def is_gpu(self) -> bool:
        return self.traits.is_gpu

    @property
    def codegen(self) -> GpuCodegen:
        """Only a GPU has one."""
        codegen = self.traits.codegen
        assert codegen is not None
        return codegen

    def has_knob(self, name: str) -> bool:
        return KNOBS[name].exists_on(self.traits)

    def intrinsics_for(self, dtype: str, accumulator: str) -> tuple[Intrinsic, ...]:
        return tuple(i for i in self.intrinsics if (i.dtype, i.accumulator) == (dtype, accumulator))
