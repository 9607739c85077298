"""The shapes of the small functions that a script splices into a kernel."""

from dataclasses import dataclass
from math import prod

from tuner.schedules.scripts.loops import TiledLoops
from tuner.values.config import Config
from tuner.values.dtypes import bits
from tuner.values.problem import Operand, Problem

_BLOCK = 16


@dataclass(frozen=True)
class Stage:
    """How one operand of a matmul is copied to faster memory, `width` adjacent elements at a time."""

    position: int
    dtype: str
    shape: list[int]
    width: int
    transposed: bool

    @property
    def side(self) -> str:
        return ("lhs", "rhs")[self.position]

    @property
    def symbol(self) -> str:
        return f"transpose_{self.side}"

    @property
    def permutation(self) -> list[int]:
        *outer, row, column = range(len(self.shape))
        return [*outer, column, row] if self.transposed else [*outer, row, column]

    @property
    def staged_shape(self) -> list[int]:
        return [self.shape[dim] for dim in self.permutation]

    @property
    def per_thread(self) -> list[int]:
        return [0] * (len(self.shape) - 2) + [1, self.width]


@dataclass(frozen=True)
class Exp2:
    symbol: str
    shape: list[int]

    @property
    def count(self) -> int:
        return prod(self.shape)


@dataclass(frozen=True)
class Load:
    """A lane's share of operand `position` of a matmul, read from a `buffer` in shared memory.

    The operand's m or n is called x. `indices` says which dimensions of the buffer are x and k, `blocks`
    counts a subgroup's 16x16 blocks along both, and `shape` is what IREE expects of the share.
    """

    operand: str
    product: str
    position: int
    dtype: str
    buffer: list[int]
    indices: list[str]
    blocks: list[int]
    shape: list[int]
    subgroups: int
    subgroup_stride: int

    @property
    def symbol(self) -> str:
        return f"load_{self.operand}"

    @property
    def transposed(self) -> bool:
        return self.indices[-1] == "x"

    @property
    def permutation(self) -> list[int]:
        """A block is one intrinsic tile of a left operand, but two tiles along x of a right one."""
        if self.position:
            return [1, 0, 2, 3, 4] if self.transposed else [0, 2, 1, 3, 4]
        return [1, 0, 3, 2, 4] if self.transposed else [0, 1, 3, 2, 4]

    @property
    def ordered_blocks(self) -> list[int]:
        return [self.blocks[dim] for dim in self.permutation]


def exp2s(problem: Problem, config: Config) -> list[Exp2]:
    """A lane's vectors list each dimension three times: by intrinsic tile, by group and by element."""
    unit = [1] * (sum(loop.role in ("batch", "m") for loop in problem.loops) - 1)
    rows = config.number("tile_m") // config.number("subgroups_m") // 16
    columns = config.number("tile_k") // 8
    return [
        Exp2("exp2_rows", [*unit, rows, *unit, 2, *unit, 1]),
        Exp2("exp2_scores", [*unit, rows, columns, *unit, 2, 1, *unit, 1, 2]),
    ]


def attention_loads(problem: Problem, config: Config) -> list[Load]:
    tile = {"k1": problem.size("k1"), "k2": config.number("tile_k"), "n": problem.size("n")}
    reader = _SharedTiles(TiledLoops(problem), tile, {}, config.number("pad_bits"))
    _, key, value = problem.inputs
    return [reader.load("key", "qk", 1, key, "k2", "k1"), reader.load("value", "pv", 1, value, "n", "k2")]


def matmul_loads(problem: Problem, config: Config) -> list[Load]:
    tile = {role: config.number(f"tile_{role}") for role in "mnk"}
    subgroups = {role: config.number(f"subgroups_{role}") for role in "mn"}
    reader = _SharedTiles(TiledLoops(problem), tile, subgroups, config.number("pad_bits"))
    lhs, rhs = problem.inputs
    return [reader.load("lhs", "mma", 0, lhs, "m", "k"), reader.load("rhs", "mma", 1, rhs, "n", "k")]


@dataclass(frozen=True)
class _SharedTiles:
    loops: TiledLoops
    tile: dict[str, int]
    subgroups: dict[str, int]
    pad_bits: int

    def load(self, name: str, product: str, position: int, operand: Operand, x: str, k: str) -> Load:
        buffer = self.loops.tile_of(operand, **self.tile)
        buffer[-1] += self.pad_bits // bits(operand.dtype)
        subgroups = self.subgroups.get(x, 1)
        later = [count for role, count in self.subgroups.items() if self.loops.precedes(x, role)]
        share, depth = self.tile[x] // subgroups, self.tile[k] // _BLOCK
        tiles = {x: share // (8 if position else _BLOCK), k: depth}
        fragment = [1 if position else 2, 4]
        return Load(
            name,
            product,
            position,
            operand.dtype,
            buffer,
            indices=[{x: "x", k: "k"}.get(role, "c0") for role in self.loops.roles(operand)],
            blocks=[share // _BLOCK, depth, 2, 2, 2],
            shape=self.loops.tile_of(operand, **tiles) + fragment[:: 1 if self.loops.precedes(x, k) else -1],
            subgroups=subgroups,
            subgroup_stride=prod(later),
        )
