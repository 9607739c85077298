"""The record of an op. Other code asks it, and never compares an op's name."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableForm:
    """How a replay table states an op: by the name in its `op` column, and one loop for each role.

    `loops` are those roles in order. An operand lists its dimensions' roles, with `+` for a sliding window.
    `transposed` replaces the last input if the table says so. With no `inputs`, the op is read back as a
    matrix product.
    """

    name: str
    loops: str = ""
    inputs: tuple[str, ...] = ()
    transposed: str = ""
    output: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Op:
    """Entries and studies are named after `name` and `layouts`, so neither may change for a released op."""

    name: str
    title: str
    # How it is recognised and matched. IREE has an interface for a contraction, a convolution and attention.
    family: str
    # Whether it has no such interface, and is matched by all the generics of its dispatch.
    staged: bool = False
    # The inputs as messages call them, and as an entry's comment does.
    operands: tuple[str, ...]
    symbols: tuple[str, ...]
    # The roles that its loops may have, those that it must have, and those of which it must have one.
    roles: tuple[str, ...]
    required_roles: tuple[str, ...] = ()
    either_roles: tuple[str, ...] = ()
    # The knobs call loops m, n and k. This says so for the roles that have other names.
    gemm_roles: Mapping[str, str] = field(default_factory=dict)
    # The role that `tile_k` steps along.
    depth_role: str = "k"
    # The roles in each of its matrix products. By default it is one product over all of its loops.
    products: tuple[tuple[str, ...], ...] = ()
    # Short names for the usual layouts, and the usual orders of the loops. Others are named by a digest.
    layouts: Mapping[str, str] = field(default_factory=dict)
    loop_orders: tuple[str, ...] = ()
    # Whether its matcher sees the result's type and sizes.
    matches_result: bool = True
    # Whether it rounds values of its own to the inputs' type, which widens its tolerance.
    rounds_to_input_type: bool = False
    # Whether IREE's own GPU configs flush f32 denormals in it, which a spec must then restate.
    flushes_denormals: bool = False
    has_implicit_gemm: bool = False
    has_ukernels: bool = False
    # Whether it is what models have around their products. A shape of another op leaves it untuned.
    auxiliary: bool = False
    table: TableForm
