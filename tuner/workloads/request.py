"""What a user asks to tune, whether on the command line, in a suite file or from Python."""

import dataclasses
import re
from dataclasses import dataclass

from tuner.errors import InputError
from tuner.values.dtypes import accumulator, result_types, short_name
from tuner.workloads.registry import WORKLOADS

DEFAULT_BATCH = 2
DYNAMIC = "?"
FORWARD, BACKWARD_DATA, BACKWARD_WEIGHT = DIRECTIONS = ("forward", "backward-data", "backward-weight")
# These take one number for all axes of an image, or one for each, as in 2x1.
PER_AXIS = ("stride", "dilation", "padding", "image")

_NUMBER = re.compile(r"-?[0-9]{1,30}")


def split_sizes(text: str) -> list[str]:
    """Takes sizes as people type them: 2x3, 2,3 or (2, 3)."""
    return re.split(r"\s*[xX×,*]\s*|\s+", text.strip().strip("()[]").strip())


@dataclass(frozen=True)
class Request:
    """Each field is the command-line option of the same name."""

    op: str
    shape: str = ""
    dtype: str = "f16"
    batch: int | None = None
    kv_len: int | str | None = None
    kv_heads: int | None = None
    mask: str = "none"
    layout: str = ""
    transpose_b: bool = False
    broadcast_rhs: bool = False
    equation: str = ""
    stride: int | str = 1
    result_dtype: str = ""
    transpose_a: bool = False
    dilation: int | str = 1
    padding: int | str = 0
    groups: int = 1
    direction: str = FORWARD
    image: int | str | None = None

    def __post_init__(self) -> None:
        """Numbers make the same request as text, as a list, or repeated for each axis."""
        for name in ("kv_len", *PER_AXIS):
            value = getattr(self, name)
            if isinstance(value, str | tuple | list):
                parts = split_sizes(value) if isinstance(value, str) else [str(part) for part in value]
                is_one = (len(set(parts)) if name in PER_AXIS else len(parts)) == 1
                number = is_one and _NUMBER.fullmatch(parts[0])
                object.__setattr__(self, name, int(parts[0]) if number else "x".join(parts))

    def check_options(self) -> None:
        """An option that would be ignored is a mistake. `suite` takes none, and `model` only `batch`."""
        allowed = ["batch"] if self.op == "model" else []
        if self.op in WORKLOADS:
            allowed = ["shape", "dtype", "batch", *WORKLOADS[self.op].options]
        for field in dataclasses.fields(self)[1:]:
            value, option = getattr(self, field.name), f"--{field.name.replace('_', '-')}"
            if value != field.default and field.name not in allowed:
                raise InputError(f"{option} does not apply to {self.op}")
            least = 0 if field.default == 0 else 1
            if type(value) is int and value < least:
                raise InputError(f"{option} must be at least {least}")
        if self.op in WORKLOADS and not self.shape.strip():
            raise InputError(f"{self.op} needs --shape")

    def words(self) -> list[str]:
        """As on the command line, without what is at its default."""
        words = [self.op]
        for field in dataclasses.fields(self)[1:]:
            if (value := getattr(self, field.name)) != field.default:
                words += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return words

    @property
    def timed_batch(self) -> int:
        return self.batch or DEFAULT_BATCH

    @property
    def checked_direction(self) -> str:
        direction = self.direction.strip().lower().replace("_", "-")
        if direction not in DIRECTIONS:
            raise InputError(f"unknown direction {self.direction!r}; choose {' or '.join(DIRECTIONS)}")
        return direction

    def per_axis(self, name: str, rank: int) -> list[int]:
        """An option that is not given has 0 for each axis."""
        value, least = getattr(self, name), 0 if name == "padding" else 1
        if value is None:
            return [0] * rank
        parts = str(value).split("x") * (rank if type(value) is int else 1)
        if len(parts) != rank or not all(map(_NUMBER.fullmatch, parts)):
            each = f", or one for each of {rank} axes" if rank > 1 else ""
            raise InputError(f"--{name} takes one whole number{each}, not {value!r}")
        if min(map(int, parts)) < least:
            raise InputError(f"--{name} must be at least {least}")
        return [int(part) for part in parts]

    def keys_for(self, queries: int | None) -> int | None:
        """None is a dynamic length."""
        if self.kv_len == DYNAMIC:
            return None
        if self.kv_len is not None and type(self.kv_len) is not int:
            raise InputError(f"--kv-len takes a whole number or {DYNAMIC}, not {self.kv_len!r}")
        return self.kv_len or queries

    def layout_among(self, *layouts: str) -> str:
        layout = self.layout.strip().lower() or layouts[0]
        if layout not in layouts:
            raise InputError(f"unknown layout {self.layout!r} for {self.op}; choose {' or '.join(layouts)}")
        return layout

    def result_for(self, dtype: str) -> str:
        """The type in which a product of such inputs is stored."""
        result, offered = self.result_dtype.strip().lower() or accumulator(dtype), result_types(dtype)
        if result not in offered:
            raise InputError(
                f"--result-dtype must be {', '.join(offered[:-1])} or {offered[-1]}"
                f" for {short_name(dtype)} inputs, not {self.result_dtype!r}"
            )
        return result
