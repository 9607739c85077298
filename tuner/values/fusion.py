"""What IREE has fused around an op. A whole kernel depends on it, and a config does not."""

from dataclasses import dataclass, field

# To rule out an overflow in a band's formula, a dynamic loop is taken to be no longer than this.
LONGEST_LOOP = 1 << 24


@dataclass(frozen=True)
class Band:
    """The query at position i sees key j if `lowest <= j - i <= highest` and `j < limit`. None is no bound.

    Rows are counted through the op's `m` loops in their order, and keys through its `k2` loops. Grouped
    heads share those loops, so a row's position is its number modulo `period`, which divides the rows.
    With no `period`, the product of the last `depth` of the `m` loops takes its place, and may be dynamic.
    """

    lowest: int | None = None
    highest: int | None = None
    limit: int | None = None
    period: int | None = None
    depth: int = 1


@dataclass(frozen=True)
class Formula:
    """The scalar ops that compute an element of a mask, as lines of MLIR. The last gives the element.

    Its arguments are the `indices` along some axes of the mask, and then the `sizes` of some. Each is a
    name with its axis.
    """

    lines: tuple[str, ...]
    indices: tuple[tuple[str, int], ...]
    sizes: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Fusion:
    """`obstacle` says why no whole kernel can replace the op.

    A mask is a `band` if the IR proves it to be one. Any other mask is read from memory. If the dispatch
    broadcasts it first, `stored_indices` are those of the tensor in memory, over the op's loops.
    A band comes with the `formula` that was proven, which is what a matcher looks for. Attention is `partial`
    if it stores its undivided result, its maxima and its sums, as the parts of a split do.

    If the dispatch pads a product's first input with zeros, `padding` has their numbers before and after each
    axis. The op's operand has the padded shape. No matcher proves the last three fields, which only guide a
    search: the type that the dispatch stores, the scalar ops that its consumers run on each result, and the
    bits that each input's elements have in memory, if the dispatch dequantises or widens one.
    """

    obstacle: str = ""
    band: Band | None = None
    stored_indices: tuple[str, ...] | None = None
    formula: Formula | None = None
    padding: tuple[tuple[int, int], ...] = ()
    partial: bool = False
    stored_dtype: str = field(default="", compare=False)
    consumer_ops: int = field(default=0, compare=False)
    source_bits: tuple[int, ...] = field(default=(), compare=False)
