"""What can be read from a compiled kernel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KernelStats:
    """Equal `digest`s mean the same machine code. A figure that the backend does not report is None."""

    digest: str
    threads: int | None = None
    registers: int | None = None
    spills: int | None = None
    shared_bytes: int | None = None
