"""Finds this host's devices, and the target that each one is."""

import contextlib
import dataclasses
import os
import platform
import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import psutil

from tuner.errors import InputError, TunerError
from tuner.files.targets import DEFAULT_TARGET, load_target, shipped_targets
from tuner.toolchain.child import Child
from tuner.toolchain.flags import target_named_by
from tuner.toolchain.installation import iree_version
from tuner.toolchain.limits import Limits
from tuner.values.device import Device, Survey
from tuner.values.target import Backend, Target

# The kernel driver's node shows that a card is there, even when its user-space library is not.
DEVICE_NODES: dict[Backend, Path] = {"hip": Path("/dev/kfd"), "cuda": Path("/dev/nvidiactl")}

_HIDING_VARIABLES = {
    "hip": ("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"),
    "cuda": ("CUDA_VISIBLE_DEVICES",),
}
_ADVICE = {
    "hip": "IREE loads libamdhip64.so by that exact name; IREE_HIP_DYLIB_PATH can name its folder",
    "cuda": "IREE needs libcuda.so from the NVIDIA driver",
}
_OLDEST_CUDA = 8.0


@cache
def survey() -> Survey:
    iree_version()
    devices: list[Device] = []
    faults = []
    with Child() as child:
        for backend, node in DEVICE_NODES.items():
            try:
                found, fault = child.call("tuner.toolchain.drivers:list_devices", backend, limits=Limits(120))
            except TunerError as error:
                found, fault = [], str(error)
            hidden = any(os.environ.get(name) in ("", "-1") for name in _HIDING_VARIABLES[backend])
            if not found and node.exists() and not hidden:
                faults.append(
                    (
                        backend,
                        f"{node} exists, but {fault or 'the driver lists no device'} ({_ADVICE[backend]})",
                    )
                )
            devices += found
    return Survey((*devices, host_processor()), tuple(faults))


def host_processor() -> Device:
    name = platform.processor() or platform.machine()
    with contextlib.suppress(OSError):
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        name = model[1] if model else name
    return Device("cpu", "local-task://", name, "cpu", usable_cores())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def target_of(device: Device) -> Target:
    """The shipped card of that name, or else its architecture. A partitioned card has fewer compute units."""
    cards = [card for card in shipped_targets().values() if runs(device, card)]
    if not cards:
        raise InputError(
            f"no shipped target describes {device.name} ({device.arch}); pass a YAML file to --target"
        )
    named = (card for card in cards if any(name.lower() in device.name.lower() for name in card.device_names))
    target = next(named, None) or load_target(cards[0].arch)
    return dataclasses.replace(target, compute_units=device.compute_units or target.compute_units)


def runs(device: Device, target: Target) -> bool:
    if device.backend != target.backend:
        return False
    return float(device.arch or 0) >= _OLDEST_CUDA if device.backend == "cuda" else device.arch == target.arch


def choose_target(name: str, user_flags: Sequence[str] = (), found: Survey | None = None) -> Target:
    """`auto` is what the flags compile for, or else the first GPU, or else the MI300X."""
    if name.strip().lower() != "auto":
        return load_target(name)
    if named := target_named_by(user_flags):
        return load_target(named)
    gpus = [device for device in (found or survey()).devices if device.backend != "cpu"]
    return target_of(gpus[0]) if gpus else load_target(DEFAULT_TARGET)


def busy_percent(device: Device) -> float | None:
    """The load from other programs, where the platform tells. Ask before giving the device any work."""
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        if device.backend == "cpu":
            return psutil.cpu_percent(interval=0.1)
        if device.backend == "hip":
            # A HIP device does not tell its sysfs node, so only the least busy card is certain.
            return min(
                float(path.read_text())
                for path in Path("/sys/class/drm").glob("card*/device/gpu_busy_percent")
            )
        query = ["--query-gpu=utilization.gpu", "--format=csv,noheader,nounits", f"--id={device.uri[7:]}"]
        return float(
            subprocess.run(["nvidia-smi", *query], capture_output=True, timeout=10, check=True).stdout
        )
    return None
