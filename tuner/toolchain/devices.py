"""Finds this host's devices, and the target that each one is."""

import contextlib
import dataclasses
import os
import platform
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tuner.backends.cpu import CPU
from tuner.backends.registry import BACKENDS
from tuner.errors import ChildCrashError, ChildTimeoutError, InputError
from tuner.files.targets import DEFAULT_TARGET, load_target, shipped_targets
from tuner.toolchain.child import Child
from tuner.toolchain.flags import target_named_by
from tuner.toolchain.installation import iree_version
from tuner.toolchain.limits import Limits
from tuner.values.device import Device, Survey
from tuner.values.target import Target


@cache
def survey() -> Survey:
    iree_version()
    devices: list[Device] = []
    faults = []
    with Child() as child:
        for name, backend in BACKENDS.items():
            if driver := backend.driver:
                found, fault = _gpus(child, name)
                if not found and driver.node.exists() and not any(map(_hides_all, driver.hiding_variables)):
                    faults.append((name, f"{driver.node} exists, but {fault} ({driver.advice})"))
                devices += found
    return Survey((*devices, host_processor()), tuple(faults))


def _hides_all(variables: Sequence[str]) -> bool:
    """A driver reads the list up to the first item that is neither an index nor a UUID."""
    value = next((os.environ[name] for name in variables if name in os.environ), "0")
    return not re.match(r"\s*(\d|GPU-|MIG-)", value)


def _gpus(child: Child, backend: str) -> tuple[list[Device], str]:
    """The backend's devices, and why it would have none."""
    try:
        found, fault = child.call("tuner.toolchain.drivers:list_devices", backend, limits=Limits(120))
    except (ChildCrashError, ChildTimeoutError) as error:
        return [], str(error)
    return found, fault or "the driver lists no device"


def host_processor() -> Device:
    name = platform.processor() or platform.machine()
    with contextlib.suppress(OSError):
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        name = model[1] if model else name
    return Device(CPU.name, "local-task://", name, "cpu", usable_cores())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def target_of(device: Device) -> Target:
    """The shipped card of that name, or else its architecture. A partition gets its share of the figures."""
    cards = cards_for(device)
    if not cards:
        raise InputError(
            f"no shipped target describes {device.model} ({device.arch}); pass a YAML file to --target"
        )
    named = (card for card in cards if any(name.lower() in device.name.lower() for name in card.device_names))
    card = next(named, None)
    whole = card or load_target(cards[0].arch)
    units = device.compute_units or whole.compute_units
    target = dataclasses.replace(whole, compute_units=units)
    if not device.is_gpu:
        return target
    if card is None and (likely := _card_with(units, cards)):
        # The name is a guess, so the compiler is still told only the architecture.
        whole = dataclasses.replace(likely, compiler_target=whole.compiler_target, device_names=())
    figures = vars(whole.scaled_to(units))
    return target.corrected(**{name: value for name, value in figures.items() if name != "formerly"})


def _card_with(units: int, cards: Sequence[Target]) -> Target | None:
    """The one card among several that has this many compute units, or else that splits into such parts."""
    fitting = [card for card in cards if card.compute_units == units] or [
        card for card in cards if card.compute_units % units == 0
    ]
    return fitting[0] if len(fitting) == 1 < len(cards) else None


def cards_for(device: Device) -> list[Target]:
    return [card for card in shipped_targets().values() if runs(device, card)]


def runs(device: Device, target: Target) -> bool:
    if device.backend != target.backend:
        return False
    driver = device.traits.driver
    if driver and driver.oldest_capability:
        return float(device.arch or 0) >= driver.oldest_capability
    return device.arch == target.arch


def runs_kernels(device: Device, target: Target) -> bool:
    """Code for sm_90a runs at compute capability 9.0 alone."""
    return target.kernel_arch in (device.arch, f"sm_{device.arch.replace('.', '')}a")


def choose_target(name: str, user_flags: Sequence[str] = (), found: Survey | None = None) -> Target:
    """`auto` is what the flags compile for, or else the first GPU that has a target, or the MI300X."""
    if name.strip().lower() != "auto":
        return load_target(name)
    if named := target_named_by(user_flags):
        return load_target(named)
    gpus = [device for device in (found or survey()).devices if device.is_gpu and cards_for(device)]
    return target_of(gpus[0]) if gpus else load_target(DEFAULT_TARGET)
