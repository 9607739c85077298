"""The host's processor."""

from tuner.backends.record import Backend

CPU = Backend(
    name="cpu",
    hardware="CPUs",
    hal_device="local",
    executable_backend="llvm-cpu",
    dialect="iree_cpu",
    target_flag="iree-llvmcpu-target-cpu",
    fixed_flags={"iree-hal-local-target-device-backends": "llvm-cpu"},
    implied_target="cpu",
    entry_pattern=r"#iree_cpu\.",
    machine_code="library",
    load_probe="processor",
)
