# AMD Instinct MI250X (CDNA2). The figures cover both dies, as IREE reports them; each die is one HIP device.
name: mi250x
backend: hip
arch: gfx90a
compiler_target: mi250x
device_names: [MI250X]
dtypes: [f16, bf16, f32, i8]

compute_units: 220
clock_mhz: 1700
simds_per_unit: 4
subgroup_size: 64
max_threads: 1024
max_waves_per_simd: 8
registers_per_simd_lane: 512
max_registers: 512
shared_bytes: 65_536
shared_bytes_per_unit: 65_536
l2_bytes: 8_388_608
cache_bytes: 8_388_608
bandwidth_tbps: 3.2
peak_tflops: {f16: 383, bf16: 383, f32: 95.7, i8: 383}

intrinsics:
  - MFMA_F32_16x16x16_F16
  - MFMA_F32_32x32x8_F16
  - MFMA_F32_16x16x8_BF16
  - MFMA_F32_32x32x4_BF16
  - MFMA_F32_16x16x4_F32
  - MFMA_I32_16x16x16_I8
  - MFMA_I32_32x32x8_I8
