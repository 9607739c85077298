"""Every knob, declared once. Checks, defaults, tables, `--set`, `upgrade` and the manual follow from this."""

from dataclasses import dataclass
from enum import Enum

from tuner.backends.record import Backend
from tuner.backends.registry import BACKENDS

KnobValue = int | str


class Domain(Enum):
    """The values of a knob that cannot list them."""

    SIZE = "a positive whole number"
    COUNT = "a whole number, 0 or more"
    INTRINSIC = "the name of an intrinsic"
    PIPELINE = "the name of a pipeline"


@dataclass(frozen=True)
class Knob:
    """A schedule that takes a knob with no `default` needs its value. With no `backends`, all have it.

    A config passes a knob straight to the field of `Lowering` that has its name, if there is one.
    """

    name: str
    help: str
    values: Domain | tuple[KnobValue, ...] = Domain.SIZE
    default: KnobValue | None = None
    backends: tuple[str, ...] = ()

    @property
    def is_numeric(self) -> bool:
        if isinstance(self.values, Domain):
            return self.values in (Domain.SIZE, Domain.COUNT)
        return isinstance(self.values[0], int)

    @property
    def allowed(self) -> str:
        if isinstance(self.values, Domain):
            return str(self.values.value)
        return f"one of {', '.join(map(str, self.values))}"

    def exists_on(self, backend: Backend) -> bool:
        return not self.backends or backend.name in self.backends

    def violation(self, value: KnobValue | None, backend: Backend) -> str | None:
        """What is wrong with `value`, whatever the other knobs are. Any backend takes the default."""
        if not self._allows(value):
            return f"{self.name} must be {self.allowed}"
        if value != self.default and not self.exists_on(backend):
            return f"{self.name} exists only on {' and '.join(BACKENDS[b].hardware for b in self.backends)}"
        return None

    def _allows(self, value: KnobValue | None) -> bool:
        if not isinstance(self.values, Domain):
            return value in self.values
        if self.is_numeric:
            return isinstance(value, int) and value >= (self.values is Domain.SIZE)
        return isinstance(value, str)


_SWITCH = (0, 1)
_AMD, _NVIDIA = ("hip",), ("cuda",)

# A replay table's configs list their knobs in this order, on which a seeded `tpe` depends. Add at the end.
_DECLARED = (
    Knob("pipeline", "Chooses the schedule, and so which other knobs apply.", Domain.PIPELINE),
    Knob("intrinsic", "The matrix instruction; in attention, that of QK.", Domain.INTRINSIC),
    Knob("intrinsic_pv", "The matrix instruction of attention's PV.", Domain.INTRINSIC),
    Knob("tile_m", "The rows of a workgroup's tile: queries, or a convolution's pixels."),
    Knob("tile_n", "Its columns: attention's value columns, or a convolution's channels."),
    Knob("tile_k", "Its step along the reduction; in attention, the keys."),
    Knob("subgroups_m", "The subgroups along M. The thread count follows from the subgroups."),
    Knob("subgroups_n", "The subgroups along N."),
    Knob("subgroups_k", "The subgroups along the reduction."),
    Knob("thread_m", "The rows of one thread's tile."),
    Knob("thread_n", "The columns of one thread's tile, or that a lane of a kernel stores at once."),
    Knob("thread_k", "The elements that a thread reads at once along the reduction."),
    Knob("vector_m", "The rows of a CPU's register tile."),
    Knob("vector_n", "The columns of a CPU's register tile."),
    Knob("vector_k", "The register tile's step along the reduction."),
    Knob("prefetch", "The pipeline stages of the copies to shared memory.", (0, 2, 3), 0),
    Knob(
        "waves_per_eu",
        "Limits registers so that this many waves fit; 0 sets no limit.",
        Domain.COUNT,
        0,
        _AMD,
    ),
    Knob("promote", "The operands of attention that go through shared memory.", ("kv", "qkv"), "kv"),
    Knob("pad_shared", "Pads rows in shared memory by 64 bits, against bank conflicts.", _SWITCH, 1),
    Knob("reorder", "Transposes the order of the workgroups.", _SWITCH, 0),
    Knob("pad_bits", "A script's padding of each row in shared memory.", (0, 32, 64, 128, 256), 0),
    Knob("unroll", "The steps of the reduction loop in one iteration.", (1, 2, 4), 1),
    Knob(
        "transpose",
        "The operands that are transposed on their way to shared memory.",
        ("none", "lhs", "rhs", "lhs+rhs"),
        "none",
    ),
    Knob("async_copy", "Copies with `cp.async`, past the registers.", _SWITCH, 0, _NVIDIA),
    Knob("ldmatrix", "Feeds the matrix instructions with `ldmatrix`.", _SWITCH, 0, _NVIDIA),
    Knob("fast_exp2", "Uses the hardware's `ex2.approx` in the softmax.", _SWITCH, 0, _NVIDIA),
    Knob("flush_denormals", "Flushes f32 denormals to zero in attention, as IREE does.", _SWITCH, 1, _AMD),
    Knob("stages", "The tiles of each operand that a kernel keeps in shared memory.", tuple(range(1, 9)), 2),
    Knob("swizzle", "The bytes of a row over which a kernel permutes shared memory.", (32, 64, 128), 128),
    Knob(
        "overlap",
        "Starts QK with the last step's PV; with `softmax`, that PV also runs beside the softmax.",
        ("none", "products", "softmax"),
        "none",
        _NVIDIA,
    ),
    Knob("ping_pong", "Groups of subgroups start their products in turns.", _SWITCH, 0),
    Knob("lazy_rescale", "Keeps a row's maximum until its weights would overflow.", _SWITCH, 0),
    Knob("occupancy", "The workgroups that must fit one multiprocessor.", (1, 2), 1, _NVIDIA),
    Knob(
        "persistent",
        "Launches only as many workgroups as fit, and loops over the tiles.",
        _SWITCH,
        0,
        _NVIDIA,
    ),
    Knob("split_k", "The workgroups of a cluster that share a tile's reduction.", (1, 2, 4, 8), 1, _NVIDIA),
    Knob("producers", "The warpgroups that copy, in turns.", (1, 2), 1, _NVIDIA),
)

KNOBS = {knob.name: knob for knob in _DECLARED}
DEFAULTS = {knob.name: knob.default for knob in _DECLARED if knob.default is not None}
