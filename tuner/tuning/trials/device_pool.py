"""Spreads measurements over devices, and makes their times comparable."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tuner.errors import DeviceLostError
from tuner.values.device import Device

_Result = TypeVar("_Result")


class DevicePool:
    """Cards of one model differ by several percent, so each time is scaled by its own card's baseline."""

    def __init__(self, devices: Sequence[Device]) -> None:
        self._waiting = dict.fromkeys(devices, 0)
        self._served = dict.fromkeys(devices, 0)
        self._baselines_us: dict[Device, float] = {}
        self._lock = threading.Lock()

    def calibrate(self, device: Device, baseline_us: float) -> None:
        self._baselines_us[device] = baseline_us

    def baseline_us(self, device: Device) -> float | None:
        return self._baselines_us.get(device)

    def scale(self, device: Device) -> float:
        """Multiplies a time on `device` into a time on the first calibrated device."""
        if device not in self._baselines_us:
            return 1.0
        return next(iter(self._baselines_us.values())) / self._baselines_us[device]

    def on_any(self, work: Callable[[Device], _Result]) -> _Result:
        """Takes the shortest queue, and among equals the device that has done least."""
        return self._until_done(
            work, lambda: min(self._waiting, key=lambda device: (self._waiting[device], self._served[device]))
        )

    def on_first(self, work: Callable[[Device], _Result]) -> _Result:
        return self._until_done(work, lambda: next(iter(self._waiting)))

    def _until_done(self, work: Callable[[Device], _Result], pick: Callable[[], Device]) -> _Result:
        while True:
            with self._taken(pick) as device:
                try:
                    return work(device)
                except DeviceLostError:
                    with self._lock:
                        self._waiting.pop(device, None)

    @contextlib.contextmanager
    def _taken(self, pick: Callable[[], Device]) -> Iterator[Device]:
        with self._lock:
            if not self._waiting:
                raise DeviceLostError("no worker with a device is left; the same command resumes the search")
            device = pick()
            self._waiting[device] += 1
            self._served[device] += 1
        try:
            yield device
        finally:
            with self._lock:
                if device in self._waiting:
                    self._waiting[device] -= 1
