"""AMD GPUs."""

from pathlib import Path

from tuner.backends.record import Backend, GpuCodegen, GpuDriver

HIP = Backend(
    name="hip",
    hardware="AMD GPUs",
    hal_device="hip",
    executable_backend="rocm",
    dialect="iree_gpu",
    target_flag="iree-rocm-target",
    ukernel_flag="--iree-rocm-enable-tensor-ukernels",
    entry_pattern=r"<V?(?:MFMA|WMMAR\d)_",
    machine_code="amdgcn",
    load_probe="sysfs",
    driver=GpuDriver(
        node=Path("/dev/kfd"),
        hiding_variables=(("HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"), ("ROCR_VISIBLE_DEVICES",)),
        advice="IREE loads libamdhip64.so by that exact name; IREE_HIP_DYLIB_PATH can name its folder",
        # A card has 24 hardware queues, beyond which idle ones stall it. A process takes up to 4, and the
        # end-to-end run is one more process.
        most_runners=4,
    ),
    codegen=GpuCodegen(
        prefetches_configs=True,
        takes_scheduling_hints=True,
        converts_accumulator=False,
        transposes_results=True,
        stages_scores=True,
        softmax_instructions=5,
        bytes_held_per_score=10,
        row_instructions=32,
        transit_share=1,
        fragment_read_bytes=16,
    ),
)
