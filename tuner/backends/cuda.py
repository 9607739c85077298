"""NVIDIA GPUs."""

from pathlib import Path

from tuner.backends.record import Backend, GpuCodegen, GpuDriver

CUDA = Backend(
    name="cuda",
    hardware="NVIDIA GPUs",
    hal_device="cuda",
    executable_backend="cuda",
    dialect="iree_gpu",
    target_flag="iree-cuda-target",
    implied_target="sm_80",
    reads_tuning_specs=False,
    exports_share_memory=True,
    splits_unaligned_vectors=True,
    entry_pattern="<NV_",
    machine_code="ptx",
    load_probe="nvidia-smi",
    # Asynchronous allocations bypass the cache, and return their memory to the driver after every call.
    serving_flags=("--cuda_async_allocations=false",),
    driver=GpuDriver(
        node=Path("/dev/nvidiactl"),
        hiding_variables=(("CUDA_VISIBLE_DEVICES",),),
        advice="IREE needs libcuda.so from the NVIDIA driver",
        oldest_capability=8.0,
    ),
    # IREE expands exp2 into a polynomial here. The registers are those that ptxas assigns.
    codegen=GpuCodegen(
        prefetches_configs=False,
        takes_scheduling_hints=False,
        converts_accumulator=True,
        transposes_results=False,
        stages_scores=False,
        softmax_instructions=28,
        bytes_held_per_score=6,
        row_instructions=128,
        transit_share=0.25,
        fragment_read_bytes=4,
        cost_constants={"matrix_cost": 1.6, "vector_cycles": 1.5},
    ),
)
