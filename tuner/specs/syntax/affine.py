"""Indexing maps, as far as contractions, convolutions and attention use them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuner.specs.syntax.tokens import Group, Node, split

# A sum of loops, each with its coefficient: ((1, 2), (4, 1)) is `d1 * 2 + d4`.
Index = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class AffineMap:
    loops: int
    results: tuple[Index, ...]

    def __str__(self) -> str:
        loops = ", ".join(f"d{loop}" for loop in range(self.loops))
        return f"affine_map<({loops}) -> ({', '.join(self.indices)})>"

    @property
    def indices(self) -> tuple[str, ...]:
        """Each result as MLIR prints it."""
        return tuple(
            " + ".join(f"d{loop}" if factor == 1 else f"d{loop} * {factor}" for loop, factor in index) or "0"
            for index in self.results
        )

    @property
    def used(self) -> set[int]:
        return {loop for index in self.results for loop, _ in index}


def projection(loops: int, kept: Sequence[int]) -> AffineMap:
    return AffineMap(loops, tuple(((loop, 1),) for loop in kept))


def affine_map(nodes: Sequence[Node]) -> AffineMap | None:
    """Reads `(d0, d1) -> (d0 * 2 + d1)`. None for anything but sums of scaled loops."""
    match nodes:
        case [Group("(") as loops, arrow, Group("(") as results] if arrow.text == "->":
            positions = {run[0].text: position for position, run in enumerate(split(loops.items)) if run}
            indices = [_index(run, positions) for run in split(results.items)]
            if len(positions) == len(split(loops.items)) and None not in indices:
                return AffineMap(len(positions), tuple(index for index in indices if index is not None))
    return None


def _index(nodes: Sequence[Node], positions: dict[str, int]) -> Index | None:
    text = " ".join(node.text for node in nodes)
    if text == "0":
        return ()
    terms = []
    for term in text.split(" + "):
        match sorted(term.split(" * "), key=str.isdigit):
            case [loop] if loop in positions:
                terms.append((positions[loop], 1))
            case [loop, factor] if loop in positions and factor.isdigit() and len(factor) < 10:
                terms.append((positions[loop], int(factor)))
            case _:
                return None
    return tuple(terms)
