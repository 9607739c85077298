"""What can be read from a compiled kernel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KernelStats:
    """Equal `digest`s mean the same machine code. A figure that the backend does not report is None.

    `registers` and `spills` are per lane. The `_ops` count the instructions of the main loop, or of the
    whole kernel if it has no loop: matrix instructions, other vector arithmetic, and accesses to shared,
    global and scratch memory. `loop_flops` is the work of those matrix instructions, for one wave.
    """

    digest: str
    threads: int | None = None
    registers: int | None = None
    spills: int | None = None
    shared_bytes: int | None = None
    matrix_ops: int | None = None
    vector_ops: int | None = None
    shared_ops: int | None = None
    global_ops: int | None = None
    scratch_ops: int | None = None
    loop_flops: int | None = None
