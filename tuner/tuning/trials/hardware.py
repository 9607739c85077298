"""Settles the target of a search, and the devices that measure for it."""

from dataclasses import dataclass, replace

from tuner.errors import InputError
from tuner.files.targets import names_a_file
from tuner.toolchain.devices import cards_for, choose_target, runs, runs_kernels, target_of
from tuner.toolchain.flags import target_named_by
from tuner.tuning.settings import NO_DEVICE, Settings
from tuner.values.device import Device, Survey
from tuner.values.measurement import Source
from tuner.values.target import Target


@dataclass(frozen=True)
class Hardware:
    """With no `devices`, times are estimated."""

    target: Target
    devices: tuple[Device, ...]
    warnings: tuple[str, ...] = ()

    @property
    def source(self) -> Source:
        return Source.MEASURED if self.devices else Source.ESTIMATED

    @property
    def model(self) -> str:
        return self.devices[0].model if self.devices else ""


def choose_hardware(settings: Settings, found: Survey) -> Hardware:
    if NO_DEVICE in settings.devices:
        if len(settings.devices) > 1:
            raise InputError(f"--device {NO_DEVICE} cannot be combined with other devices")
        return Hardware(choose_target(settings.target, settings.iree_flags, found), ())
    named = tuple(dict.fromkeys(_named(uri, found) for uri in settings.devices))
    automatic = settings.target.strip().lower() == "auto"
    if automatic and named and not named[0].is_gpu:
        target = target_of(named[0])
    else:
        target = choose_target(settings.target, settings.iree_flags, Survey(named) if named else found)
    gpus = [device for device in named or found.devices if device.is_gpu]
    if automatic and gpus and not any(map(cards_for, gpus)) and not target_named_by(settings.iree_flags):
        raise InputError(
            f"no shipped target describes {gpus[0].model} ({gpus[0].arch}); pass a YAML file to --target,"
            f" or --device {NO_DEVICE} to estimate for {target.name}"
        )
    for device in named:
        if not runs(device, target):
            raise InputError(f"the device {device} ({device.model}) cannot run code for {target.name}")
    usable = named or tuple(device for device in found.devices if runs(device, target))
    if not usable:
        _refuse_unusable(found, None if automatic else target)
        where = "on the cluster" if settings.cluster else "here"
        what = (
            "GPU" if automatic and not any(d.is_gpu for d in found.devices) else f"device for {target.name}"
        )
        return Hardware(
            target, (), (f"there is no {what} {where}, so times for {target.name} are estimated",)
        )
    first = usable[0]
    devices = tuple(device for device in usable if device.description == first.description)
    warnings = [
        f"{device} is not used, because it is a {device.description}, not a {first.description}"
        for device in usable
        if device not in devices
    ]
    if named and warnings:
        models = ", ".join(sorted({device.description for device in named}))
        raise InputError(f"the devices are of different models: {models}")
    if (
        target.device_names
        and target.name != target.arch
        and not any(n in first.name for n in target.device_names)
    ):
        warnings.append(f"kernels compiled for {target.name} are measured on a {first.model}")
    if _is_partition(first, target) and not names_a_file(settings.target):
        target = target.scaled_to(first.compute_units)
    if target.kernel_arch and not runs_kernels(first, target):
        target = replace(target, kernel_arch="")
    return Hardware(target, devices, tuple(warnings))


def _is_partition(device: Device, target: Target) -> bool:
    units = device.compute_units
    return device.is_gpu and 0 < units < target.compute_units and target.compute_units % units == 0


def _named(uri: str, found: Survey) -> Device:
    wanted = {"cpu": "local-task://"}.get(uri, uri if "://" in uri else f"{uri}://")
    for device in found.devices:
        spellings = (str(device), device.uri, f"{device.backend}://{device.index}", f"{device.backend}://")
        if wanted in (*spellings, device.card_uri):
            return device
    for backend, fault in found.faults:
        if uri.startswith(backend):
            raise InputError(f"the device {uri} cannot be used: {fault}")
    raise InputError(f"there is no device {uri!r}; the devices are {', '.join(map(str, found.devices))}")


def _refuse_unusable(found: Survey, target: Target | None) -> None:
    for backend, fault in found.faults:
        if target is None or target.backend == backend:
            raise InputError(
                f"a GPU is present but cannot be used: {fault}; --device {NO_DEVICE} estimates instead"
            )
