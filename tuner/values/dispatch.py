"""A program after IREE has split it into dispatches."""

from dataclasses import dataclass, field
from math import prod
from typing import Literal

from tuner.values.dtypes import bits
from tuner.values.graph import IrBlock
from tuner.values.problem import Problem

Access = Literal["read", "write", "readwrite"]

# The attribute that an entry leaves on its op. IREE's own specs use the same one.
APPLIED_MARKER = "__tuning_spec_applied__"


@dataclass(frozen=True)
class Buffer:
    """A tensor at its timed size. `argument` is the program's argument that it is, if it is one."""

    shape: tuple[int, ...]
    dtype: str
    access: Access = "read"
    argument: int | None = None

    @property
    def byte_size(self) -> int:
        # IREE packs narrow integers, but gives each boolean a byte.
        return -(-prod(self.shape) * (8 if self.dtype == "i1" else bits(self.dtype)) // 8)


@dataclass(frozen=True)
class Launch:
    """How a dispatch is called: its device, the symbols down to its export, its sizes and push constants."""

    driver: str = ""
    executable_target: str = ""
    symbols: tuple[str, ...] = ()
    workload: tuple[int, ...] = ()
    constants: tuple[int, ...] = ()

    @property
    def function(self) -> str:
        """The one to call in a harness, which may have been made for the dispatch at another length."""
        return "run_at" if self.workload else "run"

    @property
    def sizes(self) -> tuple[int, ...]:
        """The last arguments of that function."""
        return (*self.workload, *self.constants) if self.workload else ()


@dataclass(frozen=True)
class Dispatch:
    """One kernel, with all that is fused into it.

    `problem` is None if it cannot be tuned, and `reason` then says why. `executable` is its source, and
    `harness` a module that runs it alone on `buffers`. `precision` is the narrowest float type it uses.
    `graph` is what it computes.
    """

    name: str
    problem: Problem | None
    calls: int
    reason: str = ""
    executable: str = ""
    harness: str = ""
    buffers: tuple[Buffer, ...] = ()
    precision: str = "f32"
    launch: Launch = field(default_factory=Launch)
    graph: IrBlock = field(default=IrBlock((), ()), compare=False, repr=False)


@dataclass(frozen=True)
class EntryPoint:
    name: str
    arguments: tuple[Buffer, ...]


@dataclass(frozen=True)
class Program:
    """`obstacle` says why the program cannot be run whole. A `dump` has no host code."""

    dispatches: tuple[Dispatch, ...]
    entry_points: tuple[EntryPoint, ...] = ()
    obstacle: str = ""
    dump: bool = False
