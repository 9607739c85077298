"""How the threads of the MFMA kernel move a factor's tile to LDS, where its lines run along the depth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import gcd

from tuner.schedules.kernels.axes import Axes
from tuner.schedules.kernels.mi300 import LANES
from tuner.schedules.kernels.product import DEPTH, Factor, Product
from tuner.schedules.kernels.swizzles import Steps
from tuner.schedules.kernels.tiles import CHUNK, SharedTile
from tuner.values.dtypes import byte_size
from tuner.values.problem import terms

WORD = 4
# What LDS serves in one phase.
_BANK_BYTES = 128
# What neighbouring lanes should read together.
_SEGMENT = 64


@dataclass(frozen=True)
class Pieces:
    """A thread moves one piece of `lines` by `depth` elements in each pass, with loads of `run` elements.

    `across` neighbouring lanes take pieces of different lines. The next ones go along the depth.
    """

    tile: SharedTile
    width: int
    threads: int
    lines: int
    depth: int
    run: int
    across: int = 1

    @property
    def loads(self) -> int:
        return self.lines * self.depth // self.run

    @property
    def load_bytes(self) -> int:
        return self.run * self.width

    @property
    def load_words(self) -> int:
        return -(-self.load_bytes // WORD)

    @property
    def store_bytes(self) -> int:
        return self.depth * self.width

    @cached_property
    def deep(self) -> int:
        """The pieces of one line in a pass."""
        return gcd(self.tile.line_bytes // self.store_bytes, self.threads // self.across, LANES)

    @property
    def line_step(self) -> int:
        return self.threads // self.deep * self.lines

    @property
    def depth_step(self) -> int:
        return self.deep * self.depth

    @property
    def line_passes(self) -> int:
        return -(-self.tile.lines // self.line_step)

    @property
    def depth_passes(self) -> int:
        return self.tile.line_bytes // self.store_bytes // self.deep

    @property
    def passes(self) -> int:
        return self.line_passes * self.depth_passes

    @property
    def accesses(self) -> int:
        return self.passes * (self.loads + self.lines)

    @property
    def registers(self) -> int:
        return self.passes * self.loads * self.load_words

    @property
    def store_steps(self) -> Steps:
        """Between the chunks that one phase of a store reaches."""
        line = self.lines * self.tile.swizzle
        in_bytes = [
            *(line * lane for lane in _powers_below(self.across)),
            *(self.store_bytes * lane for lane in _powers_below(self.deep)),
            *(line * self.across * lane for lane in _powers_below(LANES)),
        ]
        phase = in_bytes[: len(_powers_below(_BANK_BYTES // self.store_bytes))]
        return tuple(step // CHUNK for step in phase if step >= CHUNK)


@dataclass(frozen=True)
class Walk:
    """A tile's way through a factor in one role. What is text is an affine expression.

    A count is the sum of an anchor, which goes into the 64 bits of a buffer's base, and a small rest, which
    goes into a lane's offset. Their coordinates add up too.
    """

    product: Product
    factor: Factor
    role: str
    tile: int

    @property
    def is_even(self) -> bool:
        return self.product.is_even(self.tile, self.role)

    @property
    def inner(self) -> str:
        """Unless the walk is even, an anchor is a multiple of this."""
        return Axes(self.product.problem).product(self._loops[1:])

    def coordinates(self, rest: str) -> list[str]:
        if self.is_even:
            return self.moves(rest)
        return self.product.coordinates(self.factor.stored, **{self.role: rest})

    def moves(self, count: str) -> list[str]:
        """The coordinates of a count that stays within the innermost loop."""
        steps, rank = dict(self.product.steps(self.factor.stored, self.role)), len(self.factor.stored.shape)
        return [f"({count}) * {steps[axis]}" if axis in steps else "0" for axis in range(rank)]

    @property
    def reach(self) -> list[str]:
        """A bound on the coordinates of a rest."""
        if self.is_even:
            return self.coordinates(str(self.tile))
        outer, *others = self._loops
        axes = Axes(self.product.problem)
        least_inner = axes.static_size(others)
        most = {outer: str(self.tile // least_inner + 1), **{at: axes.product([at]) for at in others}}
        return [
            " + ".join(f"{most[at]} * {step}" for at, step in terms(index) if at in most) or "0"
            for index in self.factor.stored.indices
        ]

    @property
    def _loops(self) -> tuple[int, ...]:
        return self.product.loops[self.role]


@dataclass(frozen=True)
class Transfer:
    """The way of a factor to its tile, which lies at `start` in a stage."""

    product: Product
    factor: Factor
    pieces: Pieces
    start: int

    @property
    def tile(self) -> SharedTile:
        return self.pieces.tile

    @property
    def transposes(self) -> bool:
        return self.factor.along != DEPTH

    @property
    def walks(self) -> tuple[Walk, Walk]:
        """Over the factor's lines and along its depth."""
        return (
            Walk(self.product, self.factor, self.factor.role, self.tile.lines),
            Walk(self.product, self.factor, DEPTH, self.tile.line_bytes // self.pieces.width),
        )

    @property
    def has_even_pieces(self) -> bool:
        """Whether the loads of a piece are equally far apart."""
        return self.product.is_even(self.pieces.depth, DEPTH)

    @property
    def type(self) -> str:
        return f"vector<{self.pieces.passes}x{self.pieces.loads}x{self.pieces.load_words}xi32>"


def copy_of(product: Product, factor: Factor, lines: int, tile_k: int, threads: int, start: int) -> Transfer:
    factor, width = _with_unaligned_runs(product, factor), byte_size(factor.stored.dtype)
    tile = SharedTile(lines, tile_k * width, gcd(tile_k * width, _BANK_BYTES))
    if factor.along == DEPTH:
        return Transfer(product, factor, Pieces(tile, width, threads, 1, CHUNK // width, factor.run), start)
    return Transfer(product, factor, _best_blocks(tile, width, threads, factor.run), start)


def _with_unaligned_runs(product: Product, factor: Factor) -> Factor:
    """A load needs no alignment, so the pixels of a channels-first image have runs, unless it is padded."""
    last = len(factor.stored.shape) - 1
    step = dict(product.steps(factor.stored, factor.role)).get(last)
    if factor.run > 1 or step is None:
        return factor
    pixels = product.problem.loops[product.loops[factor.role][-1]]
    has_runs = step == 1 and not pixels.dynamic and last not in factor.padded_axes
    run = gcd(pixels.size, CHUNK // byte_size(factor.stored.dtype)) if has_runs else 1
    return replace(factor, along=factor.role, packed=1, run=run)


@lru_cache(maxsize=4096)
def _best_blocks(tile: SharedTile, width: int, threads: int, longest: int) -> Pieces:
    """The blocks that a thread transposes in its registers. A small tile is shared out in small ones."""

    def options() -> Iterator[Pieces]:
        for run in reversed(_powers_below(2 * longest)):
            if run * width < WORD:
                shapes = [(CHUNK, across) for across in (LANES, 32, 16)]
            else:
                shapes = [(size, min(_SEGMENT // (run * width), 8)) for size in (CHUNK, 8, WORD)]
            for size, across in shapes:
                yield Pieces(tile, width, threads, run, size // width, run, gcd(across, tile.lines // run))

    return min(options(), key=lambda pieces: pieces.accesses + pieces.registers / 2)


def _powers_below(limit: int) -> list[int]:
    return [1 << bit for bit in range(limit.bit_length() - 1)]
