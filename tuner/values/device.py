"""A device that can run kernels."""

from dataclasses import dataclass

from tuner.backends.record import Backend
from tuner.backends.registry import BACKENDS


@dataclass(frozen=True)
class Device:
    """`arch` is a gfx name or a CUDA compute capability. `host` is set only on a cluster."""

    backend: str
    uri: str
    name: str
    arch: str = ""
    compute_units: int = 0
    index: int = 0
    host: str = ""

    @property
    def traits(self) -> Backend:
        return BACKENDS[self.backend]

    @property
    def is_gpu(self) -> bool:
        return self.traits.is_gpu

    def __str__(self) -> str:
        return f"{self.host}/{self.uri}" if self.host else self.uri


@dataclass(frozen=True)
class Survey:
    """`faults` says, by backend, why hardware that is present cannot be used."""

    devices: tuple[Device, ...]
    faults: tuple[tuple[str, str], ...] = ()
