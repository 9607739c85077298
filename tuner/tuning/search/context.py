"""What every step of one run shares."""

from dataclasses import dataclass, field
from pathlib import Path

from tuner.specs.reading.library import Library
from tuner.specs.spec_file import SpecFile
from tuner.toolchain.compiler import Compiler
from tuner.tuning.progress import Progress
from tuner.tuning.settings import Settings
from tuner.tuning.trials.hardware import Hardware
from tuner.values.target import Target
from tuner.workers.interface import Workers


@dataclass(frozen=True)
class Context:
    """`identity` is all that two runs must share to share a study. `candidates` are by their labels."""

    settings: Settings
    hardware: Hardware
    compiler: Compiler
    workers: Workers
    progress: Progress
    identity: dict[str, str]
    folder: Path
    spec: SpecFile
    takes_estimates: bool
    candidates: dict[str, Library]
    warnings: list[str] = field(default_factory=list)

    @property
    def target(self) -> Target:
        return self.hardware.target

    @property
    def measuring(self) -> bool:
        return bool(self.hardware.devices)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
