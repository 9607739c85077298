"""What a matcher demands of an op, in one form for every era's match ops."""

from dataclasses import dataclass, field
from math import lcm

from tuner.specs.syntax.affine import AffineMap
from tuner.specs.syntax.attributes import TensorType
from tuner.values.fusion import Fusion
from tuner.values.problem import Problem

Dimension = tuple[int, int]  # an operand, and an axis of it


@dataclass(frozen=True)
class SizeLimit:
    """The sizes that a dimension may have."""

    multiple: int = 1
    least: int = 1
    most: int | None = None

    @property
    def bounded(self) -> bool:
        return self.least > self.multiple or self.most is not None

    def allows(self, size: int) -> bool:
        return size % self.multiple == 0 and self.least <= size <= (self.most or size)

    def __and__(self, other: "SizeLimit") -> "SizeLimit":
        most = min(filter(None, (self.most, other.most)), default=None)
        return SizeLimit(lcm(self.multiple, other.multiple), max(self.least, other.least), most)

    def __str__(self) -> str:
        parts = {
            f"a multiple of {self.multiple}": self.multiple > 1,
            f"at least {self.least}": self.least > self.multiple,
            f"at most {self.most}": self.most,
        }
        return " and ".join(text for text, holds in parts.items() if holds) or "any size"


@dataclass
class Pattern:
    """Operands are numbered as the op has them, except that -1 is attention's accumulator.

    `sizes` holds the sizes of the loops of each role, where None is any size. `scale` is the type
    of attention's scale. `unread` names the matcher's conditions that this class cannot express.
    `fusion` says where a mask must come from or how an image is padded, and `kernel` whether the op must
    have no obstacle. `staged` is the whole dispatch, if the matcher lists its generics.
    """

    names: tuple[str, ...] = ()
    family: str = ""
    maps: tuple[AffineMap, ...] = ()
    dtypes: dict[int, str] = field(default_factory=dict)
    shapes: dict[int, tuple[int | None, ...]] = field(default_factory=dict)
    sizes: dict[str, tuple[int | None, ...]] = field(default_factory=dict)
    limits: dict[Dimension, SizeLimit] = field(default_factory=dict)
    scale: str = ""
    refuses_masks: bool = False
    fusion: Fusion = field(default_factory=Fusion)
    kernel: bool = False
    staged: Problem | None = None
    unread: list[str] = field(default_factory=list)

    @property
    def wants_attention(self) -> bool:
        return any("attention" in name for name in self.names)

    def demand(self, operand: int, tensor: TensorType) -> None:
        """Narrows an operand's type. A second demand fills in the sizes that the first left open."""
        known = self.shapes.get(operand, tensor.shape)
        if (
            self.dtypes.setdefault(operand, tensor.dtype) != tensor.dtype
            or len(known) != len(tensor.shape)
            or any(a != b and None not in (a, b) for a, b in zip(known, tensor.shape, strict=True))
        ):
            self.unread.append(f"two different types for operand {operand}")
        else:
            self.shapes[operand] = tuple(
                b if a is None else a for a, b in zip(known, tensor.shape, strict=True)
            )
