"""What a user asks to tune, whether on the command line, in a suite file or from Python."""

import dataclasses
import re
from dataclasses import dataclass

from tuner.errors import InputError
from tuner.values.dtypes import accumulator, result_types, short_name
from tuner.workloads.registry import WORKLOADS

DEFAULT_BATCH = 2
DYNAMIC = "?"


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
    stride: int = 1
    result_dtype: str = ""
    transpose_a: bool = False
    dilation: int = 1
    padding: int = 0

    def __post_init__(self) -> None:
        """A number is the same request whether or not it came as text."""
        if isinstance(self.kv_len, str):
            text = self.kv_len.strip()
            object.__setattr__(self, "kv_len", int(text) if re.fullmatch(r"-?[0-9]{1,30}", text) else text)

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

    @property
    def timed_batch(self) -> int:
        return self.batch or DEFAULT_BATCH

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
