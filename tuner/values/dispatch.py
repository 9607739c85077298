"""A program after IREE has split it into dispatches."""

from dataclasses import dataclass, field, replace
from math import prod
from typing import Literal

from tuner.values.dtypes import stored_bits
from tuner.values.graph import IrBlock
from tuner.values.packing import Packing
from tuner.values.problem import Problem

Access = Literal["read", "write", "readwrite"]

# The attribute that an entry leaves on its op. IREE's own specs use the same one.
APPLIED_MARKER = "__tuning_spec_applied__"


@dataclass(frozen=True)
class Sizing:
    """The values of a program's dynamic sizes. Each takes the `length`, with two exceptions.

    `shapes` state sizes for each argument, where None is the length. Without them, a dynamic batch that
    stands beside other dynamic sizes takes `batch`, if that is set.
    """

    length: int
    batch: int = 0
    shapes: tuple[tuple[int | None, ...], ...] = ()


@dataclass(frozen=True)
class Buffer:
    """A tensor at its timed size. `argument` is the program's argument that it is, if it is one.

    One that data tiling has laid out has a `packing`, and its shape is that of the tiles.
    """

    shape: tuple[int, ...]
    dtype: str
    access: Access = "read"
    argument: int | None = None
    packing: Packing | None = None

    @property
    def byte_size(self) -> int:
        return -(-prod(self.shape) * stored_bits(self.dtype) // 8)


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

    In a plan, a dynamic dispatch is described at its longest ranked `length`. It is also ranked as it is at
    the `shorter` ones, and checked at the `awkward` ones.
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
    length: int = field(default=0, compare=False)
    shorter: tuple["Dispatch", ...] = field(default=(), compare=False, repr=False)
    awkward: tuple["Dispatch", ...] = field(default=(), compare=False, repr=False)

    @property
    def byte_size(self) -> int:
        return sum(buffer.byte_size for buffer in self.buffers)

    @property
    def ranked(self) -> tuple["Dispatch", ...]:
        """Itself at each length over which it is ranked, shortest first."""
        return (*self.shorter, replace(self, shorter=(), awkward=()))

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(own.length for own in (*self.shorter, self) if own.length)


@dataclass(frozen=True)
class EntryPoint:
    name: str
    arguments: tuple[Buffer, ...]


@dataclass(frozen=True)
class Program:
    """`obstacle` says why the program cannot be run whole. A `dump` has no host code.

    `length` is the one at which it was read, as its own assumptions have moved it, and 0 if no argument has
    a dynamic size to take one. That length `is_batch` if it is only each argument's first size.
    """

    dispatches: tuple[Dispatch, ...]
    entry_points: tuple[EntryPoint, ...] = ()
    obstacle: str = ""
    dump: bool = False
    length: int = 0
    is_batch: bool = False
