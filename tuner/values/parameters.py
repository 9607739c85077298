"""What a program takes: arguments, and weights that it reads from files when it loads."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tuner.values.dispatch import Buffer
from tuner.values.graph import IrValue


@dataclass(frozen=True)
class Parameter:
    scope: str
    key: str
    tensor: Buffer

    @property
    def name(self) -> tuple[str, str]:
        return self.scope, self.key

    def __str__(self) -> str:
        return f"{self.scope}::{self.key}" if self.scope else self.key


@dataclass(frozen=True)
class ParameterFile:
    scope: str
    path: Path

    @classmethod
    def parse(cls, text: str) -> "ParameterFile":
        """`SCOPE=FILE` or `FILE`, as IREE's tools spell it."""
        scope, separator, path = text.partition("=")
        return cls(scope, Path(path)) if separator else cls("", Path(text))

    def absolute(self) -> "ParameterFile":
        return ParameterFile(self.scope, self.path.absolute())

    def __str__(self) -> str:
        return f"{self.scope}={self.path}" if self.scope or "=" in str(self.path) else str(self.path)


@dataclass(frozen=True)
class ProgramInterface:
    """`functions` are the entry points that take only tensors, with their arguments."""

    functions: Mapping[str, tuple[IrValue, ...]]
    parameters: tuple[Parameter, ...]
    devices: int
