from dataclasses import replace

import pytest

from tuner.backends.hip import HIP
from tuner.errors import InputError
from tuner.toolchain import devices
from tuner.toolchain.child import Child
from tuner.toolchain.drivers import described
from tuner.toolchain.limits import Limits
from tuner.tuning.settings import Settings
from tuner.tuning.trials.hardware import choose_hardware
from tuner.values.device import Survey

CPU = devices.host_processor()
NO_LIBRARY = Survey((CPU,), (("hip", "libamdhip64.so was not found"),))


def card(name, units=304, index=0):
    info = f"""
        - gpu-compute-capability: 9.4
        - gpu-arch-name: gfx942:sramecc+:xnack-
        - gpu-compute-unit-count: {units}"""
    return described("hip", index, {"path": f"GPU-{index}", "name": name}, info)


@pytest.mark.parametrize(
    ("name", "units", "target"),
    [
        ("AMD Instinct MI300X", 304, "mi300x"),
        ("AMD Instinct MI308X", 80, "mi308x"),
        ("AMD Instinct MI300X", 38, "mi300x"),
    ],
)
def test_a_hip_card_maps_to_its_target_and_keeps_its_compute_units(name, units, target):
    hardware = choose_hardware(Settings(), Survey((card(name, units), CPU)))
    assert (hardware.target.name, hardware.target.compute_units) == (target, units)
    assert [device.uri for device in hardware.devices] == ["hip://GPU-0"]


def test_with_no_gpu_times_are_estimated_and_a_warning_says_so():
    hardware = choose_hardware(Settings(), Survey((CPU,)))
    assert (hardware.target.name, hardware.source) == ("mi300x", "estimated")
    assert "no GPU" in hardware.warnings[0]


def test_an_unusable_gpu_is_an_error_unless_estimates_are_asked_for():
    with pytest.raises(InputError, match="libamdhip64"):
        choose_hardware(Settings(), NO_LIBRARY)
    assert choose_hardware(Settings(devices=("none",)), NO_LIBRARY).devices == ()


def test_cards_of_two_models_are_never_compared():
    found = Survey((card("AMD Instinct MI300X"), card("AMD Instinct MI308X", index=1), CPU))
    assert len(choose_hardware(Settings(), found).devices) == 1
    with pytest.raises(InputError, match="different models"):
        choose_hardware(Settings(devices=("hip://0", "hip://1")), found)


def test_a_device_node_without_its_driver_is_reported(tmp_path, monkeypatch):
    if any(device.backend == "hip" for device in devices.survey().devices):
        pytest.skip("this host's HIP driver works")
    monkeypatch.setattr(devices, "BACKENDS", {"hip": replace(HIP, driver=replace(HIP.driver, node=tmp_path))})
    ((backend, fault),) = devices.survey.__wrapped__().faults
    assert backend == "hip" and "IREE_HIP_DYLIB_PATH" in fault


def test_a_driver_that_starts_lists_its_devices():
    with Child() as child:
        (device,), fault = child.call("tuner.toolchain.drivers:list_devices", "local-task", limits=Limits(60))
    assert (device.uri, fault) == ("local-task://", "")
