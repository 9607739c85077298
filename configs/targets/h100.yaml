# NVIDIA H100 SXM. IREE compiles for sm_80, and the driver translates the PTX when it loads it.
name: h100
backend: cuda
arch: sm_80
compiler_target: sm_80
kernel_arch: sm_90a
device_names: [H100]
dtypes: [f16, bf16, f32, i8]

compute_units: 132
clock_mhz: 1830
simds_per_unit: 4
subgroup_size: 32
max_threads: 1024
max_waves_per_simd: 16
registers_per_simd_lane: 512
max_registers: 255
shared_bytes: 166_912
shared_bytes_per_unit: 233_472
l2_bytes: 52_428_800
cache_bytes: 52_428_800
bandwidth_tbps: 3.35
peak_tflops: {f16: 989, bf16: 989, f32: 67, i8: 1979}

intrinsics:
  - NV_MMA_SYNC_F32_16x8x16_F16
  - NV_MMA_SYNC_F32_16x8x16_BF16
