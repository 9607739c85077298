"""Where compiles and measurements run."""

from collections.abc import Sequence
from typing import Protocol

from tuner.toolchain.builds import Build, BuildJob
from tuner.values.device import Device, Survey
from tuner.values.measurement import NumbersCheck
from tuner.values.result import EndToEnd
from tuner.workers.cases import Case, EndToEndCase, Timed


class Workers(Protocol):
    """Every method blocks, and may be called from many threads. A failure is a TunerError."""

    @property
    def slots(self) -> int:
        """How many compiles run at once."""

    def survey(self) -> Survey: ...

    def busy_percent(self, device: Device) -> float | None: ...

    def warm_up(self, device: Device) -> None:
        """Begins to open the device, which takes seconds."""

    def build(self, job: BuildJob) -> Build: ...

    def trial(self, device: Device, case: Case, module: bytes, hopeless_us: float, seconds: float) -> Timed:
        """Checks and times a module within `seconds`. One that is slower than `hopeless_us` is timed once."""

    def rough_us(self, device: Device, case: Case, module: bytes) -> float:
        """Times a module briefly on operands that are all zero, which needs no reference."""

    def race(self, device: Device, case: Case, modules: Sequence[bytes], seconds: float) -> list[Timed]:
        """Checks the modules, then times them in turns. Each check and each sample has `seconds`."""

    def in_turns(self, device: Device, entrants: Sequence[tuple[Case, bytes]]) -> list[tuple[float, ...]]:
        """Times the modules of different cases in the same rounds, unchecked. Returns their samples."""

    def emulate(self, case: Case, build: Build, most_steps: int) -> NumbersCheck:
        """Executes some workgroups of a kernel that was built as assembly."""

    def end_to_end(self, device: Device, case: EndToEndCase) -> EndToEnd: ...

    def cancel(self) -> None:
        """Makes the calls in progress, and all later ones, raise CancelledError."""

    def close(self) -> None: ...
