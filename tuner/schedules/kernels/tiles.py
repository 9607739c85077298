"""Where the tiles of a kernel lie in shared memory and in the lanes' registers."""

from dataclasses import dataclass

# The bytes that a lane copies or reads at once.
CHUNK = 16
# The period of the widest swizzle.
ALIGNMENT = 1024


@dataclass(frozen=True)
class SharedTile:
    """`lines` of `line_bytes`, cut into panels that are `swizzle` bytes wide and lie one after the other.

    Within a panel, a chunk's place in its line is XORed with the line's number, so that the same chunk of
    eight lines lies in different banks. `wgmma` demands this layout, and MFMA's reads gain from it as well.
    """

    lines: int
    line_bytes: int
    swizzle: int

    @property
    def chunks(self) -> int:
        """In one line of a panel."""
        return self.swizzle // CHUNK

    @property
    def panels(self) -> int:
        return -(-self.line_bytes // self.swizzle)

    @property
    def panel_bytes(self) -> int:
        return self.lines * self.swizzle

    @property
    def bytes(self) -> int:
        return -(-self.panels * self.panel_bytes // ALIGNMENT) * ALIGNMENT


@dataclass(frozen=True)
class Fragments:
    """A lane holds `rows` queries, `row_stride` apart, and shares each with `sharers` lanes in all.

    Its `scores` of a row are runs of `run` keys, and the sharers' runs take turns. Its `results` of a row are
    runs of four columns, in the same way. The sharers are the lanes that `shuffles` reach by XOR.
    """

    rows: int
    row_stride: int
    scores: int
    run: int
    results: int
    shuffles: tuple[int, ...]

    @property
    def sharers(self) -> int:
        return 1 << len(self.shuffles)

    @property
    def subgroup_rows(self) -> int:
        return self.rows * self.row_stride

    @property
    def subgroup_keys(self) -> int:
        return self.scores * self.sharers

    @property
    def key_offsets(self) -> list[int]:
        """From the lane's first key to each of its keys."""
        return [at // self.run * self.run * self.sharers + at % self.run for at in range(self.scores)]
