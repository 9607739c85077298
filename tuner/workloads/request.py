"""What a user asks to tune, whether on the command line, in a suite file or from Python."""

import dataclasses
from dataclasses import dataclass

from tuner.errors import InputError
from tuner.workloads.registry import WORKLOADS

DEFAULT_BATCH = 2


@dataclass(frozen=True)
class Request:
    """Each field is the command-line option of the same name."""

    op: str
    shape: str = ""
    dtype: str = "f16"
    batch: int | None = None
    kv_len: int | None = None
    kv_heads: int | None = None
    mask: str = "none"
    layout: str = ""
    transpose_b: bool = False
    broadcast_rhs: bool = False
    equation: str = ""
    stride: int = 1

    def check_options(self) -> None:
        """An option that would be ignored is a mistake. `suite` takes none, and `model` only `batch`."""
        allowed = ["batch"] if self.op == "model" else []
        if self.op in WORKLOADS:
            allowed = ["shape", "dtype", "batch", *WORKLOADS[self.op].options]
        for field in dataclasses.fields(self)[1:]:
            value, option = getattr(self, field.name), f"--{field.name.replace('_', '-')}"
            if value != field.default and field.name not in allowed:
                raise InputError(f"{option} does not apply to {self.op}")
            if type(value) is int and value < 1:
                raise InputError(f"{option} must be at least 1")
        if self.op in WORKLOADS and not self.shape.strip():
            raise InputError(f"{self.op} needs --shape")

    @property
    def timed_batch(self) -> int:
        return self.batch or DEFAULT_BATCH

    def layout_among(self, *layouts: str) -> str:
        layout = self.layout.strip().lower() or layouts[0]
        if layout not in layouts:
            raise InputError(f"unknown layout {self.layout!r} for {self.op}; choose {' or '.join(layouts)}")
        return layout
